package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.config.NotificationRule;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/** A subscription of a destination to events of a bot or step. Immutable. */
@CheckReturnValue
public final class Notification extends CopyOnWriteOptions<Notification> {

  /** An event that a destination can subscribe to. */
  public enum Topic {
    /** A run has a draft that needs approval. */
    RUN_AWAITING_REVIEW,
    /** A run has its output. */
    RUN_SUCCEEDED,
    /** A reviewer rejected a run's draft. */
    RUN_REJECTED,
    /** A higher version replaced a run. */
    RUN_SUPERSEDED,
    /** A run failed and has a dead letter. */
    RUN_DEAD,
    /** An operator cancelled a run. */
    RUN_CANCELLED,
    /** The bot stopped answering a conversation. */
    CONVERSATION_PAUSED,
    /** A user's new message was stored, whether or not the conversation is paused. */
    MESSAGE_RECEIVED,
    /** A tool call of a bot or step needs approval. */
    TOOL_CALL_AWAITING_APPROVAL;

    /** Returns the name in webhooks and configuration, such as {@code run.awaiting_review}. */
    public String type() {
      return name().toLowerCase(Locale.ROOT).replaceFirst("^(tool_call|[a-z]+)_", "$1.");
    }

    /** Returns whether {@code flow} can have this event. A workflow has those of a step. */
    public boolean appliesTo(Flow<?> flow) {
      return appliesTo(flow instanceof Bot);
    }

    private boolean appliesTo(boolean isBot) {
      return this == TOOL_CALL_AWAITING_APPROVAL || name().startsWith("RUN_") != isBot;
    }
  }

  private final Destination destination;
  private final Set<Topic> topics;
  private @Nullable String text;
  private @Nullable String when;

  private Notification(Destination destination, Set<Topic> topics) {
    this.destination = destination;
    this.topics = topics;
  }

  /**
   * Subscribes {@code destination} to {@code topics}.
   *
   * @throws LullException if {@code topics} is empty
   */
  public static Notification to(Destination destination, Topic... topics) {
    Preconditions.checkArgument(topics.length > 0, "a notification needs at least one event");
    return new Notification(
        requireNonNull(destination, "destination"), Set.copyOf(List.of(topics)));
  }

  /** Returns the receiver of the notifications. */
  public Destination destination() {
    return destination;
  }

  /** Returns the subscribed events. */
  public Set<Topic> topics() {
    return topics;
  }

  /**
   * Returns a copy with a Mustache template over the event's data, for destinations that show text.
   *
   * @throws LullException if {@code template} is malformed
   */
  public Notification text(String template) {
    JsonTemplate.compile(template);
    return copyWith(copy -> copy.text = template);
  }

  /** Returns the template, or null for the default text. */
  public @Nullable String text() {
    return text;
  }

  /**
   * Returns a copy that is sent only if {@code expression}, in JMESPath over the event's data, is
   * exactly {@code true}.
   *
   * @throws LullException if {@code expression} is invalid
   */
  public Notification when(String expression) {
    NotificationRule.compileCondition(expression, topics);
    return copyWith(copy -> copy.when = expression);
  }

  /** Returns the condition, or null if there is none. */
  public @Nullable String when() {
    return when;
  }

  void checkTopics(String ownerName, boolean isBot) {
    for (Topic topic : topics) {
      Preconditions.checkArgument(
          topic.appliesTo(isBot), "event " + topic.type() + " does not apply to " + ownerName);
    }
  }
}
