package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Reply;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * The configuration of a chat bot, which debounces a conversation's messages and replies once to
 * each burst. Immutable: see {@link Flow}.
 */
@CheckReturnValue
public final class Bot extends Flow<Bot> {
  /** The value of {@link #maxDiscards(int)} with which stale turns are always discarded. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** The calls that one turn may add to {@link #maxCalls()} to reduce a rejected prompt. */
  public static final int MAX_PROMPT_REDUCTIONS = 8;

  /** The time limit for transcribing one attachment, including retries and queueing. */
  public static final Duration TRANSCRIPTION_BUDGET = Duration.ofSeconds(45);

  private static final Set<String> TEMPLATE_SCOPE =
      Set.of("now", "today", "bot", "conversation", "sender", "context");

  private Duration window = Duration.ofSeconds(2);
  private Duration maxWait = Duration.ofSeconds(10);
  private int maxDiscards = 5;
  private boolean headStart;
  private int history = 40;
  private int historyChars = 48_000;
  private @Nullable Duration resumeAfter;
  private @Nullable Destination channel;
  private @Nullable String systemTemplate;
  private Map<String, Tool> context = Map.of();
  private ZoneId timezone = ZoneOffset.UTC;
  private Duration turnInterval = Duration.ofHours(1).dividedBy(300);
  private Duration ratePeriod = Duration.ofHours(1);
  private List<Model> transcription = List.of();

  private Bot(String name) {
    super(Preconditions.checkName("bot", name));
  }

  /**
   * Creates a bot with default settings. Add at least one {@link #model(Model) model}.
   *
   * @throws LullException if {@code name} is not a valid name, as defined in {@link dev.lull}
   */
  public static Bot named(String name) {
    return new Bot(name);
  }

  /**
   * Adds a fallback rule, which is matched against the text of the unanswered messages.
   *
   * @throws LullException if {@code rule} has a {@link Fallback#field(String) field}
   */
  @Override
  public Bot fallback(Fallback rule) {
    Preconditions.checkArgument(
        rule.field() == null,
        "fallback field \""
            + rule.field()
            + "\" is for steps only; a bot's rules match the message text");
    return super.fallback(rule);
  }

  /**
   * Sets the system prompt as a Mustache template over {@code now}, {@code today}, {@code bot},
   * {@code conversation}, {@code sender} and {@code context}. A missing value renders as an empty
   * string. It cannot be combined with {@link #system(String)}.
   *
   * @throws LullException if {@code template} is malformed, or uses another name
   */
  public Bot systemTemplate(String template) {
    JsonTemplate.compile(template).checkRootNames(TEMPLATE_SCOPE);
    return copyWith(copy -> copy.systemTemplate = template);
  }

  /** Returns the template of the system prompt, or null if there is none. */
  public @Nullable String systemTemplate() {
    return systemTemplate;
  }

  /**
   * Calls {@code tool} without arguments before each turn's first model call. The {@link
   * #systemTemplate(String) template} gets its result as {@code context.NAME}, or null if it fails.
   *
   * @throws LullException if {@code tool} is not a read
   */
  public Bot context(String name, Tool tool) {
    Preconditions.checkArgument(
        tool.effect() == Tool.Effect.READ,
        "context " + name + " needs a tool with effect read, but " + tool.name() + " is a write");
    Map<String, Tool> extended = new LinkedHashMap<>(context);
    extended.put(requireNonNull(name, "name"), tool);
    return copyWith(copy -> copy.context = Collections.unmodifiableMap(extended));
  }

  /** Returns the tool of each name in the template's {@code context}. */
  public Map<String, Tool> context() {
    return context;
  }

  /** Sets the time zone of the template's {@code now} and {@code today}. Default UTC. */
  public Bot timezone(ZoneId zone) {
    return copyWith(copy -> copy.timezone = requireNonNull(zone, "zone"));
  }

  /** Returns the time zone of the template's {@code now} and {@code today}. */
  public ZoneId timezone() {
    return timezone;
  }

  /**
   * Limits the turns of each conversation to a burst of {@code maxTurns}, and then to that many
   * evenly spaced per {@code period}. Further turns are delayed, and raise an alert. Default 300
   * per hour.
   */
  public Bot conversationRate(int maxTurns, Duration period) {
    Duration interval = Preconditions.checkRate(maxTurns, period);
    return copyWith(
        copy -> {
          copy.turnInterval = interval;
          copy.ratePeriod = period;
        });
  }

