package dev.lull.internal.run;

import dev.lull.internal.execution.PublicId;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Ends a run without output, at a reviewer's request. */
public final class RejectRunCommand extends RunCommand<Run> {
  private final @Nullable String task;
  private final @Nullable String reason;
  private final @Nullable String by;
  private final @Nullable String tokenName;

  public RejectRunCommand(
      PublicId id,
      @Nullable String task,
      @Nullable String reason,
      @Nullable String by,
      @Nullable String tokenName) {
    super(id);
    this.task = task;
    this.reason = reason;
    this.by = by;
    this.tokenName = tokenName;
  }

  @Override
  Supplier<Run> apply(SubjectStateMachine machine) {
    RunState run = getRun(machine);
    RunStateMachine runMachine = machine.openRun(run);
    // No node may be left that can finish an active run of a removed step.
    boolean isOrphaned = run.isExecuting() && machine.findConfig() == null;
    String explanation =
        reason != null ? reason : "a reviewer rejected the " + (isOrphaned ? "run" : "draft");
    if (isOrphaned || runMachine.rejectDraft(task, explanation, by != null ? by : tokenName)) {
      run.recordReview(RunEvent.Type.REJECTED, machine.getContext().getTimeMs(), by, tokenName);
      machine.abortRun(runMachine, Run.Status.REJECTED, explanation);
    } else if (run.status != Run.Status.REJECTED) {
      throw run.newReviewConflict("not awaiting review");
    }
    return runMachine::toView;
  }
}
