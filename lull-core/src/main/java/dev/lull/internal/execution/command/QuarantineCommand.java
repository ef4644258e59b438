package dev.lull.internal.execution.command;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.storage.UndecodableRowException;
import javax.annotation.Nullable;

/**
 * Marks a key whose rows cannot be processed, and alerts once. It decodes none of those rows.
 * {@link RecheckQuarantineCommand} releases the key.
 */
public final class QuarantineCommand implements Command<Boolean> {
  private final RowId row;
  private final @Nullable String tableName;
  private final String description;
  private final boolean suspendsTimers;

  private QuarantineCommand(
      RowId row, @Nullable String tableName, String description, boolean suspendsTimers) {
    this.row = row;
    this.tableName = tableName;
    this.description = description;
    this.suspendsTimers = suspendsTimers;
  }

  /**
   * @param suspendsTimers whether the key's timers need the row, and would fail whenever they fire
   */
  public static QuarantineCommand forRow(UndecodableRowException failure, boolean suspendsTimers) {
    return new QuarantineCommand(
        failure.getRowId(),
        failure.getTableName(),
        String.valueOf(failure.getMessage()),
        suspendsTimers);
  }

  /** For a key whose rows decode but make the engine's own commands fail. */
  public static QuarantineCommand forFailedCommand(EntityKey key) {
    return new QuarantineCommand(
        RowId.of(key, RowId.SINGLETON_ROW),
        null,
        "a command on key " + key + " failed; the log has the error",
        true);
  }

  /** Names the key and the cause, without user text. */
  public String getDescription() {
    return description;
  }

  @Override
  public EntityKey getKey() {
    return row.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(QuarantineRecord.TABLE, RowQuery.byId(getKey(), RowId.SINGLETON_ROW));
  }

  /** Returns whether the key was not quarantined before. */
  @Override
  public Boolean execute(CommandContext context) {
    RecordAccessor records = context.getRecords();
    if (suspendsTimers) {
      for (TimerRecord timer : records.listFirstPage(TimerRecord.TABLE)) {
        records.put(
            TimerRecord.TABLE,
            timer.getId().getRowNumber(),
            timer.withDueAt(TimerRecord.SUSPENDED));
      }
    }
    if (records.get(QuarantineRecord.TABLE, RowId.SINGLETON_ROW) != null) {
      return false;
    }
    records.put(
        QuarantineRecord.TABLE,
        RowId.SINGLETON_ROW,
        QuarantineRecord.of(tableName, row.getRowNumber(), context.getTimeMs()));
    context.raiseAlert("Quarantined key", description);
    return true;
  }
}
