package dev.lull.internal.conversation;

import dev.lull.LullException;
import dev.lull.internal.execution.PublicId;
import java.time.Duration;

/**
 * Grants a bot permission for an external action. Only the attempt in flight of a turn that is not
 * stale gets it, after the debounce window has closed. The result is zero if the turn is pinned, or
 * else the delay before the caller should retry.
 */
public final class PinTurnCommand extends ConversationCommand<Duration> {
  private final PublicId turnId;
  private final int attempt;

  public PinTurnCommand(PublicId turnId, int attempt) {
    super(turnId.getKey());
    this.turnId = turnId;
    this.attempt = attempt;
  }

  @Override
  Duration apply(ConversationStateMachine machine) {
    TurnState turn = machine.getState().turn;
    if (turn == null || !turn.id.equals(turnId)) {
      throw LullException.conflict(
          "turn " + turnId + " has ended: it was discarded, paused or answered");
    }
    if (!turn.execution.getCall().isRunningAttempt(attempt)) {
      throw LullException.conflict("attempt " + attempt + " is not in flight");
    }
    if (!turn.execution.getCall().isAttemptPinned() && turn.version != machine.getState().version) {
      throw LullException.conflict("the turn is stale: a newer message has arrived");
    }
    long pinnedDeadLetterNumber = machine.getState().pinnedDeadLetterNumber;
    if (pinnedDeadLetterNumber != 0) {
      throw LullException.conflict(
          "an earlier pinned turn failed and may have acted; close its dead letter "
              + new PublicId(PublicId.Kind.LETTER, getKey(), pinnedDeadLetterNumber)
              + " first");
    }
    long remainingWindowMs = turn.releaseNotBefore - machine.getContext().getTimeMs();
    if (remainingWindowMs > 0 && !turn.execution.getCall().isAttemptPinned()) {
      return Duration.ofMillis(remainingWindowMs);
    }
    turn.execution.getCall().pin();
    return Duration.ZERO;
  }
}