  /** Removes the {@link #conversationRate(int, Duration) limit} on turns. */
  public Bot unlimitedConversationRate() {
    return copyWith(copy -> copy.turnInterval = Duration.ZERO);
  }

  /** Returns the interval between a conversation's turns after a burst, or zero for no limit. */
  public Duration turnInterval() {
    return turnInterval;
  }

  /** Returns the period of the limit on turns. */
  public Duration ratePeriod() {
    return ratePeriod;
  }

  /**
   * Adds a model that {@link dev.lull.spi.ModelRequest#audio() transcribes} audio attachments. The
   * order of addition is the failover order. A turn waits up to {@link #TRANSCRIPTION_BUDGET} for
   * them.
   */
  public Bot transcription(Model model) {
    return copyWith(copy -> copy.transcription = append(transcription, model));
  }

  /** Returns the models that transcribe audio, in failover order. */
  public List<Model> transcription() {
    return transcription;
  }

  /**
   * Sets the debounce window: the time without a new message after which a turn starts. May be
   * zero. Default 2 s.
   */
  public Bot window(Duration window) {
    return copyWith(
        copy -> copy.window = Preconditions.checkMinDuration("window", window, Duration.ZERO));
  }

  /** Returns the debounce window. */
  public Duration window() {
    return window;
  }

  /** Sets the maximum time by which new messages can delay a turn. May be zero. Default 10 s. */
  public Bot maxWait(Duration limit) {
    return copyWith(
        copy -> copy.maxWait = Preconditions.checkMinDuration("max_wait", limit, Duration.ZERO));
  }

  /** Returns the maximum time by which new messages can delay a turn. */
  public Duration maxWait() {
    return maxWait;
  }

  /**
   * Sets the number of consecutive discards after which the next draft is sent even if stale, from
   * 0 to {@link #UNLIMITED}. Default 5.
   */
  public Bot maxDiscards(int limit) {
    return copyWith(
        copy -> copy.maxDiscards = Preconditions.checkRange("max_discards", limit, 0, UNLIMITED));
  }

  /** Returns the maximum number of consecutive discards. */
  public int maxDiscards() {
    return maxDiscards;
  }

  /**
   * Sets whether the first message of a burst starts the turn immediately. The answer is then held
   * until the debounce window closes, and the timeout and budget count from then. Default false.
   */
  public Bot headStart(boolean enabled) {
    return copyWith(copy -> copy.headStart = enabled);
  }

  /** Returns whether a turn starts before its debounce window closes. */
  public boolean headStart() {
    return headStart;
  }

  /** Sets the maximum number of earlier messages in the prompt, from 0 to 1,000. Default 40. */
  public Bot history(int maxMessages) {
    return copyWith(
        copy -> copy.history = Preconditions.checkRange("history", maxMessages, 0, 1000));
  }

  /** Returns the maximum number of earlier messages in the prompt. */
  public int history() {
    return history;
  }

  /**
   * Sets the maximum total length of the history, from 0 to 4,000,000 characters. Default 48,000.
   */
  public Bot historyChars(int maxChars) {
    return copyWith(
        copy ->
            copy.historyChars = Preconditions.checkRange("history_chars", maxChars, 0, 4_000_000));
  }

  /** Returns the maximum total length of the history, in characters. */
  public int historyChars() {
    return historyChars;
  }

  /**
   * Resumes a paused conversation {@code delay} after the pause or the last staff reply. At least 1
   * ms. Default: never.
   */
  public Bot resumeAfter(Duration delay) {
    return copyWith(copy -> copy.resumeAfter = Preconditions.checkPositive("resume_after", delay));
  }

  /** Returns the delay before a paused conversation resumes, or null for never. */
  public @Nullable Duration resumeAfter() {
    return resumeAfter;
  }

  /**
   * Sets the receiver of replies. Default: none, so replies are only stored, and are read from the
   * {@link Conversation}.
   */
  public Bot channel(Destination channel) {
    return copyWith(copy -> copy.channel = requireNonNull(channel, "channel"));
  }

  /** Returns the receiver of replies, or null if there is none. */
  public @Nullable Destination channel() {
    return channel;
  }

  /**
   * Sets {@code handler} as the bot's {@link #channel(Destination) channel}. It may block. Delivery
   * is at-least-once: if it throws, takes over 15 s or its node crashes, it is called again with
   * the same {@link Reply#id()}.
   */
  public Bot onReply(Consumer<Reply> handler) {
    requireNonNull(handler, "handler");
    return channel(Destination.blocking(name(), outgoing -> handler.accept(outgoing.reply())));
  }
}
