package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Person;
import dev.lull.internal.execution.PublicId;
import java.util.Optional;
import java.util.OptionalLong;
import javax.annotation.Nullable;

/** The conversation or subject that tool calls belong to. The defaults describe a subject. */
public interface ToolHost {
  /** Whether the active execution may start a write. */
  enum WriteCheck {
    ALLOWED,
    /** The debounce window is open. */
    WAIT,
    /** A newer message has arrived. */
    STALE,
    /** The turn covers no message, so no user has asked for a write. */
    UNREQUESTED
  }

  ToolLedger getLedger();

  /** Whether a turn or run may still read the journal, now or after a redrive. */
  boolean hasUnfinishedWork();

  /** Whether an execution waits for approvals and resolutions, as opposed to continuing. */
  boolean waitsForPerson();

  /** The run of the workflow that is executing, if there is one. */
  default Optional<PublicId> findWorkflowRunId() {
    return Optional.empty();
  }

  /** Is equal for the runs of a workflow among which a write is not repeated. Empty for others. */
  default OptionalLong findWriteScope() {
    return OptionalLong.empty();
  }

  default boolean isLowPriority() {
    return false;
  }

  /** Called also if the task's run has ended. */
  default void onTaskCallSucceeded(PublicId taskId, JsonNode result) {}

  /** Whether the task with this id belongs to the workflow that is executing. */
  default boolean isCurrentTask(PublicId taskId) {
    return false;
  }

  /** Whether a request for approval is sent to the destinations that subscribe to it. */
  default boolean sendsNotifications() {
    return true;
  }

  /** The version that an approval is bound to, or null if there is none. */
  default @Nullable Long getVersion() {
    return null;
  }

  default WriteCheck checkWrite() {
    return WriteCheck.ALLOWED;
  }

  /** The author of the last user message, if it has one. */
  default Optional<Person> findSender() {
    return Optional.empty();
  }

  /** Whether the active execution answers several authors, so that the sender is ambiguous. */
  default boolean hasSeveralSenders() {
    return false;
  }

  /** When the latest run was accepted, or 0 if there is none. */
  default long getRunCreatedAt() {
    return 0;
  }

  /** The position of the last event. */
  default long getPosition() {
    return 0;
  }

  /** Whether a user has written to the active execution since {@code position}. */
  default boolean hasRequestSince(long position) {
    return true;
  }

  /**
   * Records a write's new status as an event.
   *
   * @param needsNotice whether a turn must tell the user
   */
  default void recordWriteChange(PublicId callId, boolean needsNotice) {}

  /** Called when the results of a round are complete, before the next model call. */
  default void onRoundFinished() {}
}
