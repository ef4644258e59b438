package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * The settings that bots and steps share: models, time budget, retries, fallback rules and
 * notifications. Immutable: each setter validates its argument and returns a modified copy.
 *
 * @param <S> {@link Bot} or {@link Step}
 */
@CheckReturnValue
public abstract class Flow<S extends Flow<S>> extends CopyOnWriteOptions<S> {
  /** The default of {@link #budget()}. */
  public static final Duration DEFAULT_BUDGET = Duration.ofSeconds(60);

  /** The default of {@link #backoff()}. */
  public static final Duration DEFAULT_BACKOFF = Duration.ofSeconds(1);

  private final String name;
  private List<Model> models = List.of();
  private @Nullable String system;
  private Duration budget = DEFAULT_BUDGET;
  private int retries = 1;
  private Duration backoff = DEFAULT_BACKOFF;
  private Duration holdFor = Duration.ofHours(1);
  private List<Fallback> fallbacks = List.of();
  private List<Notification> notifications = List.of();
  private List<Tool> tools = List.of();
  private int maxToolRounds = 8;
  private boolean streaming;
  private @Nullable SpendLimit spendLimit;

  Flow(String name) {
    this.name = name;
  }

  /** Returns the name of the bot or step. */
  public String name() {
    return name;
  }

  /**
   * Adds a model. The order of addition is the failover order.
   *
   * @throws LullException if a model with the same name was already added
   */
  public S model(Model model) {
    boolean isDuplicate = models.stream().map(Model::name).anyMatch(model.name()::equals);
    Preconditions.checkArgument(
        !isDuplicate, "model " + model.name() + " is listed twice; use retries instead");
    return copyFlowWith(copy -> copy.models = append(models, model));
  }

  /** Returns the models, in failover order. */
  public List<Model> models() {
    return models;
  }

  /** Sets the system prompt, which is plain text and not a template. Default: none. */
  public S system(String prompt) {
    return copyFlowWith(copy -> copy.system = requireNonNull(prompt, "prompt"));
  }

  /** Returns the system prompt, or null if there is none. */
  public @Nullable String system() {
    return system;
  }

  /**
   * Sets the time limit for all calls and backoff of one turn or run. At startup it must leave at
   * least 100 ms for each model. Default 60 s.
   */
  public S budget(Duration budget) {
    return copyFlowWith(copy -> copy.budget = Preconditions.checkPositive("budget", budget));
  }

  /** Returns the time limit for all calls and backoff of one turn or run. */
  public Duration budget() {
    return budget;
  }

  /**
   * Limits the cost of this bot's or step's calls, including those of a step as a task. Every model
   * needs a price. At the limit a run stays queued, and a turn is answered by a fallback rule or
   * waits. Default: none.
   */
  public S spendLimit(SpendLimit limit) {
    return copyFlowWith(copy -> copy.spendLimit = requireNonNull(limit, "limit"));
  }

  /** Returns the spend limit, or null if there is none. */
  public @Nullable SpendLimit spendLimit() {
    return spendLimit;
  }

  /** Sets the retries per model after a transient failure or timeout, from 0 to 20. Default 1. */
  public S retries(int retries) {
    return copyFlowWith(copy -> copy.retries = Preconditions.checkRange("retries", retries, 0, 20));
  }

  /** Returns the number of retries per model. */
  public int retries() {
    return retries;
  }

  /**
   * Sets the delay before the first retry. It doubles each time, with 25% jitter. May be zero.
   * Default 1 s.
   */
  public S backoff(Duration initialDelay) {
    return copyFlowWith(
        copy ->
            copy.backoff = Preconditions.checkMinDuration("backoff", initialDelay, Duration.ZERO));
  }

  /** Returns the delay before the first retry. */
  public Duration backoff() {
    return backoff;
  }

  /**
   * Sets how long work is held while each model is throttled or has an open circuit breaker. May be
   * zero. Default 1 h.
   */
  public S holdFor(Duration duration) {
    return copyFlowWith(
        copy -> copy.holdFor = Preconditions.checkMinDuration("hold_for", duration, Duration.ZERO));
  }

  /** Returns how long work is held while no model is available. */
  public Duration holdFor() {
    return holdFor;
  }

  /** Adds a rule that supplies the output when all models fail. The first match is used. */
  public S fallback(Fallback rule) {
    return copyFlowWith(copy -> copy.fallbacks = append(fallbacks, rule));
  }

  /** Returns the fallback rules, in matching order. */
  public List<Fallback> fallbacks() {
    return fallbacks;
  }

  /**
   * Adds a notification.
   *
   * @throws LullException if a bot is given a run topic, or a step a conversation topic
   */
  public S notify(Notification notification) {
    notification.checkTopics(name, this instanceof Bot);
    return copyFlowWith(copy -> copy.notifications = append(notifications, notification));
  }

  /** Returns the notifications, in order of addition. */
  public List<Notification> notifications() {
    return notifications;
  }

  /**
   * Adds a tool that the models are offered.
   *
   * @throws LullException if a tool with the same name was already added
   */
  public S tool(Tool tool) {
    boolean isDuplicate = tools.stream().map(Tool::name).anyMatch(tool.name()::equals);
    Preconditions.checkArgument(!isDuplicate, "tool " + tool.name() + " is listed twice");
    return copyFlowWith(copy -> copy.tools = append(tools, tool));
  }

  /** Returns the tools, in order of addition. */
  public List<Tool> tools() {
    return tools;
  }

  /** Sets how many responses of one turn or run may request tools, from 1 to 100. Default 8. */
  public S maxToolRounds(int limit) {
    return copyFlowWith(
        copy -> copy.maxToolRounds = Preconditions.checkRange("max_tool_rounds", limit, 1, 100));
  }

  /** Returns how many responses of one turn or run may request tools. */
  public int maxToolRounds() {
    return maxToolRounds;
  }

  /**
   * Sets whether a {@link DraftSubscription} receives the text of each attempt while it is
   * generated. Default false.
   *
   * <p>At startup a step with streaming must have text output, no schema and no review. It does not
   * stream if it has tools, as a task of a workflow, or for a run with its own schema.
   */
  public S streaming(boolean streaming) {
    return copyFlowWith(copy -> copy.streaming = streaming);
  }

  /** Returns whether the text of each attempt is published while it is generated. */
  public boolean streaming() {
    return streaming;
  }

  /**
   * Returns the maximum model calls of one turn or run between redrives, excluding probes,
   * throttled calls and prompt reductions.
   */
  public int maxCalls() {
    return models.size() * getMaxCallsPerModel() * (tools.isEmpty() ? 1 : 1 + maxToolRounds);
  }

  /** The limit for one round. */
  int getMaxCallsPerModel() {
    return 1 + retries;
  }

  private S copyFlowWith(Consumer<Flow<S>> mutator) {
    return copyWith(mutator::accept);
  }
}
