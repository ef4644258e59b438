package dev.lull.internal.storage;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * A table, and the mapping between its records and rows. The primary key is a {@link RowId}.
 *
 * @param <R> the record type
 */
public final class Table<R> {
  private final String name;
  private final List<Column<R>> columns;
  private final Function<Row, R> decoder;

  /** Creates a table that stores each field of a record in a column. */
  public Table(String name, List<Column<R>> columns, Function<Row, R> decoder) {
    this.name = name;
    this.columns = columns;
    this.decoder = decoder;
  }

  /** Creates a table that stores each record as JSON, after {@code indexedColumns}. */
  public static <R> Table<R> ofDocuments(
      String name, Class<R> type, List<Column<R>> indexedColumns) {
    DocumentCodec<R> codec = new DocumentCodec<>(type);
    List<Column<R>> columns = new ArrayList<>(indexedColumns);
    columns.add(Column.ofText("doc", codec::encode));
    return new Table<>(name, columns, row -> codec.decode(row.getText(indexedColumns.size())));
  }

  public String getName() {
    return name;
  }

  public List<Column<R>> getColumns() {
    return columns;
  }

  public int getColumnIndex(String columnName) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).getName().equals(columnName)) {
        return i;
      }
    }
    throw new IllegalArgumentException(name + " has no column " + columnName);
  }

  public Row encode(RowId id, R record) {
    Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns.get(i).getValue(record);
    }
    return new Row(id, values);
  }

  /**
   * Converts a row to a new record.
   *
   * @throws UndecodableRowException if the row does not have this table's format
   */
  public R decode(Row row) {
    try {
      R record = requireNonNull(decoder.apply(row));
      // A document that lacks fields can still be parsed, but then contradicts its indexed columns.
      if (matchesIndexedColumns(record, row)) {
        return record;
      }
    } catch (RuntimeException e) {
      throw new UndecodableRowException(this, row.getId());
    }
    throw new UndecodableRowException(this, row.getId());
  }

  private boolean matchesIndexedColumns(R record, Row row) {
    for (int index = 0; index < columns.size() - 1; index++) {
      if (!Objects.equals(columns.get(index).getValue(record), row.getValue(index))) {
        return false;
      }
    }
    return true;
  }
}
