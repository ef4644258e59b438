package dev.lull.internal.execution.command;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.storage.UndecodableRowException;
import java.time.Duration;

/** Releases a quarantined key, with its timers, if its undecodable row was repaired or deleted. */
public final class RecheckQuarantineCommand implements Command<Done> {
  /** Only running the commands again shows whether a key with decodable rows still fails. */
  private static final long FAILED_COMMAND_RETRY_MS = Duration.ofMinutes(10).toMillis();

  private final EntityKey key;

  public RecheckQuarantineCommand(EntityKey key) {
    this.key = key;
  }

  @Override
  public EntityKey getKey() {
    return key;
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(QuarantineRecord.TABLE, RowQuery.byId(key, RowId.SINGLETON_ROW));
  }

  @Override
  public Done execute(CommandContext context) {
    RecordAccessor records = context.getRecords();
    QuarantineRecord quarantine = records.get(QuarantineRecord.TABLE, RowId.SINGLETON_ROW);
    if (quarantine != null && canRelease(quarantine, context)) {
      records.delete(QuarantineRecord.TABLE, RowId.SINGLETON_ROW);
      for (TimerRecord timer : records.listFirstPage(TimerRecord.TABLE)) {
        if (timer.getDueAt() == TimerRecord.SUSPENDED) {
          records.put(
              TimerRecord.TABLE,
              timer.getId().getRowNumber(),
              timer.withDueAt(context.getTimeMs()));
        }
      }
    }
    return Done.DONE;
  }

  private static boolean canRelease(QuarantineRecord quarantine, CommandContext context) {
    String tableName = quarantine.getTableName();
    if (tableName == null) {
      return context.getTimeMs() - quarantine.getQuarantinedAt() >= FAILED_COMMAND_RETRY_MS;
    }
    if (tableName.equals(TimerRecord.TABLE.getName())) {
      return context.getRecords().listFirstPage(TimerRecord.TABLE).stream()
          .allMatch(timer -> TimerQueueName.tryParse(timer.getQueue()).isPresent());
    }
    try {
      context
          .getStateMachines()
          .findTable(tableName)
          .ifPresent(table -> context.getRecords().get(table, quarantine.getRowNumber()));
      return true;
    } catch (UndecodableRowException e) {
      return false;
    }
  }
}
