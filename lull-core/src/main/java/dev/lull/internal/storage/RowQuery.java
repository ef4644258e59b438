package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;

/** A query for some of one key's rows. */
@AutoValue
public abstract class RowQuery {
  /** The maximum number of rows that {@link #afterId} selects. */
  public static final int PAGE_SIZE = 200;

  /** The indexed column that {@link #byName} and {@link #lastNamed} use. */
  public static final String NAME_COLUMN = "name";

  /** Queries of one type on one table share a SQL statement. */
  public enum Type {
    BY_ID,
    AFTER_ID,
    BY_NAME,
    LAST_NAMED
  }

  public static RowQuery byId(EntityKey key, long rowNumber) {
    return new AutoValue_RowQuery(Type.BY_ID, key, rowNumber);
  }

  /** Selects up to {@link #PAGE_SIZE} rows after {@code rowNumber}, in ascending order. */
  public static RowQuery afterId(EntityKey key, long rowNumber) {
    return new AutoValue_RowQuery(Type.AFTER_ID, key, rowNumber);
  }

  /** Selects the first {@link #PAGE_SIZE} rows. */
  public static RowQuery firstPage(EntityKey key) {
    return afterId(key, -1);
  }

  public static RowQuery byName(EntityKey key, String name) {
    return new AutoValue_RowQuery(Type.BY_NAME, key, name);
  }

  /** Selects the last {@code count} rows that have a name, in descending order. */
  public static RowQuery lastNamed(EntityKey key, long count) {
    return new AutoValue_RowQuery(Type.LAST_NAMED, key, count);
  }

  public abstract Type getType();

  public abstract EntityKey getKey();

  /** Returns the row number, count or name, depending on the {@link Type}. */
  public abstract Object getArgument();
}
