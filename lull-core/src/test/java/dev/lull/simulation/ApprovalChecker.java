package dev.lull.simulation;

import dev.lull.Tool;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.stream.LongStream;

/** Checks what happens while a call waits for a person, and after it is settled. */
final class ApprovalChecker extends ToolChecker {
  private static final ToolCall.Status PENDING = ToolCall.Status.AWAITING_APPROVAL;

  ApprovalChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.APPROVALS, context, scenario);
  }

  @Override
  void check() {
    for (ToolCallLog write : writes) {
      findModelCalls(write).forEach(call -> checkModelCall(write, call));
      if (write.hasHadStatus(PENDING)) {
        assertHolds(needsApproval(write), "%s is exempt, and awaited approval", write);
        checkNoPendingDuplicate(write);
        checkDiscard(write);
        checkTimeout(write);
      }
      checkSettlementOpensTurn(write);
    }
    history.turns.values().stream()
        .filter(turn -> turn.covers().isEmpty())
        .forEach(this::checkTurnHasSettlement);
  }

  private void checkModelCall(ToolCallLog write, RecordedCall call) {
    long promptTime = history.getPromptTime(call);
    if (write.conversation == null) {
      assertHolds(
          !call.request.id().equals(write.getWorkId())
              || !write.hadStatusAt(promptTime, PENDING, ToolCall.Status.UNKNOWN),
          "%s started while %s waited for a person",
          call,
          write);
    } else if (write.hadStatusThroughout(
        toMillis(history.turns.get(call.request.id()).startedAt()), promptTime, PENDING)) {
      coverage.incrementIf(
          call.requestsWrite(write) && history.wasAccepted(call), ToolCase.APPROVAL_JOINED);
      assertHolds(
          call.request.tools().isEmpty()
              || call.request.tools().stream()
                  .anyMatch(tool -> tool.name().equals(Tool.CANCEL_TOOL_NAME)),
          "%s is not offered %s while %s is pending",
          call,
          Tool.CANCEL_TOOL_NAME,
          write);
    }
  }

  private void checkNoPendingDuplicate(ToolCallLog write) {
    assertHolds(
        !getTool(write).deduplicate()
            || findSiblingWrites(write)
                .noneMatch(
                    other ->
                        other.isIdenticalTo(write)
                            && other.hadStatusAt(write.getEntryTime(PENDING), PENDING)),
        "%s did not join an identical pending call",
        write);
    coverage.incrementIf(
        write.states.stream()
            .dropWhile(state -> state.status() != PENDING)
            .dropWhile(state -> state.status() == PENDING)
            .anyMatch(state -> state.status() == PENDING),
        ToolCase.APPROVAL_REVOKED);
  }

  /** When the turn was discarded or the run superseded, or {@link ConversationLog#NEVER}. */
  private long getDiscardTime(ToolCallLog write) {
    if (write.conversation == null) {
      return findHigherVersions(write)
          .mapToLong(run -> toMillis(run.createdAt()))
          .min()
          .orElse(ConversationLog.NEVER);
    }
    Turn turn = getTurn(write);
    return turn.outcome() == Turn.Result.DISCARDED
        ? toMillis(turn.endedAt())
        : ConversationLog.NEVER;
  }

  private void checkDiscard(ToolCallLog write) {
    long discardedAt = getDiscardTime(write);
    if (discardedAt != ConversationLog.NEVER) {
      coverage.incrementIf(
          write.getEntryTime(ToolCall.Status.CANCELLED) == discardedAt,
          ToolCase.APPROVAL_CANCELLED_BY_DISCARD);
      assertHolds(
          !write.hadStatusAt(discardedAt, PENDING),
          "%s is pending after its turn or run was discarded",
          write);
    }
  }

  /** The time at which the last wait for approval expires. */
  private static long getExpiryTime(ToolCallLog write) {
    return write.states.stream()
        .filter(state -> state.status() == PENDING)
        .mapToLong(state -> toMillis(state.expiresAt()))
        .max()
        .orElse(ConversationLog.NEVER);
  }

  private static boolean hasTimedOut(ToolCallLog write) {
    return write.getLastState().status() == ToolCall.Status.CANCELLED
        && getExpiryTime(write) <= toMillis(write.getLastState().updatedAt());
  }

  private void checkTimeout(ToolCallLog write) {
    long requestedAt = write.getEntryTime(PENDING);
    long dueAt = requestedAt + getTool(write).approvalTimeout().toMillis();
    assertHolds(dueAt <= getExpiryTime(write), "%s expires before its approval_timeout", write);
    coverage.incrementIf(hasTimedOut(write), ToolCase.APPROVAL_TIMED_OUT);
    coverage.incrementIf(wasCancelledByModel(write), ToolCase.APPROVAL_CANCELLED_BY_MODEL);
    long limit = getExpiryTime(write) + MAX_COMMIT_LAG_MS;
    assertHolds(
        !write.hadStatusAt(limit, PENDING) || !wasFaultFree(write.getId(), requestedAt, limit),
        "%s is pending after its approval_timeout",
        write);
  }

  private boolean wasCancelledByModel(ToolCallLog write) {
    return history.toolCalls.stream()
        .anyMatch(
            call ->
                call.getTool().equals(Tool.CANCEL_TOOL_NAME)
                    && call.getEntryTime(ToolCall.Status.SUCCEEDED)
                        == write.getEntryTime(ToolCall.Status.CANCELLED)
                    && call.hasHadStatus(ToolCall.Status.SUCCEEDED)
                    && call.hasSameOwner(write));
  }

  /** The times at which the call got an outcome that no turn was waiting for. */
  private LongStream findSettlementTimes(ToolCallLog write) {
    ToolCall last = write.getLastState();
    boolean wasPending = write.hasHadStatus(PENDING);
    boolean isWithdrawn =
        last.status() == ToolCall.Status.CANCELLED
            && (wasCancelledByModel(write) || getDiscardTime(write) <= toMillis(last.updatedAt()));
    return last.status().isSettled()
            && !isWithdrawn
            && (wasPending || write.hasHadStatus(ToolCall.Status.UNKNOWN))
        ? LongStream.of(toMillis(last.updatedAt()))
        : LongStream.empty();
  }

  private void checkSettlementOpensTurn(ToolCallLog write) {
    ConversationLog log = write.conversation;
    if (log == null || log.erasedAt != ConversationLog.NEVER) {
      return;
    }
    findSettlementTimes(write)
        .filter(settledAt -> !log.wasPausedAtOrAfter(settledAt))
        .forEach(
            settledAt -> {
              coverage.increment(ToolCase.SETTLEMENT_REPORTED);
              assertHolds(
                  log.listTurns().stream().anyMatch(turn -> learnsOfSettlement(turn, settledAt)),
                  "no turn followed the settlement of %s",
                  write);
            });
  }

  /** An open turn learns of it in its next round, and then no other turn is needed. */
  private boolean learnsOfSettlement(Turn turn, long settledAt) {
    if (WorkFailure.hasFailed(turn)) {
      return toMillis(turn.endedAt()) >= settledAt;
    }
    return toMillis(turn.startedAt()) >= settledAt
        || (isAnswered(turn)
            && history.listCalls(turn.id()).stream()
                .anyMatch(
                    call -> history.wasAccepted(call) && history.getPromptTime(call) >= settledAt));
  }

  private void checkTurnHasSettlement(Turn turn) {
    long startedAt = toMillis(turn.startedAt());
    assertHolds(
        writes.stream()
            .filter(write -> write.conversation == history.conversationsByTurn.get(turn.id()))
            .anyMatch(
                write ->
                    findSettlementTimes(write).anyMatch(settledAt -> settledAt <= startedAt)
                        || getEndTime(write) <= startedAt),
        "%s covers no message, and has no call to report",
        turn.id());
  }
}
