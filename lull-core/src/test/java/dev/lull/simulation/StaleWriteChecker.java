package dev.lull.simulation;

import dev.lull.Message;
import dev.lull.view.Attempt;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.stream.LongStream;

/** P9: checks that no write starts, or asks for approval, after its input has changed. */
final class StaleWriteChecker extends ToolChecker {
  StaleWriteChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.NO_STALE_ACTION, context, scenario);
  }

  @Override
  void check() {
    for (ToolCallLog write : writes) {
      if (write.hasHadStatus(ToolCall.Status.AWAITING_APPROVAL)) {
        checkFresh(write, write.getEntryTime(ToolCall.Status.AWAITING_APPROVAL));
      }
      // After an attempt that may have run, only a retry can establish the outcome.
      for (Attempt attempt : write.getAttempts()) {
        checkAttempt(write, toMillis(attempt.at()));
        if (attempt.outcome() != Outcome.NOT_DELIVERED) {
          break;
        }
      }
      if (write.getLastState().status() == ToolCall.Status.CANCELLED
          && !write.hasHadStatus(ToolCall.Status.AWAITING_APPROVAL)) {
        countCancellation(write);
      }
      coverage.incrementIf(
          write.conversation != null && getTurn(write).covers().isEmpty(),
          ToolCase.WRITE_WITHOUT_MESSAGE_BLOCKED);
    }
  }

  private void checkAttempt(ToolCallLog write, long startedAt) {
    if (needsApproval(write)) {
      checkApproved(write, startedAt);
    }
    if (!needsApproval(write) || write.conversation == null) {
      coverage.incrementIf(
          getTool(write).hasApproval() && !needsApproval(write), ToolCase.APPROVAL_EXEMPT);
      checkFresh(write, startedAt);
    }
  }

  private void checkFresh(ToolCallLog write, long time) {
    if (write.conversation == null) {
      assertHolds(
          history
              .findRuns(write.getWorkId())
              .map(RunLog::getLastState)
              .noneMatch(
                  run ->
                      run.status() == Run.Status.CANCELLED
                          && write.getCreatedAt() <= toMillis(run.updatedAt())
                          && toMillis(run.updatedAt()) < time),
          "%s proceeded at %s, after its run was cancelled",
          write,
          Trace.formatTime(time));
      assertHolds(
          findHigherVersions(write).noneMatch(run -> toMillis(run.createdAt()) < time),
          "%s proceeded at %s, after a higher version",
          write,
          Trace.formatTime(time));
      return;
    }
    Turn turn = getTurn(write);
    assertHolds(!turn.covers().isEmpty(), "%s proceeded in a turn that covers no message", write);
    assertHolds(
        write
            .conversation
            .findEventsBetween(toMillis(turn.startedAt()), time)
            .noneMatch(
                event ->
                    event.type() == ConversationEvent.Type.PAUSED
                        || FreshnessChecker.makesTurnStale(event, turn)),
        "%s proceeded at %s, after a newer message, an edit or a pause",
        write,
        Trace.formatTime(time));
    long windowClosedAt = getWindowCloseTime(write.conversation, turn);
    coverage.incrementIf(write.getCreatedAt() < windowClosedAt, ToolCase.WRITE_WAITED_FOR_WINDOW);
    assertHolds(
        windowClosedAt <= time,
        "%s proceeded %d ms before its window closed",
        write,
        windowClosedAt - time);
  }

  /** A turn that a redrive or a settled call opened has no window, and the result is 0. */
  private long getWindowCloseTime(ConversationLog log, Turn turn) {
    long openedAt = toMillis(turn.waitingSince());
    long[] messageTimes =
        log.findEvents(ConversationEvent.Type.MESSAGE)
            .filter(
                event ->
                    turn.covers().contains(event.message().id())
                        && !event.at().isAfter(turn.startedAt()))
            .mapToLong(event -> toMillis(event.at()))
            .toArray();
    if (LongStream.of(messageTimes).noneMatch(time -> time == openedAt)) {
      return 0;
    }
    long windowMs = scenario.bot.window().toMillis();
    return Math.min(
        messageTimes[messageTimes.length - 1] + windowMs,
        openedAt + Math.max(windowMs, scenario.bot.maxWait().toMillis()));
  }

  /** An approval's detail is the time at which the reviewer read the conversation's version. */
  private void checkApproved(ToolCallLog write, long startedAt) {
    coverage.increment(ToolCase.APPROVED_WRITE_SENT);
    boolean isApproved =
        history
            .findRequests(Request.Action.APPROVE_TOOL_CALL, write.getId())
            .filter(request -> request.mayHaveCommitted() && request.sentAt <= startedAt)
            .anyMatch(
                request ->
                    write.conversation == null
                        || write
                            .conversation
                            .findEventsBetween(Long.parseLong(request.detail), startedAt)
                            .noneMatch(StaleWriteChecker::raisesVersion));
    assertHolds(
        isApproved,
        "%s started at %s without an approval of the current version",
        write,
        Trace.formatTime(startedAt));
  }

  private static boolean raisesVersion(ConversationEvent event) {
    switch (event.type()) {
      case MESSAGE:
      case EDITED:
      case DELETED:
      case PAUSED:
        return true;
      default:
        return event.message() != null && event.message().role() == Message.Role.STAFF;
    }
  }

  private void countCancellation(ToolCallLog write) {
    coverage.incrementIf(!write.getAttempts().isEmpty(), ToolCase.WRITE_CANCELLED_BEFORE_RETRY);
    if (write.conversation == null) {
      coverage.incrementIf(
          findHigherVersions(write).findAny().isPresent(), ToolCase.WRITE_CANCELLED_BY_VERSION);
    } else {
      Turn turn = getTurn(write);
      coverage.incrementIf(
          turn.outcome() == Turn.Result.DISCARDED, ToolCase.WRITE_CANCELLED_BY_DISCARD);
      coverage.incrementIf(
          isReleased(turn) && !turn.covers().isEmpty(), ToolCase.WRITE_CANCELLED_AT_DISCARD_LIMIT);
    }
  }
}
