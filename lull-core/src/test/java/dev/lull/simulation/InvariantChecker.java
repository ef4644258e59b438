package dev.lull.simulation;

import dev.lull.view.Turn;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * Checks one invariant against the history of a finished simulation. Shares no code with the
 * engine's state machines.
 */
abstract class InvariantChecker {
  /** The maximum time until a node reads a change that another node has committed. */
  static final long MAX_POLL_DELAY_MS = 1000;

  /** The maximum delay between a timer's due time and its commit. */
  static final long MAX_COMMIT_LAG_MS = 50;

  /** The maximum delay between an attempt's commit and its request, without faults. */
  static final long MAX_DISPATCH_DELAY_MS = 10;

  final History history;
  final Scenario scenario;
  final CoverageCounters coverage;
  private final Invariant invariant;

  InvariantChecker(Invariant invariant, SimulationContext context, Scenario scenario) {
    this.invariant = invariant;
    this.history = context.history;
    this.coverage = context.coverage;
    this.scenario = scenario;
  }

  abstract void check();

  final void assertHolds(boolean condition, String messageFormat, Object... details) {
    invariant.assertHolds(condition, messageFormat, details);
  }

  /**
   * The faults that can have delayed work between {@code from} and {@code to}, directly or through
   * an unexpired lease.
   */
  final Stream<FaultInterval> findFaultIntervals(long from, long to) {
    long recoveryMs = scenario.engineConfig.getLeaseMs() + MAX_POLL_DELAY_MS;
    return history.faultIntervals.stream()
        .filter(interval -> interval.startedAt <= to && from <= interval.endsAt + recoveryMs);
  }

  /**
   * Whether no fault can have delayed {@code workId}. A corrupt row of another key does not count
   * as a fault.
   */
  final boolean wasFaultFree(String workId, long from, long to) {
    return findFaultIntervals(from, to).findAny().isEmpty() && !wasCorrupted(workId, to);
  }

  /** Whether a row of the work's key had been undecodable by {@code time}. */
  final boolean wasCorrupted(String workId, long time) {
    return history.corruptionTimes.getOrDefault(History.getKey(workId), Long.MAX_VALUE) <= time;
  }

  /** Whether Lull may have granted a pin on the turn, even if the client received no response. */
  final boolean mayBePinned(String turnId) {
    return history.findRequests(Request.Action.PIN, turnId).anyMatch(Request::mayHaveCommitted);
  }

  /**
   * Whether {@code workId} can have been waiting for a write of its conversation or subject until
   * {@code time}.
   */
  final boolean wasWaitingForWrite(String workId, long time) {
    return history.toolCalls.stream()
        .filter(
            call -> call.isWrite() && History.getKey(call.getId()).equals(History.getKey(workId)))
        .anyMatch(call -> call.wasActiveUntil(time));
  }

  /** Whether a head start may have been cancelled, which does not count as a discard. */
  final boolean endedInsideWindow(Turn turn) {
    return scenario.bot.headStart()
        && turn.endedAt().isBefore(turn.waitingSince().plus(scenario.bot.window()));
  }

  static boolean isAnswered(Turn turn) {
    return isReleased(turn) || turn.outcome() == Turn.Result.SILENT;
  }

  static boolean isReleased(Turn turn) {
    return turn.outcome() == Turn.Result.REPLIED || turn.outcome() == Turn.Result.UNDELIVERED;
  }

  static String getReplyId(Turn turn) {
    return turn.id().replace("turn_", "reply_");
  }

  static long toMillis(Instant time) {
    return time.toEpochMilli();
  }
}
