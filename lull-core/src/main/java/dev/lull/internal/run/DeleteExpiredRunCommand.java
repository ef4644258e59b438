package dev.lull.internal.run;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.storage.RowId;
import java.util.function.Supplier;

/** Removes a run that ended longer ago than the retention. */
public final class DeleteExpiredRunCommand extends RunCommand<Done> {

  public DeleteExpiredRunCommand(RowId row) {
    super(new PublicId(PublicId.Kind.RUN, row.getKey(), row.getRowNumber()));
  }

  @Override
  Supplier<Done> apply(SubjectStateMachine machine) {
    CommandContext context = machine.getContext();
    Long retentionStart =
        machine.findRun(id.getNumber()).map(RunState::getRetentionStart).orElse(null);
    // Its id must not be reused while one of its writes is in flight.
    if (retentionStart != null
        && !machine.getToolJournal().hasActiveWrite()
        && retentionStart < context.getTimeMs() - context.getConfig().getRetentionMs()) {
      RunState run = getRun(machine);
      if (run.graph != null) {
        WorkflowRun workflow = new WorkflowRun(machine, run);
        workflow.cancelExecution("the run has expired"); // A discarded dead run still has progress.
        workflow.getTasks().deleteAll();
      }
      context.getRecords().delete(RunState.TABLE, id.getNumber());
    }
    return () -> Done.DONE;
  }
}
