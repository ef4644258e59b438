package dev.lull.simulation;

import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** One table's rows at one moment. Immutable, which makes a commit atomic and a rollback free. */
final class TableSnapshot {
  static final TableSnapshot EMPTY = new TableSnapshot(new TreeMap<>());

  private final NavigableMap<RowId, Row> rows;

  private TableSnapshot(NavigableMap<RowId, Row> rows) {
    this.rows = rows;
  }

  Collection<Row> listRows() {
    return rows.values();
  }

  Row getRow(RowId id) {
    return rows.get(id);
  }

  private NavigableMap<RowId, Row> selectByKey(
      EntityKey key, long firstRowNumber, long lastRowNumber) {
    return rows.subMap(RowId.of(key, firstRowNumber), true, RowId.of(key, lastRowNumber), true);
  }

  private NavigableMap<RowId, Row> selectByKey(EntityKey key) {
    return selectByKey(key, 0, Long.MAX_VALUE);
  }

  Stream<Row> executeQuery(Table<?> table, RowQuery query) {
    EntityKey key = query.getKey();
    if (query.getType() == RowQuery.Type.BY_NAME) {
      return selectByKey(key).values().stream()
          .filter(row -> query.getArgument().equals(getRowName(table, row)));
    }
    long argument = (Long) query.getArgument();
    switch (query.getType()) {
      case BY_ID:
        return Stream.ofNullable(rows.get(RowId.of(key, argument)));
      case AFTER_ID:
        return selectByKey(key, argument + 1, Long.MAX_VALUE).values().stream()
            .limit(RowQuery.PAGE_SIZE);

      case LAST_NAMED:
        return streamNewestFirst(key).filter(row -> getRowName(table, row) != null).limit(argument);
      default:
        throw new UnsupportedOperationException(query.getType().name());
    }
  }

  private Stream<Row> streamNewestFirst(EntityKey key) {
    return selectByKey(key).descendingMap().values().stream();
  }

  private static @Nullable Object getRowName(Table<?> table, Row row) {
    return row.getValue(table.getColumnIndex(RowQuery.NAME_COLUMN));
  }

  /**
   * Returns the snapshot after {@code changes}. Throws if the real table would reject them or lose
   * a write.
   */
  TableSnapshot applyChanges(Table<?> table, TableChanges changes) {
    TableSnapshot next = new TableSnapshot(new TreeMap<>(rows));
    changes.getClearedKeys().forEach(key -> next.selectByKey(key).clear());
    changes.getDeletedIds().forEach(next.rows::remove);
    for (Row row : changes.getUpdatedRows()) {
      rejectIf(
          next.rows.put(row.getId(), row) == null,
          table,
          "an update of missing row " + row.getId());
    }
    for (Row row : changes.getInsertedRows()) {
      rejectIf(
          table == EventRecord.TABLE && next.hasDuplicateName(row),
          table,
          "a duplicate name in row " + row.getId());
      rejectIf(
          next.rows.put(row.getId(), row) != null, table, "duplicate primary key " + row.getId());
    }
    return next;
  }

  private boolean hasDuplicateName(Row event) {
    String name = (String) getRowName(EventRecord.TABLE, event);
    return name != null
        && executeQuery(EventRecord.TABLE, RowQuery.byName(event.getId().getKey(), name)).count()
            > 0;
  }

  private static void rejectIf(boolean isViolated, Table<?> table, String description) {
    if (isViolated) {
      throw new StoreException(table.getName() + " rejects " + description, false, null);
    }
  }
}
