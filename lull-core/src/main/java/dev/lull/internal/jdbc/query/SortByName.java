package dev.lull.internal.jdbc.query;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;
import static java.util.Objects.requireNonNull;

import dev.lull.Query;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.Column;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Returns the rows whose name equals a prefix, then those whose name starts with it, in descending
 * order. It scans the name index, unless every flow and status range is small: sorting those is
 * cheaper than a scan that may skip a million rows of other ranges.
 */
final class SortByName {
  private static final long MAX_SORTED_RANGE_ROWS = 2000;

  /** PostgreSQL's "C" order, like SQLite's, is that of the UTF-8 bytes. */
  private static final Comparator<PageCursor> ORDER =
      Comparator.comparing(
              (PageCursor cursor) ->
                  cursor.getSortValue().toString().getBytes(StandardCharsets.UTF_8),
              Arrays::compareUnsigned)
          .thenComparing(PageCursor::getId);

  // Concatenating '' to a column prevents the planner from using that column's index.
  private static final String SELECT_BY_RANGE =
      "SELECT key, n, name FROM %1$s WHERE flow = ?1 AND status = ?2"
          + " AND name || '' >= ?3 AND (name || '', key, n) < (?4, ?5, ?6)"
          + " ORDER BY name || '' DESC, key DESC, n DESC LIMIT ?7";
  private static final String NAME_INDEX_SCAN =
      " FROM %1$s WHERE ?1 IN ('', flow || '') AND ?2 IN ('', status || '')"
          + " AND name <= ?4 AND (name, key, n) < (?4, ?5, ?6) AND name >= ";

  // The index does not order equal names. Finding the page's last name first bounds the sort.
  private static final String LAST_NAME =
      "(SELECT min(name) FROM (SELECT name"
          + NAME_INDEX_SCAN
          + "?3 ORDER BY name DESC LIMIT ?7) AS page)";
  private static final String SELECT_BY_NAME =
      "SELECT key, n, name"
          + NAME_INDEX_SCAN
          + LAST_NAME
          + " ORDER BY name DESC, key DESC, n DESC LIMIT ?7";
  private static final String COUNT_RANGE_ROWS =
      "SELECT count(*) FROM (SELECT 1 FROM %1$s WHERE flow = ?1 AND status = ?2 LIMIT ?3) AS part";

  private final SqlTemplate countRangeRows;
  private final SqlTemplate selectByRange;
  private final SqlTemplate selectByName;

  SortByName(String relation) {
    List<Column.Type> range = List.of(TEXT, TEXT, TEXT, TEXT, TEXT, NUMBER, NUMBER);
    this.countRangeRows =
        new SqlTemplate(String.format(COUNT_RANGE_ROWS, relation), TEXT, TEXT, NUMBER);
    this.selectByRange = new SqlTemplate(String.format(SELECT_BY_RANGE, relation), range);
    this.selectByName = new SqlTemplate(String.format(SELECT_BY_NAME, relation), range);
  }

  /**
   * Returns the cursors of the page's rows in order, and at least one more if there is a next page.
   */
  List<PageCursor> findCursors(JdbcSession session, IndexRanges ranges, Query query)
      throws SQLException {
    String prefix = requireNonNull(query.search());
    PageCursor firstCursor =
        PageCursor.createBefore(prefix + Character.toString(Character.MAX_CODE_POINT));
    PageCursor start = PageCursor.getPageStart(query, prefix);
    if (!start.getSortValue().equals(prefix)) {
      return findLongerNames(session, ranges, query, start);
    }
    List<PageCursor> matches =
        queryCursors(
            session,
            selectByName,
            ranges.mergeRanges().toTuples(start.toRangeParameters(prefix, query)));
    if (matches.size() <= query.limit()) {
      matches.addAll(findLongerNames(session, ranges, query, firstCursor));
    }
    return matches;
  }

  private List<PageCursor> findLongerNames(
      JdbcSession session, IndexRanges ranges, Query query, PageCursor start) throws SQLException {
    // No name contains NUL, so this is the smallest name after the prefix itself.
    Object[] range = start.toRangeParameters(query.search() + "\1", query);
    List<PageCursor> cursors = new ArrayList<>();
    for (IndexRanges group : ranges.partition()) {
      List<Long> rowCounts =
          session.query(
              countRangeRows, group.toTuples(MAX_SORTED_RANGE_ROWS), row -> row.getLong(1));
      cursors.addAll(
          rowCounts.contains(MAX_SORTED_RANGE_ROWS)
              ? queryCursors(session, selectByName, group.mergeRanges().toTuples(range))
              : queryCursors(session, selectByRange, group.toTuples(range)));
    }
    cursors.sort(ORDER.reversed());
    return cursors;
  }

  private static List<PageCursor> queryCursors(
      JdbcSession session, SqlTemplate sql, List<Object[]> tuples) throws SQLException {
    List<PageCursor> cursors =
        session.query(
            sql, tuples, row -> new PageCursor(row.getString(3), TableStatements.readRowId(row)));
    cursors.sort(ORDER.reversed());
    return cursors;
  }
}
