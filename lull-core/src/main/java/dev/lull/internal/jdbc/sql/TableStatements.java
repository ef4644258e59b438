package dev.lull.internal.jdbc.sql;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The statements that read and write one table's rows. */
public final class TableStatements {
  private static final Map<Table<?>, TableStatements> CACHE = new ConcurrentHashMap<>();
  private static final String BY_ID = " WHERE key = ?1 AND n = ?2";

  private final List<Column.Type> columnTypes = new ArrayList<>();
  private final Map<RowQuery.Type, SqlTemplate> queriesByType = new EnumMap<>(RowQuery.Type.class);
  private final boolean hasDocumentColumn;
  private final String selectClause;
  private final SqlTemplate insert;
  private final SqlTemplate update;
  private final SqlTemplate updateLastColumn;
  private final SqlTemplate delete;
  private final SqlTemplate deleteByKey;

  private TableStatements(Table<?> table) {
    List<String> names = new ArrayList<>(List.of("key", "n"));
    List<String> values = new ArrayList<>(List.of("?1", "?2"));
    List<String> assignments = new ArrayList<>();
    List<Column.Type> tuple = new ArrayList<>(List.of(TEXT, NUMBER));
    for (Column<?> column : table.getColumns()) {
      columnTypes.add(column.getType());
      tuple.add(column.getType());
      names.add(column.getName());
      values.add("?" + tuple.size());
      assignments.add(column.getName() + " = ?" + tuple.size());
    }
    String name = table.getName();
    hasDocumentColumn = names.contains("doc");
    selectClause = "SELECT " + joinWithCommas(names) + " FROM " + name;
    insert =
        new SqlTemplate(
            "INSERT INTO "
                + name
                + " ("
                + joinWithCommas(names)
                + ") SELECT "
                + joinWithCommas(values)
                + " {FROM}",
            tuple);
    update =
        new SqlTemplate(
            "UPDATE " + name + " SET " + joinWithCommas(assignments) + " {FROM}" + BY_ID, tuple);
    Column<?> lastColumn = table.getColumns().get(columnTypes.size() - 1);
    updateLastColumn =
        new SqlTemplate(
            "UPDATE " + name + " SET " + lastColumn.getName() + " = ?3 {FROM}" + BY_ID,
            TEXT,
            NUMBER,
            lastColumn.getType());
    delete = new SqlTemplate("DELETE FROM " + name + " {USING}" + BY_ID, TEXT, NUMBER);
    deleteByKey = new SqlTemplate("DELETE FROM " + name + " {USING} WHERE key = ?1", TEXT);
    defineQuery(RowQuery.Type.BY_ID, "AND n = ?2", NUMBER);
    defineQuery(
        RowQuery.Type.AFTER_ID, "AND n > ?2 ORDER BY n LIMIT " + RowQuery.PAGE_SIZE, NUMBER);

    defineQuery(RowQuery.Type.BY_NAME, "AND name = ?2", TEXT);
    defineQuery(RowQuery.Type.LAST_NAMED, "AND name IS NOT NULL ORDER BY n DESC LIMIT ?2", NUMBER);
  }

  public static TableStatements of(Table<?> table) {
    return CACHE.computeIfAbsent(table, TableStatements::new);
  }

  private static String joinWithCommas(List<String> items) {
    return String.join(", ", items);
  }

  private void defineQuery(RowQuery.Type type, String condition, Column.Type argument) {
    queriesByType.put(
        type, new SqlTemplate(selectClause + " WHERE key = ?1 " + condition, TEXT, argument));
  }

  /** Returns the SELECT and FROM clauses whose results {@link #readRow} reads. */
  public String getSelectClause() {
    return selectClause;
  }

  public Row readRow(ResultSet result) throws SQLException {
    Object[] values = new Object[columnTypes.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          columnTypes.get(i) == TEXT ? result.getString(i + 3) : readNullableLong(result, i + 3);
    }
    return new Row(readRowId(result), values);
  }

  private static @Nullable Long readNullableLong(ResultSet result, int column) throws SQLException {
    long number = result.getLong(column);
    return number == 0 && result.wasNull() ? null : number;
  }

  /** Reads a row id from the first two columns of {@code result}. */
  public static RowId readRowId(ResultSet result) throws SQLException {
    return RowId.of(EntityKey.parse(result.getString(1)), result.getLong(2));
  }

  public static Object[] toIdTuple(RowId id) {
    return new Object[] {id.getKey().toString(), id.getRowNumber()};
  }

  private Object[] toFullTuple(Row row) {
    Object[] tuple = Arrays.copyOf(toIdTuple(row.getId()), columnTypes.size() + 2);
    for (int i = 0; i < columnTypes.size(); i++) {
      tuple[i + 2] = row.getValue(i);
    }
    return tuple;
  }

  private static Object[] toLastColumnTuple(Row row) {
    return new Object[] {
      row.getId().getKey().toString(),
      row.getId().getRowNumber(),
      row.getValue(row.getLastColumnIndex())
    };
  }

  public QueryResult queryRows(JdbcSession session, List<RowQuery> queries, long maxBytes)
      throws SQLException {
    SqlTemplate sql = requireNonNull(queriesByType.get(queries.get(0).getType()));
    List<Object[]> tuples =
        toTuples(queries, query -> new Object[] {query.getKey().toString(), query.getArgument()});
    return hasDocumentColumn
        ? session.queryDocuments(sql, tuples, this::readRow, maxBytes)
        : QueryResult.of(session.query(sql, tuples, this::readRow), false);
  }

  public List<BatchUpdate> buildUpdates(TableChanges changes) {
    return Stream.of(
            BatchUpdate.of(
                deleteByKey,
                toTuples(changes.getClearedKeys(), key -> new Object[] {key.toString()})),
            BatchUpdate.of(delete, toTuples(changes.getDeletedIds(), TableStatements::toIdTuple)),
            BatchUpdate.of(update, toTuples(changes.getFullRowUpdates(), this::toFullTuple)),
            BatchUpdate.of(
                updateLastColumn,
                toTuples(changes.getLastColumnUpdates(), TableStatements::toLastColumnTuple)),
            BatchUpdate.of(insert, toTuples(changes.getInsertedRows(), this::toFullTuple)))
        .filter(statement -> !statement.getTuples().isEmpty())
        .collect(toList());
  }

  public static <T> List<Object[]> toTuples(Collection<T> items, Function<T, Object[]> toTuple) {
    List<Object[]> tuples = new ArrayList<>(items.size());
    items.forEach(item -> tuples.add(toTuple.apply(item)));
    return tuples;
  }

  /** Selects the distinct values of an index's leading {@code column}, with a loose index scan. */
  public static SqlTemplate buildDistinctQuery(Table<?> table, String column) {
    String selectMin = "(SELECT min(" + column + ") FROM " + table.getName();
    return new SqlTemplate(
        "WITH RECURSIVE skip_scan(value) AS (SELECT "
            + (selectMin + ") UNION ALL SELECT ")
            + (selectMin + " WHERE " + column + " > value) FROM skip_scan WHERE value IS NOT NULL)")
            + " SELECT value FROM skip_scan WHERE value IS NOT NULL");
  }
}
