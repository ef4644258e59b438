package dev.lull.internal.runtime.batch;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QuarantineRecord;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.TimerRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * The loaded and changed rows of one key. Within a transaction, a read of any other row loads it.
 */
final class EntityRows implements RecordAccessor {
  private final EntityKey key;
  private final Map<Table<?>, TableRows<?>> byTable = new LinkedHashMap<>(8);
  private long sizeChars;

  /** Null between transactions, while the rows are cached. */
  private @Nullable BatchLoader loader;

  EntityRows(EntityKey key) {
    this.key = key;
  }

  EntityKey getKey() {
    return key;
  }

  void attach(BatchLoader transactionLoader) {
    loader = transactionLoader;
  }

  @SuppressWarnings("unchecked") // Each value is created here, for its table.
  <R> TableRows<R> getTableRows(Table<R> table) {
    return (TableRows<R>) byTable.computeIfAbsent(table, absent -> new TableRows<>(table, key));
  }

  private <R> TableRows<R> load(Table<R> table, RowQuery query) {
    TableRows<R> rows = getTableRows(table);
    if (!rows.isLoaded(query)) {
      requireNonNull(loader).loadOne(table, query);
    }
    return rows;
  }

  @Override
  public <R> @Nullable R get(Table<R> table, long rowNumber) {
    return load(table, RowQuery.byId(key, rowNumber)).get(rowNumber);
  }

  @Override
  public boolean exists(Table<?> table, long rowNumber) {
    return load(table, RowQuery.byId(key, rowNumber)).contains(rowNumber);
  }

  @Override
  public <R> @Nullable R findByName(Table<R> table, String name) {
    return load(table, RowQuery.byName(key, name)).findByName(name);
  }

  @Override
  public <R> List<R> listFirstPage(Table<R> table) {
    return load(table, RowQuery.firstPage(key)).listFirstPage();
  }

  @Override
  public <R> List<R> listRange(Table<R> table, long firstNumber, int count) {
    List<R> records = new ArrayList<>();
    for (long number = firstNumber; number < firstNumber + count; number++) {
      if (!getTableRows(table).contains(number)) {
        load(table, RowQuery.afterId(key, number - 1));
      }
      records.add(requireNonNull(get(table, number)));
    }
    return records;
  }

  @Override
  public <R> List<R> listLastNamed(Table<R> table, int count) {
    return load(table, RowQuery.lastNamed(key, count)).listLastNamed(count);
  }

  @Override
  public <R> void put(Table<R> table, long rowNumber, R record) {
    getTableRows(table).put(rowNumber, record);
  }

  @Override
  public void delete(Table<?> table, long rowNumber) {
    getTableRows(table).delete(rowNumber);
  }

  @Override
  public void deleteUnread(Table<?> table, long rowNumber) {
    getTableRows(table).addLoadedRow(new Row(RowId.of(key, rowNumber), new Object[0]));
    delete(table, rowNumber);
  }

  @Override
  public void clear(Table<?> table) {
    getTableRows(table).clear();
  }

  /** Undoes every change since the last flush. */
  void rollBack() {
    byTable.values().removeIf(rows -> !rows.rollBack());
  }

  /** Adds the changed rows to {@code changes}, and from then on treats them as stored. */
  void flushInto(Map<Table<?>, TableChanges> changes) {
    loader = null;
    sizeChars = 0;
    byTable.forEach(
        (table, rows) -> {
          rows.flushInto(changes.computeIfAbsent(table, absent -> new TableChanges()));
          sizeChars += rows.getSizeChars();
        });
  }

  /** The size of the rows at the last flush. */
  long getSizeChars() {
    return sizeChars;
  }

  boolean matchesStoredRows() {
    return byTable.values().stream().allMatch(TableRows::matchesStoredRows);
  }

  /**
   * A key with timers is needed again soon. A quarantined one may be repaired by hand, which the
   * cache would not detect.
   */
  boolean isCacheable() {
    return !getTableRows(TimerRecord.TABLE).isEmpty()
        && !byTable.containsKey(QuarantineRecord.TABLE);
  }
}
