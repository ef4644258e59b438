package dev.lull.internal.conversation;

import dev.lull.Bot;
import dev.lull.internal.execution.TimerSet;
import java.util.Objects;

/** Decides when a conversation's next turn opens. */
final class TurnOpener {
  /** A reload may raise the rate that delays a turn. */
  private static final long RATE_RECHECK_MS = 60_000;

  private final ConversationStateMachine conversation;
  private final ConversationState state;
  private final TurnRateLimiter rateLimiter;
  private final long now;

  TurnOpener(ConversationStateMachine conversation) {
    this.conversation = conversation;
    this.state = conversation.getState();
    this.rateLimiter =
        new TurnRateLimiter(conversation.getContext(), state, conversation.getConfig().getBot());
    this.now = conversation.getContext().getTimeMs();
  }

  /** Opens the turns that are due. A turn can end at once, and leave another due. */
  void advance() {
    while (isTurnNeeded() && now >= getDueTime() && rateLimiter.tryAcquire()) {
      conversation.releaseDeadLetter();
      TurnStateMachine.open(
          conversation,
          Objects.requireNonNullElseGet(state.debounceWindow, () -> DebounceWindow.open(now)));
    }
  }

  void declareTimers(TimerSet timers) {
    if (isTurnNeeded()) {
      timers.scheduleAt(
          now < getDueTime()
              ? getDueTime()
              : Math.min(rateLimiter.getNextTurnTime(), now + RATE_RECHECK_MS));
    }
  }

  /** A write finishes before the next turn opens, so that the turn sees its result. */
  private boolean isTurnNeeded() {
    return state.turn == null
        && (state.debounceWindow != null || state.noticeEventId != 0)
        && !conversation.getToolJournal().hasActiveWrite();
  }

  private long getDueTime() {
    DebounceWindow window = state.debounceWindow;
    if (window == null) {
      return 0;
    }
    for (TranscriptionState transcription : state.transcriptions) {
      if (state.isUnanswered(transcription.eventId)) {
        return Math.max(window.closesAt, rateLimiter.getNextTurnTime())
            + Bot.TRANSCRIPTION_BUDGET.toMillis();
      }
    }
    return window.headStart ? 0 : window.closesAt;
  }
}
