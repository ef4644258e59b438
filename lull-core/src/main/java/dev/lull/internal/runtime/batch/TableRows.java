package dev.lull.internal.runtime.batch;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import javax.annotation.Nullable;

/** One key's loaded and changed rows of one table. */
final class TableRows<R> {
  private final Table<R> table;
  private final EntityKey key;
  private final NavigableMap<Long, RowEntry> entries = new TreeMap<>();
  private final List<RowQuery> loadedQueries = new ArrayList<>(2);

  /** The last row of each truncated query. Loaded rows after it may follow a gap. */
  private final Map<RowQuery, Long> truncatedAt = new HashMap<>();

  private boolean cleared;

  /** Whether all of the key's rows in this table are loaded. */
  private boolean fullyLoaded;

  private final class RowEntry {
    private @Nullable Row stored;
    private @Nullable R record;
    private boolean deleted;
    private boolean dirty;

    /** Decodes on first use, since many prefetched rows are never read. */
    R getRecord() {
      if (record == null) {
        record = table.decode(requireNonNull(stored));
      }
      return record;
    }

    boolean matchesStoredRow() {
      Row row = requireNonNull(stored);
      return record == null
          || table
                  .encode(row.getId(), record)
                  .findFirstDifference(table.encode(row.getId(), table.decode(row)))
              < 0;
    }

    @Nullable
    Object getName(int column) {
      return stored != null && !dirty
          ? stored.getValue(column)
          : table.getColumns().get(column).getValue(getRecord());
    }
  }

  TableRows(Table<R> table, EntityKey key) {
    this.table = table;
    this.key = key;
  }

  /** Whether the rows of {@code query} are loaded. */
  boolean isLoaded(RowQuery query) {
    boolean isPresent =
        query.getType() == RowQuery.Type.BY_ID && entries.containsKey((Long) query.getArgument());
    return fullyLoaded || isPresent || loadedQueries.contains(query);
  }

  void markLoaded(RowQuery query) {
    loadedQueries.add(query);
    fullyLoaded |= entries.size() < RowQuery.PAGE_SIZE && query.equals(RowQuery.firstPage(key));
  }

  void markTruncated(RowQuery query, RowId last) {
    loadedQueries.add(query);
    truncatedAt.put(query, last.getRowNumber());
  }

  void markFullyLoaded() {
    fullyLoaded = true;
  }

  /** Adds a row from the database, unless it is loaded or changed already. */
  void addLoadedRow(Row row) {
    if (!entries.containsKey(row.getId().getRowNumber())) {
      RowEntry entry = new RowEntry();
      entry.stored = row;
      entries.put(row.getId().getRowNumber(), entry);
    }
  }

  boolean contains(long rowNumber) {
    RowEntry entry = entries.get(rowNumber);
    return entry != null && !entry.deleted;
  }

  @Nullable
  R get(long rowNumber) {
    RowEntry entry = entries.get(rowNumber);
    return entry == null || entry.deleted ? null : entry.getRecord();
  }

  @Nullable
  R findByName(String name) {
    int column = table.getColumnIndex(RowQuery.NAME_COLUMN);
    for (RowEntry entry : entries.values()) {
      if (!entry.deleted && name.equals(entry.getName(column))) {
        return entry.getRecord();
      }
    }
    return null;
  }

  /** Rows past the first page are left out, since there may be unread ones before them. */
  List<R> listFirstPage() {
    List<R> records = new ArrayList<>();
    for (RowEntry entry : listUpToTruncation(RowQuery.firstPage(key), entries)) {
      if (!entry.deleted && (fullyLoaded || records.size() < RowQuery.PAGE_SIZE)) {
        records.add(entry.getRecord());
      }
    }
    return records;
  }

  List<R> listLastNamed(int limit) {
    int column = table.getColumnIndex(RowQuery.NAME_COLUMN);
    List<R> records = new ArrayList<>();
    for (RowEntry entry :
        listUpToTruncation(RowQuery.lastNamed(key, limit), entries.descendingMap())) {
      if (records.size() < limit && !entry.deleted && entry.getName(column) != null) {
        records.add(entry.getRecord());
      }
    }
    return records;
  }

  private Collection<RowEntry> listUpToTruncation(
      RowQuery query, NavigableMap<Long, RowEntry> orderedEntries) {
    Long last = truncatedAt.get(query);
    return (last == null || fullyLoaded ? orderedEntries : orderedEntries.headMap(last, true))
        .values();
  }

  void put(long rowNumber, R record) {
    RowEntry entry = entries.computeIfAbsent(rowNumber, absent -> new RowEntry());
    entry.record = record;
    entry.deleted = false;
    entry.dirty = true;
  }

  void delete(long rowNumber) {
    RowEntry entry = entries.get(rowNumber);
    if (entry != null) {
      entry.deleted = true;
    }
  }

  void clear() {
    entries.clear();
    cleared = true;
    fullyLoaded = true;
  }

  /** Undoes every change since the last flush. Returns false if the rows must be read again. */
  boolean rollBack() {
    entries.values().removeIf(entry -> entry.stored == null);
    // A row that was deleted unread has no content to return to.
    if (cleared || entries.values().stream().anyMatch(entry -> entry.deleted)) {
      return false;
    }
    for (RowEntry entry : entries.values()) {
      entry.record = null; // A command may have mutated it without a put.
      entry.dirty = false;
    }
    return true;
  }

  /** Adds each changed row to {@code changes}, and from then on treats it as stored. */
  void flushInto(TableChanges changes) {
    if (cleared) {
      changes.getClearedKeys().add(key);
      cleared = false;
    }
    entries.forEach((rowNumber, entry) -> flush(rowNumber, entry, changes));
    entries.values().removeIf(entry -> entry.deleted);
    // A deletion may bring unread rows into a range.
    loadedQueries.removeIf(query -> query.getType() != RowQuery.Type.BY_ID);
    truncatedAt.clear();
  }

  private void flush(long rowNumber, RowEntry entry, TableChanges changes) {
    Row stored = entry.stored;
    if (entry.deleted && stored != null) {
      changes.getDeletedIds().add(stored.getId());
    } else if (!entry.deleted && entry.dirty) {
      Row row = table.encode(RowId.of(key, rowNumber), entry.getRecord());
      if (stored == null) {
        changes.getInsertedRows().add(row);
      } else {
        changes.addUpdate(stored, row);
      }
      entry.stored = row;
      entry.dirty = false;
    }
  }

  /** Whether no record was mutated without a {@link #put}. Valid after a flush. */
  boolean matchesStoredRows() {
    return entries.values().stream().allMatch(RowEntry::matchesStoredRow);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** The size of the rows. Valid after a flush. */
  long getSizeChars() {
    long sizeChars = 0;
    for (RowEntry entry : entries.values()) {
      sizeChars += requireNonNull(entry.stored).getSizeChars();
    }
    return sizeChars;
  }
}
