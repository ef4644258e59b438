package dev.lull.simulation;

import dev.lull.Bot;
import dev.lull.spi.ChatMessage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * P5: checks that every call has its own stored attempt, and that the calls of a turn or run are
 * bounded.
 */
final class CallLimitChecker extends InvariantChecker {
  CallLimitChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.CALL_LIMIT, context, scenario);
  }

  @Override
  void check() {
    List<AttemptLog> unmatchedAttempts = new ArrayList<>(history.attempts);
    Map<List<Object>, List<RecordedCall>> callsByWorkModelAndRound = new LinkedHashMap<>();
    for (RecordedCall call : history.calls) {
      AttemptLog record =
          unmatchedAttempts.stream()
              .filter(attempt -> attempt.matchesCall(call))
              .reduce((older, newer) -> newer)
              .orElse(null);
      assertHolds(record != null, "%s has no stored attempt", call);
      unmatchedAttempts.remove(record);
      if (record.getLastState().probe() != null) {
        coverage.increment(CoverageCounters.Case.PROBE);
      } else {
        callsByWorkModelAndRound
            .computeIfAbsent(
                List.of(call.request.id(), call.model, call.listRounds().size()),
                absentKey -> new ArrayList<>())
            .add(call);
      }
    }
    callsByWorkModelAndRound.values().forEach(this::checkModelLimit);
    Map<String, Long> extraCallsByTurn = new LinkedHashMap<>();
    callsByWorkModelAndRound.values().stream()
        .filter(calls -> calls.get(0).request.bot() != null)
        .forEach(
            calls ->
                extraCallsByTurn.merge(
                    calls.get(0).request.id(),
                    Math.max(0L, calls.size() - 1 - scenario.bot.retries()),
                    Long::sum));
    extraCallsByTurn.forEach(
        (turnId, count) ->
            assertHolds(
                count <= Bot.MAX_PROMPT_REDUCTIONS,
                "%s made %d calls beyond its retries, limit %d",
                turnId,
                count,
                Bot.MAX_PROMPT_REDUCTIONS));
  }

  /** Checks one turn's or run's {@code calls} to one model in one tool round. */
  private void checkModelLimit(List<RecordedCall> calls) {
    RecordedCall last = calls.get(calls.size() - 1);
    String workId = last.request.id();
    int executionCount = history.findRuns(workId).mapToInt(run -> 1 + run.countRedrives()).sum();
    long maxCalls =
        last.request.bot() != null
            ? 1 + scenario.bot.retries() + countAllowedExtraCalls(last)
            : (long) executionCount * (1 + scenario.step.retries() + scenario.step.repairs());
    long maxRounds = (long) Math.max(1, executionCount) * scenario.bot.maxToolRounds();
    assertHolds(
        last.listRounds().size() <= maxRounds,
        "%s had %d tool rounds, limit %d",
        workId,
        last.listRounds().size(),
        maxRounds);
    assertHolds(
        calls.size() <= maxCalls,
        "%s called %s %d times, limit %d",
        workId,
        last.model,
        calls.size(),
        maxCalls);
  }

  /**
   * Each rejection before {@code last} allows a turn one more call to that model. A server error
   * does so only if the prompt was reduced after it.
   */
  private long countAllowedExtraCalls(RecordedCall last) {
    List<RecordedCall> calls = new ArrayList<>(history.listCalls(last.request.id()));
    calls.removeIf(
        call ->
            !call.model.equals(last.model) || call.listRounds().size() != last.listRounds().size());
    long allowedCount = 0;
    boolean followsServerError = false;
    for (int index = 0; index < calls.indexOf(last); index++) {
      RecordedCall call = calls.get(index);
      followsServerError |= call.behavior.isServerError();
      // Messages can have equal texts, so the count matters too.
      List<ChatMessage> sent = call.request.messages();
      List<ChatMessage> sentNext = calls.get(index + 1).request.messages();
      boolean isReduced = sentNext.size() < sent.size() || !sentNext.containsAll(sent);
      if (call.behavior.isRejection() || (followsServerError && isReduced)) {
        allowedCount++;
        followsServerError = false;
      }
    }
    return allowedCount;
  }
}
