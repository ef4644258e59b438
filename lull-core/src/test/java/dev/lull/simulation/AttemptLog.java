package dev.lull.simulation;

import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The stored states of one attempt of a turn or run, in commit order. */
final class AttemptLog {
  final String workId;
  final int attemptNumber;
  final List<Attempt> states = new ArrayList<>();

  AttemptLog(String workId, int attemptNumber) {
    this.workId = workId;
    this.attemptNumber = attemptNumber;
  }

  long getStartedAt() {
    return getLastState().at().toEpochMilli();
  }

  Attempt getLastState() {
    return states.get(states.size() - 1);
  }

  /** The first state that is not OPEN. Empty if the attempt was erased before it ended. */
  Optional<Attempt> findFirstEndState() {
    return states.stream().filter(state -> state.outcome() != Outcome.OPEN).findFirst();
  }

  long getEndedAt() {
    return getStartedAt() + findFirstEndState().orElseThrow().durationMs();
  }

  boolean wasInterrupted() {
    return getLastState().outcome() == Outcome.INTERRUPTED;
  }

  /** Whether this is the attempt of {@code call}, and was stored before the call started. */
  boolean matchesCall(RecordedCall call) {
    return attemptNumber == call.request.attempt()
        && workId.equals(call.request.id())
        && call.model.equals(getLastState().model())
        && getStartedAt() <= call.startedAt;
  }

  @Override
  public String toString() {
    return "attempt " + attemptNumber + " of " + workId;
  }
}
