package dev.lull.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/** The record of work that Lull has stopped retrying, with its input and attempts. */
public interface DeadLetter {

  /** The type of the failed work. */
  enum Kind {
    /** A run that has no output. */
    @JsonProperty("run")
    RUN,
    /** A bot's turn that has no answer. */
    @JsonProperty("turn")
    TURN,
    /** A reply, notification or alert that was not confirmed as delivered. */
    @JsonProperty("delivery")
    DELIVERY,
    /** A write with an unknown outcome. Only {@link dev.lull.ToolCalls#resolve} closes it. */
    @JsonProperty("tool_call")
    TOOL_CALL
  }

  /** Whether the dead letter is open, or how it was closed. */
  enum Status {
    /** It awaits a redrive or a discard. */
    OPEN,
    /** Its work was retried. */
    REDRIVEN,
    /** It was closed without a retry. */
    DISCARDED,
    /** A newer message, a higher version, a pause or a cancellation made its work obsolete. */
    SUPERSEDED,
    /** A person settled its tool call. */
    RESOLVED
  }

  /** Returns the dead letter id. */
  String id();

  /** Returns the type of the failed work. */
  Kind kind();

  /** Returns the id of the run, turn, delivery or tool call. */
  String ref();

  /** Returns whether the dead letter is open, or how it was closed. */
  Status status();

  /** Returns the bot name, or null if the work is not a bot's. */
  @Nullable
  String bot();

  /** Returns the conversation id, or null if the work is not a bot's. */
  @Nullable
  String conversation();

  /** Returns the step name, or null if the work is not a step's. */
  @Nullable
  String step();

  /** Returns the workflow name, or null if the work is not a workflow's. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_NULL)
  @Nullable
  String workflow();

  /** Returns the run's subject, or null if the work is not a run's. */
  @Nullable
  String subject();

  /** Returns the cause of the failure. */
  String reason();

  /**
   * Returns the run's input, the turn's messages, the delivery's destination, type and data, or the
   * tool call's tool and arguments.
   */
  JsonNode input();

  /** Returns the work's calls or sends, oldest first. */
  List<Attempt> attempts();

  /** Returns the creation time. */
  Instant at();

  /**
   * Returns whether the turn was pinned, and so may have had side effects. Only a redrive or
   * discard by id closes such a dead letter.
   */
  boolean pinned();

  /** Returns who redrove or discarded it, or null if it is open or that is unknown. */
  @Nullable
  String closedBy();
}
