package dev.lull.internal.execution;

import dev.lull.internal.storage.Table;
import java.util.List;
import javax.annotation.Nullable;

/** One locked key's records, with the changes of the batch so far. */
public interface RecordAccessor {

  /** Returns the record, or null. A change to it is stored only after {@link #put}. */
  <R> @Nullable R get(Table<R> table, long rowNumber);

  /** Whether the row exists. It is not decoded. */
  boolean exists(Table<?> table, long rowNumber);

  /** The record with this name. */
  <R> @Nullable R findByName(Table<R> table, String name);

  /** The first records, lowest number first: a page of them, or fewer if they are large. */
  <R> List<R> listFirstPage(Table<R> table);

  /** The {@code count} records from {@code firstNumber} on, all of which must exist. */
  <R> List<R> listRange(Table<R> table, long firstNumber, int count);

  /** The last records that have a name, highest number first. */
  <R> List<R> listLastNamed(Table<R> table, int limit);

  /** Stores a record. {@code rowNumber} must be new, unless its record was read. */
  <R> void put(Table<R> table, long rowNumber, R record);

  /** Removes a record that was read. */
  void delete(Table<?> table, long rowNumber);

  /** Removes a row without reading it. */
  void deleteUnread(Table<?> table, long rowNumber);

  /** Removes all of the key's records from a table. */
  void clear(Table<?> table);
}
