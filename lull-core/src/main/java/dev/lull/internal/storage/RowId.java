package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;

/** The primary key of a row in any table. */
@AutoValue
public abstract class RowId implements Comparable<RowId> {
  /** The row number in a table that has at most one row per key. */
  public static final long SINGLETON_ROW = 0;

  public static RowId of(EntityKey key, long rowNumber) {
    return new AutoValue_RowId(key, rowNumber);
  }

  public abstract EntityKey getKey();

  public abstract long getRowNumber();

  @Override
  public final int compareTo(RowId other) {
    int byKey = getKey().compareTo(other.getKey());
    return byKey != 0 ? byKey : Long.compare(getRowNumber(), other.getRowNumber());
  }
}
