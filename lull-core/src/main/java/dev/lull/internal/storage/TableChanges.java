package dev.lull.internal.storage;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One transaction's changes to one table. Each row appears at most once. */
public final class TableChanges {
  private final List<EntityKey> clearedKeys = new ArrayList<>();
  private final List<RowId> deletedIds = new ArrayList<>();
  private final List<Row> fullRowUpdates = new ArrayList<>();
  private final List<Row> lastColumnUpdates = new ArrayList<>();
  private final List<Row> insertedRows = new ArrayList<>();

  /** The keys whose rows are all deleted, before the other changes apply. */
  public List<EntityKey> getClearedKeys() {
    return clearedKeys;
  }

  public List<RowId> getDeletedIds() {
    return deletedIds;
  }

  /** Adds an update to {@code row}, unless it equals {@code stored}. */
  public void addUpdate(Row stored, Row row) {
    int column = row.findFirstDifference(stored);
    if (column >= 0) {
      (column == row.getLastColumnIndex() ? lastColumnUpdates : fullRowUpdates).add(row);
    }
  }

  /** Updates of only the document or a timer's due time, which are frequent and cheaper. */
  public List<Row> getLastColumnUpdates() {
    return lastColumnUpdates;
  }

  public List<Row> getFullRowUpdates() {
    return fullRowUpdates;
  }

  /** The rows of both kinds of update. */
  public List<Row> getUpdatedRows() {
    return Stream.concat(fullRowUpdates.stream(), lastColumnUpdates.stream()).collect(toList());
  }

  public List<Row> getInsertedRows() {
    return insertedRows;
  }

  public boolean isEmpty() {
    return Stream.of(clearedKeys, deletedIds, fullRowUpdates, lastColumnUpdates, insertedRows)
        .allMatch(List::isEmpty);
  }
}
