package dev.lull.internal.run;

import dev.lull.LullException;
import dev.lull.internal.execution.PublicId;
import dev.lull.view.Run;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Ends an unfinished run without output, at an operator's request. */
public final class CancelRunCommand extends RunCommand<Run> {
  private final @Nullable Run.Priority priority;

  /**
   * @param priority the priority that the run must have, or null
   */
  public CancelRunCommand(PublicId id, @Nullable Run.Priority priority) {
    super(id);
    this.priority = priority;
  }

  @Override
  Supplier<Run> apply(SubjectStateMachine machine) {
    RunState run = getRun(machine);
    RunStateMachine runMachine = machine.openRun(run);
    if (priority != null && priority != run.priority) {
      throw LullException.conflict("run " + run.getLabel() + " has priority " + run.priority);
    }
    if (!run.status.isTerminal()) {
      machine.abortRun(runMachine, Run.Status.CANCELLED, "it was cancelled");
    } else if (run.status != Run.Status.CANCELLED) {
      throw LullException.conflict("run " + run.getLabel() + " has already ended as " + run.status);
    }
    return runMachine::toView;
  }
}
