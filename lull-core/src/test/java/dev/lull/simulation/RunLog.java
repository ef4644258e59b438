package dev.lull.simulation;

import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The stored states of one run, from its acceptance to its removal. */
final class RunLog {
  final List<Run> states = new ArrayList<>();

  Run getFirstState() {
    return states.get(0);
  }

  Run getLastState() {
    return states.get(states.size() - 1);
  }

  String getId() {
    return getFirstState().id();
  }

  int countRedrives() {
    return countRedrives(getLastState());
  }

  static int countRedrives(Run run) {
    return (int)
        run.events().stream().filter(event -> event.type() == RunEvent.Type.REDRIVEN).count();
  }

  /** When the run was accepted, or last redriven. */
  static Instant getRoundStart(Run run) {
    return run.events().stream()
        .filter(event -> event.type() == RunEvent.Type.REDRIVEN)
        .map(RunEvent::at)
        .reduce(run.createdAt(), (earlier, later) -> later);
  }
}
