package dev.lull.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.execution.PublicId;
import dev.lull.view.Run;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Approves a run's draft, or a reviewer's edit of it. */
public final class ApproveRunCommand extends RunCommand<Run> {
  private final @Nullable String task;
  private final @Nullable JsonNode edited;
  private final @Nullable String by;
  private final @Nullable String tokenName;

  public ApproveRunCommand(
      PublicId id,
      @Nullable String task,
      @Nullable JsonNode edited,
      @Nullable String by,
      @Nullable String tokenName) {
    super(id);
    this.task = task;
    this.edited = edited;
    this.by = by;
    this.tokenName = tokenName;
  }

  @Override
  Supplier<Run> apply(SubjectStateMachine machine) {
    RunStateMachine run = machine.openRun(getRun(machine));
    run.approve(task, edited, by, tokenName);
    return run::toView;
  }
}
