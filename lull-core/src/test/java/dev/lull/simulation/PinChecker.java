package dev.lull.simulation;

import dev.lull.view.ConversationEvent;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import dev.lull.view.Turn;

/**
 * Checks that a pin waits for the debounce window, and that only an operator closes a pinned turn's
 * dead letter.
 */
final class PinChecker extends InvariantChecker {
  PinChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.PINS, context, scenario);
  }

  @Override
  void check() {
    for (ConversationLog log : history.conversations) {
      for (Turn turn : log.listTurns()) {
        history
            .findRequests(Request.Action.PIN, turn.id())
            .filter(Request::isAcknowledged)
            .forEach(pin -> checkPinnedTurn(log, turn, pin));
      }
    }
    history.deadLetters.values().stream().filter(DeadLetter::pinned).forEach(this::checkDeadLetter);
  }

  private void checkPinnedTurn(ConversationLog log, Turn turn, Request pin) {
    // A redrive starts a turn with no window, and so with no message at the start of its wait.
    boolean hasWindow =
        log.findEvents(ConversationEvent.Type.MESSAGE)
            .anyMatch(event -> event.at().equals(turn.waitingSince()));
    long remainingMs = toMillis(turn.waitingSince().plus(scenario.bot.window())) - pin.respondedAt;
    assertHolds(
        !hasWindow || remainingMs <= 0,
        "%s was pinned %d ms before its window closed",
        turn.id(),
        remainingMs);
    assertHolds(
        !Run.FALLBACK.equals(turn.source()), "%s was pinned, and has a fallback reply", turn.id());
    if (turn.outcome() == Turn.Result.DEAD) {
      coverage.increment(CoverageCounters.Case.PINNED_FAILURE);
      assertHolds(
          history.deadLetters.values().stream()
              .anyMatch(deadLetter -> deadLetter.pinned() && deadLetter.ref().equals(turn.id())),
          "%s failed after its pin, and has no pinned dead letter",
          turn.id());
    }
  }

  private void checkDeadLetter(DeadLetter deadLetter) {
    assertHolds(
        deadLetter.status() != DeadLetter.Status.SUPERSEDED,
        "pinned %s was closed without an operator's request",
        deadLetter.id());
    assertHolds(
        history
            .findRequests(Request.Action.BULK_REDRIVE, deadLetter.ref())
            .noneMatch(Request::isAcknowledged),
        "pinned %s was redriven in bulk",
        deadLetter.id());
    String key = History.getKey(deadLetter.id());
    long openedAt = toMillis(deadLetter.at());
    long closedAt = history.deadLetterCloseTimes.getOrDefault(deadLetter.id(), Long.MAX_VALUE);
    history.requests.stream()
        .filter(
            request ->
                request.action == Request.Action.PIN && History.getKey(request.target).equals(key))
        .filter(
            pin ->
                openedAt < pin.sentAt
                    && pin.respondedAt < closedAt
                    && !history.wasErased(key, openedAt, pin.respondedAt))
        .forEach(
            pin -> {
              coverage.increment(CoverageCounters.Case.PIN_BLOCKED);
              assertHolds(
                  !pin.isAcknowledged(),
                  "%s was pinned while %s was open",
                  pin.target,
                  deadLetter.id());
            });
  }
}
