package dev.lull.internal.execution.command;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import java.util.function.BiPredicate;

/** Deletes a row that no state machine refers to, if it still exists and matches a condition. */
public final class DeleteRowCommand<R> implements Command<Done> {
  private final Table<R> table;
  private final RowId id;
  private final BiPredicate<R, Long> condition;

  /** Deletes the row unconditionally. */
  public DeleteRowCommand(Table<R> table, RowId id) {
    this(table, id, (record, now) -> true);
  }

  /**
   * @param condition receives the record and the current time
   */
  public DeleteRowCommand(Table<R> table, RowId id, BiPredicate<R, Long> condition) {
    this.table = table;
    this.id = id;
    this.condition = condition;
  }

  @Override
  public EntityKey getKey() {
    return id.getKey();
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.request(table, RowQuery.byId(getKey(), id.getRowNumber()));
  }

  @Override
  public Done execute(CommandContext context) {
    R record = context.getRecords().get(table, id.getRowNumber());
    if (record != null && condition.test(record, context.getTimeMs())) {
      context.getRecords().delete(table, id.getRowNumber());
    }
    return Done.DONE;
  }
}
