package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.Flow;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.Turn;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/**
 * A turn or run that ended without a model's answer: as a dead letter or with a fallback output.
 */
final class WorkFailure {
  final String workId;

  /** The bot or step, as the node that committed the failure had it configured. */
  final Flow<?> flow;

  /** When the work began, or was last redriven. */
  final long startedAt;

  final long failedAt;

  /** The attempts since {@link #startedAt}. */
  final List<Attempt> attempts;

  final boolean isFallback;
  final boolean isBudgetExhausted;

  private WorkFailure(
      String workId,
      Flow<?> flow,
      Instant startedAt,
      long failedAt,
      List<Attempt> attempts,
      @Nullable String source,
      String reason) {
    this.workId = workId;
    this.flow = flow;
    this.startedAt = startedAt.toEpochMilli();
    this.failedAt = failedAt;
    this.attempts =
        attempts.stream().filter(attempt -> !attempt.at().isBefore(startedAt)).collect(toList());
    this.isFallback = Run.FALLBACK.equals(source);
    this.isBudgetExhausted = reason.startsWith("the time budget is spent");
  }

  static boolean hasFailed(Turn turn) {
    return turn.outcome() == Turn.Result.DEAD || Run.FALLBACK.equals(turn.source());
  }

  static boolean hasFailed(Run run) {
    return run.status() == Run.Status.DEAD || Run.FALLBACK.equals(run.source());
  }

  static WorkFailure of(Turn turn, Flow<?> bot, long now) {
    return new WorkFailure(
        turn.id(), bot, turn.startedAt(), now, turn.attempts(), turn.source(), turn.reason());
  }

  static WorkFailure of(Run run, Flow<?> step, long now) {
    return new WorkFailure(
        run.id(), step, RunLog.getRoundStart(run), now, run.attempts(), run.source(), run.reason());
  }

  boolean hasOutcome(Outcome outcome) {
    return attempts.stream().anyMatch(attempt -> attempt.outcome() == outcome);
  }

  boolean hasTried(String model) {
    return attempts.stream().anyMatch(attempt -> model.equals(attempt.model()));
  }
}
