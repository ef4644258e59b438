package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Decides from the history whether any node's circuit breaker can have been open for a model. */
final class CircuitBreakerOracle {
  private static final int FAILURES_TO_OPEN = 5;

  /** For a model without a timeout: approximately the smallest per-model budget of any seed. */
  private static final Duration MIN_DEFAULT_TIMEOUT = Duration.ofSeconds(1);

  /**
   * Includes OPEN, CANCELLED and INTERRUPTED, because a circuit breaker can count a failure whose
   * result is never stored.
   */
  private static final Set<Outcome> POSSIBLE_FAILURES =
      EnumSet.of(
          Outcome.TRANSIENT,
          Outcome.TIMEOUT,
          Outcome.ACCOUNT,
          Outcome.OPEN,
          Outcome.CANCELLED,
          Outcome.INTERRUPTED);

  private final History history;

  CircuitBreakerOracle(History history) {
    this.history = history;
  }

  boolean mayBeUnavailable(Flow<?> flow, String model, long time) {
    return mayBeOpen(flow, model, time) || mayBeThrottled(model, time);
  }

  private boolean mayBeThrottled(String model, long time) {
    return canOpenBreaker(
        findThrottledCalls(model)
            .filter(call -> call.startedAt <= time)
            .map(call -> call.request.id()));
  }

  /**
   * A flow skips a model that has a backup after any flow's failures, and its last model only after
   * its own failures.
   */
  boolean mayBeOpen(Flow<?> flow, String model, long time) {
    List<String> models = NodeConfig.listModelNames(flow);
    // Under another configuration, the last model may have had a backup.
    boolean countsOtherFlows =
        models.indexOf(model) < models.size() - 1 || history.configurations.size() > 1;
    String ownIdPrefix = flow instanceof Bot ? "turn_" : "run_";
    return canOpenBreaker(
        history.attempts.stream()
            .filter(
                attempt ->
                    attempt.getStartedAt() <= time && model.equals(attempt.getLastState().model()))
            .filter(attempt -> countsOtherFlows || attempt.workId.startsWith(ownIdPrefix))
            .filter(this::mayBeOutageFailure)
            .map(attempt -> attempt.workId));
  }

  private boolean mayBeOutageFailure(AttemptLog attempt) {
    Outcome outcome = attempt.findFirstEndState().map(Attempt::outcome).orElse(Outcome.OPEN);
    boolean isThrottled =
        outcome == Outcome.TRANSIENT
            && findThrottledCalls(attempt.getLastState().model()).anyMatch(attempt::matchesCall);
    return outcome == Outcome.OK
        ? mayHaveTimedOut(attempt.getLastState())
        : POSSIBLE_FAILURES.contains(outcome) && !isThrottled;
  }

  /** A timeout is not stored if the late answer is committed in the same batch. */
  private boolean mayHaveTimedOut(Attempt attempt) {
    return history.configurations.stream()
        .flatMap(configuration -> configuration.engineConfig.getModels().stream())
        .filter(model -> model.name().equals(attempt.model()))
        .anyMatch(
            model ->
                attempt.durationMs()
                    >= Objects.requireNonNullElse(model.timeout(), MIN_DEFAULT_TIMEOUT).toMillis());
  }

  private Stream<RecordedCall> findThrottledCalls(String model) {
    return history.calls.stream()
        .filter(
            call -> call.behavior == FakeProvider.Behavior.THROTTLED && call.model.equals(model));
  }

  /** The failures of a single conversation or subject never open a circuit breaker. */
  private static boolean canOpenBreaker(Stream<String> failedWorkIds) {
    List<String> keys = failedWorkIds.map(History::getKey).collect(toList());
    return keys.size() >= FAILURES_TO_OPEN && new HashSet<>(keys).size() > 1;
  }
}
