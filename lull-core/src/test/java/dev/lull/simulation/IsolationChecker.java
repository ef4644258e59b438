package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.Message;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.Turn;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * P12: checks that failing inputs, a backlog or an undecodable row do not block other work. {@link
 * FailoverChecker} checks that they do not make other work fail.
 */
final class IsolationChecker extends InvariantChecker {
  private static final long MAX_QUEUE_MS = 25_000;

  /** Queues alternate, so on each node a turn waits for about one run per conversation. */
  private static final int MAX_RUNS_AHEAD_PER_NODE = 5;

  private final CircuitBreakerOracle breakerOracle;

  IsolationChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.ISOLATION, context, scenario);
    this.breakerOracle = new CircuitBreakerOracle(history);
  }

  @Override
  void check() {
    for (String key : history.quarantinedKeys) {
      assertHolds(
          history.corruptionTimes.containsKey(key), "%s was quarantined with no corrupt row", key);
    }
    history.conversations.forEach(this::checkRecovery);
    boolean areModelsHealthy =
        history.calls.stream()
            .allMatch(
                call ->
                    call.behavior == FakeProvider.Behavior.VALID_ANSWER
                        || call.behavior.isCausedByInput());
    if (areModelsHealthy) {
      history.conversations.forEach(log -> log.listTurns().forEach(this::checkTurnQueueTime));
      history.runs.forEach(this::checkRunQueueTime);
    }
    if (history.configurations.size() == 1) {
      history.turns.values().forEach(this::checkFairShare);
      if (scenario.hasSpareCapacity) {
        history.runs.forEach(this::checkProbeOrder);
      }
    }
  }

  /** Of the untried runs, the newest gets the probe. Runs with a deadline may go first. */
  private void checkProbeOrder(RunLog log) {
    Run run = log.getLastState();
    if (run.attempts().isEmpty()
        || run.attempts().get(0).probe() == null
        || hasDeadlineOrRedrive(log)) {
      return;
    }
    coverage.increment(CoverageCounters.Case.PROBE_ORDER_CHECKED);
    long createdAt = toMillis(run.createdAt());
    long probedAt = toMillis(run.attempts().get(0).at());

    if (probedAt - createdAt >= scenario.step.holdFor().toMillis()) {
      return; // A run whose hold expires takes any probe that is available.
    }
    long visibilityDelayMs = scenario.nodeCount == 1 ? MAX_COMMIT_LAG_MS : MAX_POLL_DELAY_MS;
    for (RunLog other : history.runs) {
      long otherCreatedAt = toMillis(other.getFirstState().createdAt());
      if (createdAt < otherCreatedAt
          && otherCreatedAt + visibilityDelayMs < probedAt
          && !hasDeadlineOrRedrive(other)
          && wasFaultFree(other.getId(), createdAt, probedAt)) {
        assertHolds(
            getServedTime(other) <= probedAt
                || other.getLastState().attempts().stream()
                    .anyMatch(attempt -> toMillis(attempt.at()) <= probedAt),
            "%s got a probe before the newer %s",
            run.id(),
            other.getId());
      }
    }
  }

  private boolean hasDeadlineOrRedrive(RunLog log) {
    return history.runRequests.get(log.getId()).workflowBudget() != null || log.countRedrives() > 0;
  }

  /** When the run first left the queue. */
  private static long getServedTime(RunLog log) {
    return log.states.stream()
        .filter(run -> run.status() != Run.Status.QUEUED)
        .mapToLong(run -> toMillis(run.updatedAt()))
        .findFirst()
        .orElseThrow();
  }

  /** The step's backlog and failures do not delay a turn. Only the bot's own failures may. */
  private void checkTurnQueueTime(Turn turn) {
    long servedAt =
        toMillis(turn.attempts().isEmpty() ? turn.endedAt() : turn.attempts().get(0).at());
    List<String> models = NodeConfig.listModelNames(scenario.bot);
    if (!breakerOracle.mayBeOpen(scenario.bot, models.get(models.size() - 1), servedAt)) {
      checkQueueTime(
          turn.id(), toMillis(turn.startedAt()), servedAt, CoverageCounters.Case.TURN_QUEUE_TIMED);
    }
  }

  /** A turn does not wait for the step's whole backlog. Runs with a deadline may go first. */
  private void checkFairShare(Turn turn) {
    if (turn.attempts().isEmpty()) {
      return;
    }
    String model = scenario.bot.models().get(0).name();
    long queuedAt = toMillis(turn.startedAt());
    long servedAt = toMillis(turn.attempts().get(0).at());
    // Another node may start runs until it has read the turn's timer.
    long visibleAt = queuedAt + (scenario.nodeCount == 1 ? 0 : MAX_POLL_DELAY_MS);
    long runCount =
        history.calls.stream()
            .filter(call -> call.model.equals(model) && call.request.bot() == null)
            .filter(call -> visibleAt < call.startedAt && call.startedAt < servedAt)
            .filter(call -> history.runRequests.get(call.request.id()).workflowBudget() == null)
            .count();
    if (runCount > 0
        && wasFaultFree(turn.id(), queuedAt, servedAt)
        && !breakerOracle.mayBeUnavailable(scenario.bot, model, servedAt)) {
      coverage.increment(CoverageCounters.Case.TURN_QUEUED_BEHIND_RUNS);
      assertHolds(
          runCount <= MAX_RUNS_AHEAD_PER_NODE * scenario.nodeCount,
          "%s waited for %d calls of the step's backlog",
          turn.id(),
          runCount);
    }
  }

  /**
   * A harmless run does not wait for the failing runs before it. On a saturated model it may: when
   * a newer run takes the probe, or an answer closes the breaker and the queue is served in order.
   */
  private void checkRunQueueTime(RunLog log) {
    long createdAt = toMillis(log.getFirstState().createdAt());
    long servedAt = getServedTime(log);
    if (servedAt == createdAt || !InputKind.isHarmless(log.getFirstState().input().toString())) {
      return;
    }
    List<Run> newerRuns =
        history.runs.stream()
            .filter(other -> other != log)
            .flatMap(other -> other.states.stream())
            .filter(
                run ->
                    toMillis(RunLog.getRoundStart(run)) >= createdAt
                        && toMillis(RunLog.getRoundStart(run)) <= servedAt)
            .collect(toList());
    boolean isNext =
        scenario.hasSpareCapacity
            ? newerRuns.stream().allMatch(run -> InputKind.isHarmless(run.input().toString()))
            : newerRuns.isEmpty()
                && history.calls.stream()
                    .filter(
                        call ->
                            createdAt <= call.startedAt
                                && call.startedAt < Math.min(servedAt, createdAt + MAX_QUEUE_MS))
                    .allMatch(call -> call.behavior == FakeProvider.Behavior.INPUT_SERVER_ERROR);
    if (isNext) {
      checkQueueTime(log.getId(), createdAt, servedAt, CoverageCounters.Case.RUN_QUEUE_TIMED);
    }
  }

  private void checkQueueTime(
      String workId, long queuedAt, long servedAt, CoverageCounters.Case coveredCase) {
    if (wasFaultFree(workId, queuedAt, servedAt)) {
      coverage.increment(coveredCase);
      assertHolds(
          servedAt - queuedAt <= MAX_QUEUE_MS,
          "%s waited %d ms for a healthy model, limit %d",
          workId,
          servedAt - queuedAt,
          MAX_QUEUE_MS);
    }
  }

  private void checkRecovery(ConversationLog log) {
    Turn lastFailed = null;
    for (Turn turn : log.listTurns()) {
      // Retention may have removed the conversation, with its record of the failure.
      boolean followsFailure =
          lastFailed != null
              && toMillis(turn.endedAt()) - toMillis(lastFailed.endedAt())
                  < scenario.engineConfig.getRetentionMs();
      checkRejectedTurn(turn, followsFailure);
      if (WorkFailure.hasFailed(turn)) {
        lastFailed = turn;
      } else if (turn.source() != null) {
        lastFailed = null;
      }
    }
  }

  /**
   * A turn whose newest message is harmless does not fail for older content: never for its size,
   * and not for a rejected message if the turn before it failed.
   */
  private void checkRejectedTurn(Turn turn, boolean followsFailure) {
    List<RecordedCall> calls = history.listCalls(turn.id());
    Set<FakeProvider.Behavior> recoverableErrors =
        followsFailure
            ? EnumSet.of(
                FakeProvider.Behavior.CONTEXT_OVERFLOW, FakeProvider.Behavior.INPUT_REJECTED)
            : EnumSet.of(FakeProvider.Behavior.CONTEXT_OVERFLOW);
    if (calls.isEmpty() || !recoverableErrors.contains(calls.get(0).behavior)) {
      return;
    }
    coverage.incrementIf(turn.omitted() != null, CoverageCounters.Case.RECOVERED_FROM_REJECTION);
    boolean hasOnlyRecoverableErrors =
        calls.stream()
                .allMatch(
                    call ->
                        recoverableErrors.contains(call.behavior) && isNewestMessageHarmless(call))
            && turn.attempts().stream().allMatch(attempt -> attempt.outcome() == Outcome.PERMANENT);
    if (hasOnlyRecoverableErrors && !mayBePinned(turn.id())) {
      history.failures.stream()
          .filter(failure -> failure.workId.equals(turn.id()))
          .forEach(
              failure ->
                  assertHolds(
                      failure.isBudgetExhausted
                          || mayLackModel(failure)
                          || isNewestMessageDeleted(calls.get(calls.size() - 1), failure),
                      "%s has a harmless newest message, and failed for an older one",
                      turn.id()));
    }
  }

  /** After that deletion an older message is the newest, which is never omitted. */
  private boolean isNewestMessageDeleted(RecordedCall call, WorkFailure failure) {
    List<Message> messages = call.request.unanswered();
    String newestId = messages.get(messages.size() - 1).id();
    return history.conversations.stream()
        .anyMatch(log -> log.getDeletionTime(newestId) <= failure.failedAt);
  }

  private static boolean isNewestMessageHarmless(RecordedCall call) {
    List<Message> messages = call.request.unanswered();
    return !messages.isEmpty() && InputKind.isHarmless(messages.get(messages.size() - 1).text());
  }

  /** Whether a model that rejected the prompt may have been removed or unavailable for a retry. */
  private boolean mayLackModel(WorkFailure failure) {
    List<String> models = NodeConfig.listModelNames(failure.flow);
    return failure.attempts.stream()
        .map(Attempt::model)
        .anyMatch(
            model ->
                !models.contains(model)
                    || breakerOracle.mayBeUnavailable(failure.flow, model, failure.failedAt));
  }
}
