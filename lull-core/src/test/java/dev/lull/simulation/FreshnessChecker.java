package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.Message;
import dev.lull.view.Attempt;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Outcome;
import dev.lull.view.Reply;
import dev.lull.view.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * P3: checks that no reply is released after a newer message, unless its turn is pinned or has
 * reached {@code max_discards}.
 */
final class FreshnessChecker extends InvariantChecker {
  /** A delivery stores at most this many send attempts. */
  private static final int MAX_STORED_SENDS = 20;

  FreshnessChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.FRESHNESS, context, scenario);
  }

  @Override
  void check() {
    history.conversations.forEach(this::checkConversation);
    history.sends.stream()
        .filter(send -> send.isAccepted && send.isReply())
        .forEach(this::checkDeliveredReply);
  }

  private void checkConversation(ConversationLog log) {
    List<Turn> consecutiveDiscards = new ArrayList<>();
    boolean mayBeRedriven = false;
    for (ConversationEvent event : log.events) {
      Turn turn = event.turn();
      if (turn == null) {
        continue;
      }
      List<ConversationEvent> eventsDuringTurn = new ArrayList<>(log.listEventsDuringTurn(event));
      // A message that was deleted before the turn opened does not make it stale.
      eventsDuringTurn.removeIf(
          candidate ->
              candidate.type() == ConversationEvent.Type.MESSAGE
                  && !candidate.at().isAfter(turn.startedAt())
                  && log.getDeletionTime(candidate.message().id()) <= toMillis(turn.startedAt()));
      consecutiveDiscards.removeIf(
          discarded -> log.wasPausedBetween(discarded.endedAt(), turn.startedAt()));
      checkFreshOrExempt(turn, eventsDuringTurn, consecutiveDiscards.size());
      checkNoSendAfterPause(turn, eventsDuringTurn);
      checkPinnedTurn(turn, eventsDuringTurn);
      // A redriven turn has no window, so its discard always counts.
      if (turn.outcome() == Turn.Result.DISCARDED && (mayBeRedriven || !endedInsideWindow(turn))) {
        consecutiveDiscards.add(turn);
      } else if (isAnswered(turn)) {
        consecutiveDiscards.clear();
      }
      mayBeRedriven = turn.outcome() == Turn.Result.DEAD;
    }
  }

  private void checkFreshOrExempt(
      Turn turn, List<ConversationEvent> eventsDuringTurn, int discardCount) {
    coverage.incrementIf(
        turn.outcome() == Turn.Result.DISCARDED && !turn.sends().isEmpty(),
        CoverageCounters.Case.REPLY_CANCELLED);
    long releasedAt = getLastCancellableTime(turn);
    if (wasStale(turn, eventsDuringTurn, releasedAt)) {
      boolean isPinned = mayBePinned(turn.id());
      assertHolds(
          isPinned || discardCount >= scenario.bot.maxDiscards(),
          "%s was released at %s, after a newer message or an edit",
          turn.id(),
          Trace.formatTime(releasedAt));
      coverage.increment(
          isPinned
              ? CoverageCounters.Case.STALE_BUT_PINNED
              : CoverageCounters.Case.STALE_AT_DISCARD_LIMIT);
    }
  }

  /**
   * The start of the last send before which nothing can have been delivered, or 0 if nothing was
   * released.
   */
  private static long getLastCancellableTime(Turn turn) {
    List<Attempt> sends = turn.sends();
    if (sends.isEmpty()) {
      return isAnswered(turn) ? toMillis(turn.endedAt()) : 0;
    }
    int lastIndex = 0;
    while (sends.size() < MAX_STORED_SENDS
        && lastIndex + 1 < sends.size()
        && sends.get(lastIndex).outcome() == Outcome.NOT_DELIVERED) {
      lastIndex++;
    }
    return toMillis(sends.get(lastIndex).at());
  }

  private static boolean wasStale(Turn turn, List<ConversationEvent> eventsDuringTurn, long time) {
    return eventsDuringTurn.stream()
        .anyMatch(event -> toMillis(event.at()) < time && makesTurnStale(event, turn));
  }

  static boolean makesTurnStale(ConversationEvent event, Turn turn) {
    boolean changesCoveredMessage =
        (event.type() == ConversationEvent.Type.EDITED
                || event.type() == ConversationEvent.Type.DELETED)
            && turn.covers().contains(event.ref());
    return event.type() == ConversationEvent.Type.MESSAGE
        || (changesCoveredMessage && event.at().isAfter(turn.startedAt()));
  }

  private void checkNoSendAfterPause(Turn turn, List<ConversationEvent> eventsDuringTurn) {
    for (ConversationEvent event : eventsDuringTurn) {
      boolean hasLaterSend = turn.sends().stream().anyMatch(send -> send.at().isAfter(event.at()));
      assertHolds(
          event.type() != ConversationEvent.Type.PAUSED || !hasLaterSend,
          "%s started a send after the conversation was paused",
          turn.id());
    }
  }

  private void checkPinnedTurn(Turn turn, List<ConversationEvent> eventsDuringTurn) {
    List<Request> pins = history.findRequests(Request.Action.PIN, turn.id()).collect(toList());
    for (Request pin : pins) {
      if (pin.isAcknowledged()) {
        long firstRequestedAt = pins.get(0).sentAt;
        assertHolds(
            !wasStale(turn, eventsDuringTurn, firstRequestedAt),
            "%s was pinned when it was stale",
            turn.id());
        assertHolds(
            turn.outcome() != Turn.Result.DISCARDED,
            "%s was pinned, and then discarded",
            turn.id());
        assertHolds(
            turn.attempts().size() == Integer.parseInt(pin.detail),
            "%s was pinned, and then retried",
            turn.id());
      }
    }
  }

  /**
   * A delivered reply belongs to a released turn, whose prompt had exactly the covered messages.
   */
  private void checkDeliveredReply(RecordedSend send) {
    Reply reply = send.outgoing.reply();
    if (reply.source().equals(Reply.STAFF)) {
      return;
    }
    Turn turn = history.turns.get(reply.id().replace("reply_", "turn_"));
    assertHolds(
        turn != null && turn.outcome() != Turn.Result.DISCARDED,
        "%s was delivered, but its turn was never released",
        send);
    history
        .findCallByAnswer(reply.text())
        .ifPresent(
            call -> {
              List<String> promptMessageIds =
                  call.request.unanswered().stream().map(Message::id).collect(toList());
              List<String> expectedMessageIds = new ArrayList<>(reply.covers());
              expectedMessageIds.removeAll(Objects.requireNonNullElse(turn.omitted(), List.of()));
              // A turn that may no longer be discarded continues without its deleted messages.
              expectedMessageIds.removeIf(
                  id ->
                      !promptMessageIds.contains(id)
                          && history.conversations.stream()
                              .anyMatch(log -> log.getDeletionTime(id) <= send.sentAt));
              assertHolds(
                  promptMessageIds.equals(expectedMessageIds),
                  "%s covers %s, but its prompt had %s",
                  send,
                  reply.covers(),
                  promptMessageIds);
            });
  }
}
