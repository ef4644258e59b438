package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;
import java.util.List;

/** The rows that a list of queries returned, in query order. */
@AutoValue
public abstract class QueryResult {
  /** The default size at which reading stops, so that large rows cannot fill the heap. */
  public static final long DEFAULT_MAX_BYTES = 4 << 20;

  public static QueryResult of(List<Row> rows, boolean truncated) {
    return new AutoValue_QueryResult(rows, truncated);
  }

  public abstract List<Row> getRows();

  /** Whether reading stopped at a row that reached the size limit. More may follow that row. */
  public abstract boolean isTruncated();

  /** Returns the id of the last row. A truncated result always has one. */
  public RowId getLastRowId() {
    return getRows().get(getRows().size() - 1).getId();
  }
}
