package dev.lull.simulation;

import dev.lull.Step;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.util.List;

/**
 * Checks that work gets a dead letter or a fallback output only after every configured model was
 * tried or was unavailable, even if the configuration changed meanwhile.
 */
final class FailoverChecker extends InvariantChecker {
  private final CircuitBreakerOracle breakerOracle;

  FailoverChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.FAILOVER, context, scenario);
    this.breakerOracle = new CircuitBreakerOracle(history);
  }

  @Override
  void check() {
    history.failures.forEach(this::checkFailure);
  }

  private void checkFailure(WorkFailure failure) {
    if (hasRenderFailure(failure)) {
      coverage.increment(CoverageCounters.Case.RENDER_FAILURE);
      assertHolds(
          !failure.isFallback,
          "%s has a fallback output, but its prompt failed to render",
          failure.workId);
    } else if (!failure.isBudgetExhausted
        && !failure.hasOutcome(Outcome.REFUSED)
        && !mayBePinned(failure.workId)) {
      List<String> models = NodeConfig.listModelNames(failure.flow);
      coverage.incrementIf(
          failure.attempts.stream().anyMatch(attempt -> !models.contains(attempt.model())),
          CoverageCounters.Case.FAILED_AFTER_MODEL_CHANGE);
      models.stream()
          .filter(model -> !failure.hasTried(model))
          .forEach(model -> checkSkippedModel(failure, model));
      if (failure.flow instanceof Step && failure.attempts.isEmpty()) {
        checkHold(failure, models);
      }
    }
  }

  /**
   * Only a prompt that does not render gives a permanent error without a call. A later call may be
   * that of a resubmitted run with the same id.
   */
  private boolean hasRenderFailure(WorkFailure failure) {
    return history.attempts.stream()
        .filter(
            attempt ->
                attempt.workId.equals(failure.workId)
                    && failure.attempts.contains(attempt.getLastState()))
        .anyMatch(
            attempt ->
                attempt.getLastState().outcome() == Outcome.PERMANENT
                    && history.calls.stream()
                        .filter(call -> call.startedAt <= failure.failedAt)
                        .noneMatch(attempt::matchesCall));
  }

  private void checkSkippedModel(WorkFailure failure, String model) {
    coverage.increment(CoverageCounters.Case.MODEL_SKIPPED_BY_BREAKER);
    assertHolds(
        breakerOracle.mayBeUnavailable(failure.flow, model, failure.failedAt),
        "%s failed without trying %s, whose circuit breaker cannot have been open",
        failure.workId,
        model);
  }

  /** Only a new run in an outage may get a fallback output before {@code hold_for} has elapsed. */
  private void checkHold(WorkFailure failure, List<String> models) {
    boolean wasQueued =
        history
            .findRuns(failure.workId)
            .flatMap(log -> log.states.stream())
            .filter(run -> run.status() == Run.Status.QUEUED)
            .map(run -> toMillis(run.updatedAt()))
            .anyMatch(time -> failure.startedAt <= time && time < failure.failedAt);
    boolean mayBeOutage =
        models.stream()
            .allMatch(model -> breakerOracle.mayBeOpen(failure.flow, model, failure.failedAt));
    // A model that was skipped under an earlier configuration is not waited for.
    if (history.configurations.size() == 1 && (!failure.isFallback || wasQueued || !mayBeOutage)) {
      long heldMs = failure.failedAt - failure.startedAt;
      coverage.increment(CoverageCounters.Case.HOLD_TIMED);
      assertHolds(
          heldMs >= scenario.step.holdFor().toMillis(),
          "%s failed with no attempt after %d ms, before hold_for %s",
          failure.workId,
          heldMs,
          scenario.step.holdFor());
    }
  }
}
