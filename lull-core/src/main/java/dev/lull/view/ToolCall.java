package dev.lull.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Person;
import dev.lull.Tool;
import dev.lull.spi.ToolRequest;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/** A snapshot of one call of a tool. */
public interface ToolCall {
  /** The state of a tool call. */
  enum Status {
    /** A person must approve or reject it. */
    AWAITING_APPROVAL,
    /** It waits for the debounce window, an earlier write, a permit or a retry. */
    QUEUED,
    /** An attempt is in flight. */
    RUNNING,
    /** It has a result. */
    SUCCEEDED,
    /** It had no effect. */
    FAILED,
    /** The write may have run. It has a dead letter until a person resolves it. */
    UNKNOWN,
    /** A reviewer rejected it, and it was not sent. */
    REJECTED,
    /** It became stale, was withdrawn or timed out awaiting approval. It had no effect. */
    CANCELLED;

    /** Returns whether the call is queued or running. */
    public boolean isActive() {
      return this == QUEUED || this == RUNNING;
    }

    /** Returns whether the call waits for a person. */
    public boolean needsPerson() {
      return this == AWAITING_APPROVAL || this == UNKNOWN;
    }

    /** Returns whether the status is final. */
    public boolean isSettled() {
      return !isActive() && !needsPerson();
    }
  }

  /** Returns the id of the call. */
  String id();

  /** Returns the name of the tool, as the model wrote it. */
  String tool();

  /** Returns the tool's effect. It is {@code READ} for an unknown tool. */
  Tool.Effect effect();

  /**
   * Returns the arguments that are sent, including bound ones, or the model's text if that is not
   * an object.
   */
  JsonNode arguments();

  /** Returns the state of the call. */
  Status status();

  /** Returns the result, or null unless the call succeeded. */
  @Nullable
  JsonNode result();

  /** Returns why the call failed, or was rejected or cancelled, or is unknown; otherwise null. */
  @Nullable
  String error();

  /** Returns a successful result that arrived after its attempt had been given up, or null. */
  @Nullable
  JsonNode lateResult();

  /** Returns the attempts, oldest first. */
  List<Attempt> attempts();

  /** Returns the bot name, or null for a run. */
  @Nullable
  String bot();

  /** Returns the conversation id, or null for a run. */
  @Nullable
  String conversation();

  /** Returns the conversation's current version, which an approval needs, or null for a run. */
  @Nullable
  Long version();

  /** Returns the id of the turn that requested the call, or null for a run. */
  @Nullable
  String turn();

  /** Returns the {@link ToolRequest#sender()}, or null if there is none. */
  @Nullable
  Person sender();

  /** Returns the step name, or null for a bot or workflow. */
  @Nullable
  String step();

  /** Returns the workflow name, or null for a bot or step. */
  @Nullable
  String workflow();

  /** Returns the run's subject, or null for a bot. */
  @Nullable
  String subject();

  /** Returns the run id, or null for a bot. */
  @Nullable
  String run();

  /** Returns who approved or rejected the call, or null if that is unknown. */
  @Nullable
  String reviewedBy();

  /** Returns who resolved the call, or null if that is unknown. */
  @Nullable
  String resolvedBy();

  /** Returns when a call that awaits approval is cancelled, or null in other states. */
  @Nullable
  Instant expiresAt();

  /** Returns when the model requested the call. */
  Instant createdAt();

  /** Returns the time of the last status change. */
  Instant updatedAt();
}
