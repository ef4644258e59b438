package dev.lull.internal.jdbc.query;

import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** A position in a sorted list: the sort column's value, then the row id. */
final class PageCursor {
  private static final RowId MAX_ROW_ID = RowId.of(EntityKey.parse("~"), 0);

  private final Object sortValue;
  private final RowId id;

  PageCursor(Object sortValue, RowId id) {
    this.sortValue = sortValue;
    this.id = id;
  }

  /** Returns the position before every row with this value, in descending order. */
  static PageCursor createBefore(Object sortValue) {
    return new PageCursor(sortValue, MAX_ROW_ID);
  }

  /** Returns the cursor of {@code query}, or else the position before {@code maxValue}. */
  static PageCursor getPageStart(Query query, Object maxValue) {
    String after = query.after();
    return after == null ? createBefore(maxValue) : parse(after, maxValue instanceof String);
  }

  private static PageCursor parse(String text, boolean orderedByText) {
    try {
      String decoded = new String(Base64.getUrlDecoder().decode(text), StandardCharsets.UTF_8);
      String[] parts = decoded.split(" ", 3);
      if (parts.length == 3 && decoded.indexOf('\0') < 0) {
        Object sortValue = orderedByText ? parts[2] : Long.valueOf(parts[2]);
        return new PageCursor(
            sortValue, RowId.of(EntityKey.parse(parts[0]), Long.parseLong(parts[1])));
      }
    } catch (IllegalArgumentException malformed) {
      // Invalid Base64 or an invalid number. Reported below.
    }
    throw LullException.invalid("after is not a valid cursor for this list");
  }

  /**
   * Returns the parameters of a page from this cursor down to {@code minValue}. The limit includes
   * one extra row, to detect a next page.
   */
  Object[] toRangeParameters(Object minValue, Query query) {
    return new Object[] {
      minValue, sortValue, id.getKey().toString(), id.getRowNumber(), query.limit() + 1L
    };
  }

  Object getSortValue() {
    return sortValue;
  }

  RowId getId() {
    return id;
  }

  @Override
  public String toString() {
    byte[] decoded =
        (id.getKey() + " " + id.getRowNumber() + " " + sortValue).getBytes(StandardCharsets.UTF_8);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(decoded);
  }
}
