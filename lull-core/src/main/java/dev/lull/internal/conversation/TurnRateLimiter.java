package dev.lull.internal.conversation;

import dev.lull.Bot;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;

/**
 * A bot's {@code conversation_rate}: a token bucket, stored as the time at which it is full again.
 */
final class TurnRateLimiter {
  private final CommandContext context;
  private final ConversationState state;
  private final long intervalMs;
  private final long periodMs;

  TurnRateLimiter(CommandContext context, ConversationState state, Bot bot) {
    this.context = context;
    this.state = state;
    this.intervalMs = bot.turnInterval().toMillis();
    this.periodMs = bot.ratePeriod().toMillis();
  }

  /** The time before which no turn may open. */
  long getNextTurnTime() {
    return intervalMs == 0 ? 0 : state.rateResetAt + intervalMs - periodMs;
  }

  /** Counts a turn that is due, unless it must wait. */
  boolean tryAcquire() {
    long now = context.getTimeMs();
    state.rateResetAt = Math.min(state.rateResetAt, now + periodMs); // The period may have shrunk.
    if (now < getNextTurnTime()) {
      if (!state.isRateLimited) {
        context.raiseAlert(
            "Conversation rate exceeded in bot " + state.bot,
            "the turn after "
                + new PublicId(PublicId.Kind.EVENT, context.getKey(), state.lastEventId)
                + " is delayed");
      }
      state.isRateLimited = true;
      return false;
    }
    state.isRateLimited &= state.rateResetAt - now > periodMs / 2;
    state.rateResetAt = intervalMs == 0 ? 0 : Math.max(state.rateResetAt, now) + intervalMs;
    return true;
  }
}
