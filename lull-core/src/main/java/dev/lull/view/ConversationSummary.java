package dev.lull.view;

import com.google.auto.value.AutoValue;
import java.time.Instant;
import javax.annotation.Nullable;

/** The current state of a conversation, without its events. */
@AutoValue
public abstract class ConversationSummary {

  /** The phase of the bot's work. */
  public enum State {
    /** No turn is open or scheduled. */
    IDLE,
    /** The debounce window is open. */
    WAITING,
    /** A turn is calling its models. */
    GENERATING,
    /** A reply is being sent on the channel. */
    SENDING
  }

  ConversationSummary() {}

  /** Creates a summary, which is paused if {@code pausedAt} is not null. */
  public static ConversationSummary of(
      String bot,
      String conversation,
      long version,
      State state,
      @Nullable Instant pausedAt,
      int unanswered,
      Instant activeAt,
      @Nullable Instant waitingForStaffSince) {
    return new AutoValue_ConversationSummary(
        bot,
        conversation,
        version,
        state,
        pausedAt != null,
        pausedAt,
        unanswered,
        activeAt,
        waitingForStaffSince);
  }

  /** Returns the bot name. */
  public abstract String bot();

  /** Returns the conversation id. */
  public abstract String conversation();

  /**
   * Returns a counter of new messages, and of edits and deletions of unanswered ones. While a write
   * is pending, it also counts pauses, staff replies and all edits.
   */
  public abstract long version();

  /** Returns the phase of the bot's work. */
  public abstract State state();

  /** Returns whether the bot is paused so that a person can answer. */
  public abstract boolean paused();

  /** Returns the time of the {@code conversation.paused} event, or null if not paused. */
  public abstract @Nullable Instant pausedAt();

  /** Returns the number of unanswered messages. */
  public abstract int unanswered();

  /**
   * Returns the start of the latest burst or pause, or the time of the user's last message during a
   * pause.
   */
  public abstract Instant activeAt();

  /**
   * Returns since when the user of a paused conversation has waited for a staff reply, or null if
   * the user is not waiting.
   */
  public abstract @Nullable Instant waitingForStaffSince();
}
