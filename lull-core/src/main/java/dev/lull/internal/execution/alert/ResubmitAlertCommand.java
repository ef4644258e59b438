package dev.lull.internal.execution.alert;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.PendingAlert;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;

/** Submits a pending alert again, because the node that raised it may have crashed. */
public final class ResubmitAlertCommand implements Command<Done> {
  private final RowId id;

  public ResubmitAlertCommand(RowId id) {
    this.id = id;
  }

  @Override
  public EntityKey getKey() {
    return id.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(PendingAlert.TABLE, RowQuery.byId(getKey(), id.getRowNumber()));
  }

  @Override
  public Done execute(CommandContext context) {
    PendingAlert alert = context.getRecords().get(PendingAlert.TABLE, id.getRowNumber());
    if (alert != null) {
      alert.submit(context, id.getRowNumber());
    }
    return Done.DONE;
  }
}
