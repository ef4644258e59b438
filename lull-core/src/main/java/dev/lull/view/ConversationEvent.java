package dev.lull.view;

import dev.lull.Message;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/** One entry in a conversation's event log. */
public interface ConversationEvent {

  /** The event type. Each constant lists the optional properties that it sets. */
  enum Type {
    /** A user sent a message: message, with its latest text. */
    MESSAGE,
    /** A user changed a message's text: ref (its id). */
    EDITED,
    /** A message was deleted: ref (its id). */
    DELETED,
    /** The bot or staff replied: message, and for the bot the turn that the reply ended. */
    REPLY,
    /** A turn ended without a reply: turn. */
    TURN_ENDED,
    /** The conversation was paused: pausedBy. */
    PAUSED,
    /** The conversation was resumed. */
    RESUMED,
    /** A late answer was ignored: ref (the turn id) and attempt. */
    LATE_RESPONSE_IGNORED,
    /**
     * A write went to a reviewer, or one that was pending or sent got its outcome: ref (its id).
     */
    TOOL_CALL,
    /** An audio attachment was transcribed, or could not be: ref (the id of its message). */
    TRANSCRIBED
  }

  /** Returns the event id. Ids increase within a conversation, but are not consecutive. */
  long id();

  /** Returns the event type. */
  Type type();

  /** Returns the time of the event. */
  Instant at();

  /** Returns the message or reply, or null if the {@link Type} has none. */
  @Nullable
  Message message();

  /** Returns the turn that ended, or null if there is none. */
  @Nullable
  Turn turn();

  /**
   * Returns the id of the affected message, turn or tool call, or null if the {@link Type} has
   * none.
   */
  @Nullable
  String ref();

  /** Returns the attempt whose answer was late, or null for other types. */
  @Nullable
  Attempt attempt();

  /** Returns the time of the message's last edit, or null if it was not edited. */
  @Nullable
  Instant editedAt();

  /** Returns the time of the message's deletion, or null if it was not deleted. */
  @Nullable
  Instant deletedAt();

  /**
   * Returns the delivery state of a staff reply that Lull sends, or of a bot's reply that was
   * reported undelivered; otherwise null.
   */
  @Nullable
  DeliveryState delivery();

  /**
   * Returns the initiator of a pause: {@code api}, {@code bot} or {@code staff}. Null for other
   * types, or if unknown.
   */
  @Nullable
  String pausedBy();

  /** Returns the finished transcriptions of the message's attachments, or null if it has none. */
  @Nullable
  List<Transcript> transcripts();
}
