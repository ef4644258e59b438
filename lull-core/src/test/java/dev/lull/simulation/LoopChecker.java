package dev.lull.simulation;

import dev.lull.view.Turn;

/** Checks that Lull stops replying to an autoresponder, and never to a human user. */
final class LoopChecker extends InvariantChecker {
  private static final int MAX_REPLIES = 20;
  private static final long MAX_INSTANT_DELAY_MS = 2000;

  LoopChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.ISOLATION, context, scenario);
  }

  @Override
  void check() {
    history.conversations.forEach(this::checkConversation);
  }

  private void checkConversation(ConversationLog log) {
    int instantCount = 0;
    long repliedAt = 0;
    for (Turn turn : log.listTurns()) {
      boolean isAutomatic =
          turn.covers().stream().anyMatch(id -> id.startsWith(Autoresponder.CONVERSATION));
      assertHolds(
          isAutomatic || turn.outcome() != Turn.Result.SUPPRESSED,
          "%s suppressed a human user's messages",
          turn.id());
      if (isAutomatic && isReleased(turn)) {
        long delayMs =
            toMillis(history.findMessageEvents(turn.covers().get(0)).findFirst().orElseThrow().at())
                - repliedAt;
        boolean isInstant =
            turn.outcome() == Turn.Result.REPLIED
                && turn.covers().size() == 1
                && delayMs <= MAX_INSTANT_DELAY_MS;
        instantCount = isInstant ? instantCount + 1 : 0;
        repliedAt = toMillis(turn.endedAt());
        assertHolds(
            instantCount <= MAX_REPLIES,
            "%s is reply %d to an autoresponder, limit %d",
            turn.id(),
            instantCount,
            MAX_REPLIES);
      }
    }
  }
}
