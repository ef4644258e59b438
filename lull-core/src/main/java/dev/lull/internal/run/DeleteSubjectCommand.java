package dev.lull.internal.run;

import dev.lull.LullException;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.KeyEraser;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.storage.EntityKey;

/**
 * Removes all that is stored of a run's subject, and cancels its calls and sends in flight. It
 * decodes no document, so it also works for a quarantined subject or a removed step.
 */
public final class DeleteSubjectCommand implements Command<Done> {
  private final PublicId runId;

  public DeleteSubjectCommand(PublicId runId) {
    this.runId = runId;
  }

  @Override
  public EntityKey getKey() {
    return runId.getKey();
  }

  @Override
  public Done execute(CommandContext context) {
    if (!context.getRecords().exists(RunState.TABLE, runId.getNumber())) {
      throw LullException.notFound("run " + runId);
    }
    KeyEraser.erase(context);
    return Done.DONE;
  }
}
