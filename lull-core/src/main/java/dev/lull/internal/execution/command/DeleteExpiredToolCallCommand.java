package dev.lull.internal.execution.command;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.tool.ToolCallRecord;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;

/** Removes a tool call that settled longer ago than the retention. */
public final class DeleteExpiredToolCallCommand extends StateMachineCommand<Done> {
  private final long number;

  public DeleteExpiredToolCallCommand(RowId row) {
    super(row.getKey());
    this.number = row.getRowNumber();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    super.declareReads(prefetcher);
    prefetcher.request(ToolCallRecord.TABLE, RowQuery.byId(getKey(), number));
  }

  @Override
  Done apply(StateMachine machine, CommandContext context) {
    machine.getToolJournal().deleteIfExpired(number);
    return Done.DONE;
  }
}
