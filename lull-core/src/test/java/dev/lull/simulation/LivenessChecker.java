package dev.lull.simulation;

import dev.lull.view.ConversationEvent;
import dev.lull.view.Turn;
import java.util.HashMap;
import java.util.Map;

/**
 * P4: checks {@code max_wait} and {@code max_discards}, so that continuous input cannot starve a
 * bot.
 */
final class LivenessChecker extends InvariantChecker {
  LivenessChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.LIVENESS, context, scenario);
  }

  @Override
  void check() {
    history.conversations.forEach(this::checkDiscardLimit);
    history.conversations.forEach(this::checkMaxWait);
  }

  private void checkDiscardLimit(ConversationLog log) {
    int consecutiveCount = 0;
    for (ConversationEvent event : log.events) {
      Turn turn = event.turn();
      if (turn == null) {
        consecutiveCount = event.type() == ConversationEvent.Type.PAUSED ? 0 : consecutiveCount;
      } else if (turn.outcome() != Turn.Result.DISCARDED || wereAllMessagesDeleted(log, turn)) {
        consecutiveCount = 0;
      } else if (endedInsideWindow(turn)) {
        coverage.increment(CoverageCounters.Case.HEAD_START_CANCELLED);
      } else {
        consecutiveCount++;
        assertHolds(
            consecutiveCount <= scenario.bot.maxDiscards(),
            "%s is consecutive discard %d, max_discards is %d",
            turn.id(),
            consecutiveCount,
            scenario.bot.maxDiscards());
      }
    }
  }

  /**
   * A message's first turn starts within {@code max_wait}, or as soon as the previous turn and any
   * write have ended.
   */
  private void checkMaxWait(ConversationLog log) {
    long maxWaitMs = Math.max(scenario.bot.maxWait().toMillis(), scenario.bot.window().toMillis());
    Map<String, Long> receivedAtByMessageId = new HashMap<>();
    long previousTurnEndedAt = 0;
    for (ConversationEvent event : log.events) {
      Turn turn = event.turn();
      if (event.type() == ConversationEvent.Type.MESSAGE) {
        receivedAtByMessageId.put(event.message().id(), toMillis(event.at()));
      } else if (turn != null) {
        for (String messageId : turn.covers()) {
          Long receivedAt = receivedAtByMessageId.remove(messageId);
          if (receivedAt != null) {
            checkTurnStart(turn, receivedAt, Math.max(receivedAt + maxWaitMs, previousTurnEndedAt));
          }
        }
        previousTurnEndedAt = toMillis(turn.endedAt());
      }
    }
  }

  private void checkTurnStart(Turn turn, long receivedAt, long dueAt) {
    long startedAt = toMillis(turn.startedAt());
    if (wasFaultFree(turn.id(), receivedAt, startedAt)
        && !wasWaitingForWrite(turn.id(), startedAt)) {
      coverage.increment(CoverageCounters.Case.WAIT_TIMED);
      assertHolds(
          startedAt <= dueAt + MAX_COMMIT_LAG_MS,
          "%s started %d ms after max_wait expired",
          turn.id(),
          startedAt - dueAt);
    }
  }

  private static boolean wereAllMessagesDeleted(ConversationLog log, Turn turn) {
    return turn.covers().stream()
        .allMatch(id -> log.getDeletionTime(id) <= toMillis(turn.endedAt()));
  }
}
