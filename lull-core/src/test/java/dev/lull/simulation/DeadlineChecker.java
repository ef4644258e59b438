package dev.lull.simulation;

import dev.lull.view.Attempt;
import dev.lull.view.Run;
import java.time.Duration;

/**
 * P6: checks that a started run ends within its budget, unless a fault or a write in flight delays
 * it.
 */
final class DeadlineChecker extends InvariantChecker {
  DeadlineChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.DEADLINE, context, scenario);
  }

  @Override
  void check() {
    history.runs.forEach(this::checkBudget);
    history.runs.forEach(this::checkWorkflowBudget);
  }

  /** Queue time and the probes of queued work are not charged. A redrive resets the budget. */
  private void checkBudget(RunLog log) {
    long runningMs = 0;
    for (int index = 1; index < log.states.size(); index++) {
      Run previous = log.states.get(index - 1);
      Run current = log.states.get(index);
      if (previous.status() == Run.Status.RUNNING && current.status() != Run.Status.RUNNING) {
        runningMs += toMillis(current.updatedAt()) - toMillis(previous.updatedAt());
      }
      if (previous.status().isActive() && !current.status().isActive()) {
        checkRunningTime(current, runningMs);
        runningMs = 0;
      }
    }
  }

  private void checkRunningTime(Run run, long runningMs) {
    if (wasFaultFree(run.id(), toMillis(run.createdAt()), toMillis(run.updatedAt()))
        && !wasWaitingForWrite(run.id(), toMillis(run.updatedAt()))) {
      long probeMs =
          run.attempts().stream()
              .filter(attempt -> attempt.probe() != null)
              .mapToLong(Attempt::durationMs)
              .sum();
      long toolQueueMs =
          history.toolCalls.stream()
              .filter(call -> call.getWorkId().equals(run.id()))
              .mapToLong(ToolCallLog::getIdleMs)
              .sum();
      long chargedMs = runningMs - probeMs - toolQueueMs;
      long budgetMs = scenario.step.budget().toMillis();
      coverage.increment(CoverageCounters.Case.BUDGET_TIMED);
      assertHolds(
          chargedMs <= budgetMs,
          "%s ran for %d ms, budget is %d ms",
          run.id(),
          chargedMs,
          budgetMs);
    }
  }

  private void checkWorkflowBudget(RunLog log) {
    Duration budget = history.runRequests.get(log.getId()).workflowBudget();
    Run firstInactiveState =
        log.states.stream().filter(run -> !run.status().isActive()).findFirst().orElseThrow();
    long acceptedAt = toMillis(firstInactiveState.createdAt());
    long elapsedMs = toMillis(firstInactiveState.updatedAt()) - acceptedAt;
    if (budget != null
        && wasFaultFree(log.getId(), acceptedAt, acceptedAt + elapsedMs)
        && !wasWaitingForWrite(log.getId(), acceptedAt + elapsedMs)) {
      coverage.increment(CoverageCounters.Case.WORKFLOW_BUDGET_TIMED);
      assertHolds(
          elapsedMs <= budget.toMillis() / 2 + MAX_COMMIT_LAG_MS,
          "%s took %d ms, limit is half of workflow_budget %d ms",
          log.getId(),
          elapsedMs,
          budget.toMillis());
    }
  }
}
