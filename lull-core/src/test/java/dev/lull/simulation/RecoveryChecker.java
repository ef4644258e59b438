package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.Outcome;

/**
 * P8: checks that a failed node's work is taken over when its lease expires, and that its late
 * results are ignored.
 */
final class RecoveryChecker extends InvariantChecker {

  RecoveryChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.RECOVERY, context, scenario);
  }

  @Override
  void check() {
    history.attempts.forEach(this::checkOutcomeIsFinal);
    history.attempts.forEach(this::checkNoSpuriousTakeover);
    history.calls.forEach(this::checkLeaseHeldAtCall);
    history.faultIntervals.forEach(this::checkTakeoverAfterFault);
    history.sends.stream()
        .filter(RecordedSend::isReply)
        .map(send -> send.outgoing.reply())
        .forEach(reply -> checkAnswerSource(reply.id().replace("reply_", "turn_"), reply.text()));
    for (RunLog log : history.runs) {
      JsonNode answer =
          log.getLastState().draft() != null
              ? log.getLastState().draft()
              : log.getLastState().output();
      if (answer != null) {
        checkAnswerSource(log.getId(), answer.path("note").asText());
      }
    }
  }

  /** An ended attempt can change only from TIMEOUT to OK, when its late answer is the first. */
  private void checkOutcomeIsFinal(AttemptLog attempt) {
    for (int index = 1; index < attempt.states.size(); index++) {
      Outcome previous = attempt.states.get(index - 1).outcome();
      Outcome current = attempt.states.get(index).outcome();
      assertHolds(
          previous == Outcome.OPEN || (previous == Outcome.TIMEOUT && current == Outcome.OK),
          "%s was %s, and then %s",
          attempt,
          previous,
          current);
    }
  }

  private void checkAnswerSource(String workId, String text) {
    history
        .findCallByAnswer(text)
        .ifPresent(
            call -> {
              boolean hasSucceeded =
                  history.attempts.stream()
                      .anyMatch(
                          attempt ->
                              attempt.matchesCall(call)
                                  && attempt.getLastState().outcome() == Outcome.OK);
              assertHolds(
                  hasSucceeded && call.request.id().equals(workId),
                  "%s used the answer of %s, which is not its successful attempt",
                  workId,
                  call);
            });
  }

  private void checkNoSpuriousTakeover(AttemptLog attempt) {
    boolean isSpurious =
        attempt.wasInterrupted()
            && wasFaultFree(attempt.workId, attempt.getStartedAt(), attempt.getEndedAt());
    assertHolds(!isSpurious, "%s was interrupted without a fault", attempt);
  }

  private void checkLeaseHeldAtCall(RecordedCall call) {
    AttemptLog attempt = history.findAttempt(call).orElseThrow();
    boolean isLeaseLost =
        attempt.wasInterrupted() && attempt.getEndedAt() + MAX_DISPATCH_DELAY_MS < call.startedAt;
    assertHolds(
        !isLeaseLost || call.isAfterResume,
        "%s started %s after the attempt was taken over",
        call.node,
        call);
  }

  private void checkTakeoverAfterFault(FaultInterval interval) {
    long leaseExpiresAt = interval.startedAt + scenario.engineConfig.getLeaseMs();
    long dueAt =
        (scenario.nodeCount > 1 ? leaseExpiresAt : Math.max(leaseExpiresAt, interval.endsAt))
            + MAX_POLL_DELAY_MS;
    boolean losesLeases =
        interval.fault == Fault.CRASH
            || (interval.fault == Fault.FREEZE && interval.endsAt > dueAt);
    if (!losesLeases
        || findFaultIntervals(interval.startedAt, dueAt).anyMatch(other -> other != interval)) {
      return;
    }
    history.calls.stream()
        .filter(call -> call.node == interval.node && call.startedAt <= interval.startedAt)
        .forEach(call -> checkAttemptEndedBy(history.findAttempt(call).orElseThrow(), dueAt));
  }

  private void checkAttemptEndedBy(AttemptLog attempt, long dueAt) {
    if (attempt.findFirstEndState().isPresent() && !wasCorrupted(attempt.workId, dueAt)) {
      long delayMs = attempt.getEndedAt() - dueAt;
      coverage.incrementIf(attempt.wasInterrupted(), CoverageCounters.Case.TAKEOVER_TIMED);
      assertHolds(delayMs <= 0, "%s was taken over %d ms late", attempt, delayMs);
    }
  }
}
