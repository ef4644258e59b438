package dev.lull.internal.jdbc.query;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;

import dev.lull.Query;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * Sorts newest first. A page merges the newest rows of each index range, so one index serves every
 * filter, and writes maintain only that index.
 */
final class SortByTime {
  private static final Comparator<PageCursor> ORDER =
      Comparator.comparingLong((PageCursor cursor) -> (Long) cursor.getSortValue())
          .thenComparing(PageCursor::getId);

  private final SqlTemplate selectNewest;

  SortByTime(String relation) {
    String text =
        ("SELECT key, n, at FROM " + relation)
            + " WHERE flow = ?1 AND status = ?2 AND at >= ?3 AND (at, key, n) < (?4, ?5, ?6)"
            + " ORDER BY at DESC, key DESC, n DESC LIMIT ?7";
    this.selectNewest = new SqlTemplate(text, TEXT, TEXT, NUMBER, NUMBER, TEXT, NUMBER, NUMBER);
  }

  /**
   * Returns the cursors of the page's rows in order, and at least one more if there is a next page.
   */
  List<PageCursor> findCursors(JdbcSession session, IndexRanges ranges, Query query)
      throws SQLException {
    Instant since = query.since();
    PageCursor start = PageCursor.getPageStart(query, Long.MAX_VALUE);
    Object[] range = start.toRangeParameters(since == null ? 0L : since.toEpochMilli(), query);
    List<PageCursor> cursors =
        session.query(
            selectNewest,
            ranges.toTuples(range),
            row -> new PageCursor(row.getLong(3), TableStatements.readRowId(row)));
    cursors.sort(ORDER.reversed());
    return cursors;
  }
}
