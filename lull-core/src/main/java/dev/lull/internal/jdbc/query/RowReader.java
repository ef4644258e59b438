package dev.lull.internal.jdbc.query;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;
import static java.util.stream.Collectors.toList;

import dev.lull.LullException;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.view.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads committed rows by id, without locks. */
public final class RowReader {
  private final Database database;

  private final RowDecoder decoder;

  public RowReader(Database database, RowDecoder decoder) {
    this.decoder = decoder;
    this.database = database;
  }

  /** Returns the decodable records that {@code query} selects, in order, up to the size limit. */
  public <R> List<R> read(Table<R> table, RowQuery query) {
    return decodeAll(table, readRows(table, query).getRows());
  }

  /**
   * The record with this id, if there is one.
   *
   * @throws LullException if its row cannot be decoded
   */
  public <R> Optional<R> find(Table<R> table, RowId id) {
    return readRows(table, RowQuery.byId(id.getKey(), id.getRowNumber())).getRows().stream()
        .findFirst()
        .map(row -> decoder.decode(table, row));
  }

  private QueryResult readRows(Table<?> table, RowQuery query) {
    return database.read(
        session ->
            TableStatements.of(table)
                .queryRows(session, List.of(query), QueryResult.DEFAULT_MAX_BYTES));
  }

  private <R> List<R> decodeAll(Table<R> table, List<Row> rows) {
    return rows.stream().flatMap(row -> decoder.tryDecode(table, row).stream()).collect(toList());
  }

  /**
   * Up to {@code limit} records numbered below {@code before}, highest first; fewer if they are
   * large. The page has a cursor if there are more.
   */
  public <R> Page<R> readBefore(Table<R> table, RowId before, int limit) {
    QueryResult result = query(table, "n < ?2 ORDER BY n DESC LIMIT ?3", before, limit + 1L);
    List<Row> rows = result.getRows().subList(0, Math.min(limit, result.getRows().size()));
    boolean hasMore =
        result.getRows().size() > limit
            || (result.isTruncated()
                && !query(table, "n < ?2 LIMIT ?3", result.getLastRowId(), 1).getRows().isEmpty());
    return Page.of(
        decodeAll(table, rows),
        hasMore ? String.valueOf(rows.get(rows.size() - 1).getId().getRowNumber()) : null);
  }

  /** The named records from {@code first} to the number {@code last}, lowest first. */
  public <R> List<R> readNamedRange(Table<R> table, RowId first, long last) {
    return readRange(table, first, last, " AND name IS NOT NULL");
  }

  /** The records from {@code first} to the number {@code last}, lowest first. */
  public <R> List<R> readRange(Table<R> table, RowId first, long last) {
    return readRange(table, first, last, "");
  }

  private <R> List<R> readRange(Table<R> table, RowId first, long last, String filter) {
    List<R> records = new ArrayList<>();
    RowId from = first;
    while (true) {
      QueryResult result = query(table, "n >= ?2 AND n <= ?3" + filter + " ORDER BY n", from, last);
      records.addAll(decodeAll(table, result.getRows()));
      if (!result.isTruncated()) {
        return records;
      }
      from = RowId.of(first.getKey(), result.getLastRowId().getRowNumber() + 1);
    }
  }

  private QueryResult query(Table<?> table, String condition, RowId id, long argument) {
    TableStatements rows = TableStatements.of(table);
    SqlTemplate sql =
        new SqlTemplate(
            rows.getSelectClause() + " WHERE key = ?1 AND " + condition, TEXT, NUMBER, NUMBER);
    return database.read(
        session ->
            session.queryDocuments(
                sql,
                JdbcSession.singleTuple(id.getKey().toString(), id.getRowNumber(), argument),
                rows::readRow,
                QueryResult.DEFAULT_MAX_BYTES));
  }

  /** Returns the records among {@code ids} that have neither of the two statuses. */
  public <R> List<R> findWithOtherStatus(
      Table<R> table, List<RowId> ids, String firstStatus, String secondStatus) {
    TableStatements rows = TableStatements.of(table);
    String whereClause = " WHERE key = ?1 AND n = ?2 AND status NOT IN (?3, ?4)";
    SqlTemplate sql =
        new SqlTemplate(rows.getSelectClause() + whereClause, TEXT, NUMBER, TEXT, TEXT);
    List<Object[]> tuples =
        TableStatements.toTuples(
            ids,
            id ->
                new Object[] {
                  id.getKey().toString(), id.getRowNumber(), firstStatus, secondStatus
                });
    return decodeAll(table, database.read(session -> session.query(sql, tuples, rows::readRow)));
  }

  /** Returns, for each id, the last row id of its key, if that is greater. */
  public List<RowId> findLastRowsAfter(Table<?> table, List<RowId> ids) {
    String last = " WHERE key = ?1 AND n > ?2 ORDER BY n DESC LIMIT 1";
    SqlTemplate sql = new SqlTemplate("SELECT key, n FROM " + table.getName() + last, TEXT, NUMBER);
    List<Object[]> tuples = TableStatements.toTuples(ids, TableStatements::toIdTuple);
    return database.read(session -> session.query(sql, tuples, TableStatements::readRowId));
  }
}
