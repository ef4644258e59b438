package dev.lull.internal.execution.command;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.TimerRecord;

/** Extends a lease, and returns whether it is still held. It reads only the lease's timer. */
public final class RenewLeaseCommand implements Command<Boolean> {
  private final RowId lease;

  public RenewLeaseCommand(RowId lease) {
    this.lease = lease;
  }

  @Override
  public EntityKey getKey() {
    return lease.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(TimerRecord.TABLE, RowQuery.byId(getKey(), lease.getRowNumber()));
  }

  @Override
  public Boolean execute(CommandContext context) {
    TimerRecord expiry = context.getRecords().get(TimerRecord.TABLE, lease.getRowNumber());
    if (expiry != null) {
      long expiresAt = context.getTimeMs() + context.getConfig().getLeaseMs();
      context
          .getRecords()
          .put(TimerRecord.TABLE, lease.getRowNumber(), expiry.withDueAt(expiresAt));
    }
    return expiry != null;
  }
}
