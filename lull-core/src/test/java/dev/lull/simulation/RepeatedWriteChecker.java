package dev.lull.simulation;

import dev.lull.Tool;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ToolCall;

/**
 * P10 across calls: checks deduplication, {@code once_per}, and the block after an unknown outcome.
 */
final class RepeatedWriteChecker extends ToolChecker {
  RepeatedWriteChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.NO_REPEATED_ACTION, context, scenario);
  }

  @Override
  void check() {
    for (ToolCallLog write : writes) {
      findSiblingWrites(write)
          .filter(other -> other.getTool().equals(write.getTool()))
          .forEach(other -> checkPair(other, write));
      findAcceptedModelCalls(write).forEach(call -> countRepeatedRequest(write, call));
    }
  }

  /** Checks that {@code other}, a call of the same tool, did not forbid {@code write} to start. */
  private void checkPair(ToolCallLog other, ToolCallLog write) {
    coverage.incrementIf(
        other.hadStatusAt(write.getCreatedAt(), ToolCall.Status.UNKNOWN)
            && write.getAttempts().isEmpty(),
        ToolCase.BLOCKED_BY_UNKNOWN_CALL);
    long startedAt = write.getFirstAttemptTime();
    if (other.getFirstAttemptTime() > startedAt || startedAt >= other.removedAt) {
      return;
    }
    assertHolds(
        !other.hadStatusAt(startedAt, ToolCall.Status.UNKNOWN),
        "%s started while %s was UNKNOWN",
        write,
        other.getId());
    if (!other.hadStatusAt(startedAt, ToolCall.Status.SUCCEEDED)
        && !other.wasInFlightAt(startedAt)) {
      coverage.incrementIf(write.isIdenticalTo(other), ToolCase.REPEATED_AFTER_FAILURE);
      return;
    }
    Tool tool = getTool(write);
    assertHolds(
        tool.oncePer() == null || write.getOrder() != other.getOrder(),
        "%s has the once_per value of %s",
        write,
        other.getId());
    if (write.isIdenticalTo(other)) {
      coverage.increment(
          tool.deduplicate()
              ? ToolCase.REPEATED_AFTER_REPORT
              : ToolCase.REPEATED_WITHOUT_DEDUPLICATION);
      assertHolds(
          !tool.deduplicate() || mayBeRepeatedAt(other, startedAt),
          "%s repeats %s",
          write,
          other.getId());
    }
  }

  /**
   * A user who has been told of a write may ask for it again. So may the version after a finished
   * run.
   */
  private boolean mayBeRepeatedAt(ToolCallLog write, long time) {
    if (write.conversation == null) {
      return !isInheritedAt(write, time);
    }
    long reportedAt = getReportTime(write);
    return write
        .conversation
        .findEvents(ConversationEvent.Type.MESSAGE)
        .map(event -> toMillis(event.at()))
        .anyMatch(receivedAt -> reportedAt <= receivedAt && receivedAt <= time);
  }

  /** Counts the requests that the checks above must have stopped. */
  private void countRepeatedRequest(ToolCallLog write, RecordedCall call) {
    if (!write.hadStatusAt(call.startedAt, ToolCall.Status.SUCCEEDED)) {
      return;
    }
    Tool tool = getTool(write);
    if (tool.deduplicate() && call.requestsWrite(write)) {
      if (call.request.id().equals(write.getWorkId())) {
        coverage.increment(ToolCase.DEDUPLICATED_IN_TURN_OR_RUN);
      } else if (!mayBeRepeatedAt(write, call.startedAt)) {
        coverage.increment(
            write.conversation == null
                ? ToolCase.DEDUPLICATED_ACROSS_VERSIONS
                : ToolCase.DEDUPLICATED_ACROSS_TURNS);
      }
    }
    coverage.incrementIf(
        tool.oncePer() != null && call.requestsWrite(write),
        ToolCase.ONCE_PER_VALUE_REQUESTED_AGAIN);
  }
}
