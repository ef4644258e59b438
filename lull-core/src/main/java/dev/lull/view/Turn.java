package dev.lull.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/** The work of answering a conversation's unanswered messages once. */
public interface Turn {

  /** How a turn ended. */
  enum Result {
    /** The turn has not ended. */
    OPEN,
    /** Its reply was delivered, or stored for a bot without a channel. */
    REPLIED,
    /** The channel did not deliver its reply, which has a dead letter. */
    UNDELIVERED,
    /** No model was called, because of an autoresponder loop or too many unanswered messages. */
    SUPPRESSED,
    /** The model chose not to reply. */
    SILENT,
    /** A new, edited or deleted message made it stale. */
    DISCARDED,
    /** The conversation was paused. */
    PAUSED,
    /** The models failed and no rule matched. */
    DEAD
  }

  /** Returns the turn id. */
  String id();

  /** Returns how the turn ended, or {@code OPEN}. */
  Result outcome();

  /**
   * Returns the ids of the messages that it covers, in prompt order. Empty if it only reports a
   * tool call.
   */
  List<String> covers();

  /** Returns the model calls, oldest first. */
  List<Attempt> attempts();

  /** Returns the sends on the channel, oldest first. */
  List<Attempt> sends();

  /** Returns the start of the debounce that preceded the turn. */
  Instant waitingSince();

  /** Returns the start time. With a head start, it is before the debounce window closes. */
  Instant startedAt();

  /** Returns the end time, or null while the turn is open. */
  @Nullable
  Instant endedAt();

  /** Returns the model name or {@code fallback}, or null if there is no answer. */
  @Nullable
  String source();

  /** Returns why no model replied or why the reply was not delivered, otherwise null. */
  @Nullable
  String reason();

  /** Returns the ids of the messages that prompt reduction omitted from the last call, or null. */
  @Nullable
  List<String> omitted();

  /** Returns the ids of its tool calls, in request order. */
  @JsonProperty // Without it, Jackson uses only the generated field and ignores @JsonInclude.
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  List<String> toolCallIds();
}
