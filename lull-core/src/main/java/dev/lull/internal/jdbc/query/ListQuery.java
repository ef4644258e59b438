package dev.lull.internal.jdbc.query;

import static java.util.stream.Collectors.toList;

import dev.lull.FlowScope;
import dev.lull.Query;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.ScopeFlows;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.view.Page;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import javax.annotation.Nullable;

/**
 * Pages through a table that has the columns {@code flow}, {@code status} and {@code at}.
 *
 * @param <R> the table's record
 */
public final class ListQuery<R> {
  private final Database database;
  private final Table<R> table;
  private final SqlTemplate selectFlows;
  private final SortByTime byTime;
  private final SortByName byName;

  private final RowDecoder decoder;
  private final ToLongFunction<R> getReferencedChars;

  public ListQuery(Database database, Table<R> table, RowDecoder decoder) {
    this(database, table, decoder, record -> 0);
  }

  /**
   * @param getReferencedChars the size of what the caller loads for a record, which counts towards
   *     a page's size
   */
  public ListQuery(
      Database database, Table<R> table, RowDecoder decoder, ToLongFunction<R> getReferencedChars) {
    this(database, table, table.getName(), decoder, getReferencedChars);
  }

  private ListQuery(
      Database database,
      Table<R> table,
      String relation,
      RowDecoder decoder,
      ToLongFunction<R> getReferencedChars) {
    this.decoder = decoder;
    this.getReferencedChars = getReferencedChars;
    this.database = database;
    this.table = table;
    this.selectFlows = TableStatements.buildDistinctQuery(table, "flow");
    this.byTime = new SortByTime(relation);
    this.byName = new SortByName(relation);
  }

  /**
   * Returns a query for the rows that satisfy the SQL {@code condition}. The table needs a partial
   * index on the column of that condition, followed by the columns of its list index.
   */
  public ListQuery<R> withCondition(String condition) {
    String relation = "(SELECT * FROM " + table.getName() + " WHERE " + condition + ") AS matching";
    return new ListQuery<>(database, table, relation, decoder, getReferencedChars);
  }

  /**
   * Reads one page of the matching records in the scope of {@code query}.
   *
   * @param flow the flow filter, or null for any
   * @param statuses either one status or all possible statuses
   */
  public Page<R> readPage(@Nullable String flow, List<String> statuses, Query query) {
    return database.read(
        session -> loadPage(session, findCursors(session, flow, statuses, query), query));
  }

  /** As {@link #readPage}, but only the ids. */
  public Page<RowId> readIds(@Nullable String flow, List<String> statuses, Query query) {
    List<PageCursor> cursors =
        database.read(session -> findCursors(session, flow, statuses, query));
    List<RowId> ids = getPageIds(cursors, query);
    return Page.of(ids, getNextCursor(cursors, ids.size()));
  }

  private List<PageCursor> findCursors(
      JdbcSession session, @Nullable String flow, List<String> statuses, Query query)
      throws SQLException {
    boolean hasAllFlows = flow == null && !query.scope().isRestricted();
    List<String> flows =
        hasAllFlows
            ? session.query(selectFlows, JdbcSession.singleTuple(), row -> row.getString(1))
            : listFlows(flow, query.scope());
    IndexRanges ranges = new IndexRanges(flows, hasAllFlows, statuses);
    return query.search() == null
        ? byTime.findCursors(session, ranges, query)
        : byName.findCursors(session, ranges, query);
  }

  /** Returns the {@code flow} column's values that match both {@code flow} and {@code scope}. */
  private static List<String> listFlows(@Nullable String flow, FlowScope scope) {
    List<String> flows = ScopeFlows.listNames(scope);
    if (flow == null) {
      return flows;
    }
    return !scope.isRestricted() || flows.contains(flow) ? List.of(flow) : List.of();
  }

  private static List<RowId> getPageIds(List<PageCursor> cursors, Query query) {
    return cursors.stream().limit(query.limit()).map(PageCursor::getId).collect(toList());
  }

  /** Loads the page's records, and stops early at the size limit. */
  private Page<R> loadPage(JdbcSession session, List<PageCursor> cursors, Query query)
      throws SQLException {
    List<RowId> ids = getPageIds(cursors, query);
    if (ids.isEmpty()) {
      return Page.of(List.of(), null);
    }
    List<RowQuery> queries =
        ids.stream().map(id -> RowQuery.byId(id.getKey(), id.getRowNumber())).collect(toList());
    QueryResult result =
        TableStatements.of(table).queryRows(session, queries, QueryResult.DEFAULT_MAX_BYTES);
    List<R> records = new ArrayList<>();
    long referencedChars = 0;
    for (Row row : result.getRows()) {
      Optional<R> record = decoder.tryDecode(table, row);
      record.ifPresent(records::add);
      referencedChars += record.map(getReferencedChars::applyAsLong).orElse(0L);
      if (referencedChars >= QueryResult.DEFAULT_MAX_BYTES
          || (result.isTruncated() && row.getId().equals(result.getLastRowId()))) {
        return Page.of(records, getNextCursor(cursors, ids.indexOf(row.getId()) + 1));
      }
    }
    return Page.of(records, getNextCursor(cursors, ids.size()));
  }

  private static @Nullable String getNextCursor(List<PageCursor> cursors, int itemCount) {
    return itemCount < cursors.size() ? cursors.get(itemCount - 1).toString() : null;
  }
}
