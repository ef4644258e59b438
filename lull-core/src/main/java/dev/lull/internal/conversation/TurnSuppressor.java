package dev.lull.internal.conversation;

import dev.lull.Limits;
import dev.lull.internal.execution.CommandContext;
import dev.lull.view.Turn;
import java.util.ArrayList;
import java.util.List;

/** Ends messages without a model call, as a {@code SUPPRESSED} turn. They remain as history. */
final class TurnSuppressor {
  private final ConversationStateMachine machine;
  private final ConversationState state;
  private final CommandContext context;

  TurnSuppressor(ConversationStateMachine machine) {
    this.machine = machine;
    this.state = machine.getState();
    this.context = machine.getContext();
  }

  /**
   * Suppresses the oldest messages past the unanswered limits, except the open turn's and the
   * newest.
   */
  void enforceUnansweredLimits() {
    long coveredThrough = state.turn == null ? 0 : state.turn.lastCoveredEventId;
    List<PendingMessage> removed = new ArrayList<>();
    int index = 0;
    while (index < state.unanswered.size() - 1 && state.exceedsUnansweredLimits(0, 0)) {
      if (state.unanswered.get(index).eventId <= coveredThrough) {
        index++;
      } else {
        removed.add(state.unanswered.remove(index));
      }
    }
    if (!removed.isEmpty()) {
      recordTurn(
          removed,
          "Too many unanswered messages",
          "the limits are "
              + Limits.UNANSWERED_MESSAGES
              + " unanswered messages and "
              + Limits.UNANSWERED_CHARS
              + " characters");
    }
  }

  /** Suppresses all unanswered messages, which an automatic responder wrote. */
  void suppressLoop() {
    recordTurn(
        state.unanswered,
        "Autoresponder loop",
        "the last " + LoopDetector.MAX_REPEATS + " replies each got the same instant answer");
    state.clearUnanswered();
    state.debounceWindow = null;
  }

  private void recordTurn(List<PendingMessage> messages, String topic, String reason) {
    TurnState turn = new TurnState(context, messages, messages.get(0).eventId);
    machine.recordTurn(turn, turn.toRecord(Turn.Result.SUPPRESSED, reason, null), null);
    context.raiseAlert(
        topic + " in bot " + state.bot, reason + ", so " + turn.id + " called no model");
  }
}
