package dev.lull.internal.storage;

import java.util.Arrays;
import javax.annotation.Nullable;

/** A row as stored: a string, a long or null for each of its table's columns. */
public final class Row {
  private final RowId id;
  private final Object[] values;

  public Row(RowId id, Object[] values) {
    this.id = id;
    this.values = values;
  }

  public RowId getId() {
    return id;
  }

  public @Nullable Object getValue(int columnIndex) {
    return values[columnIndex];
  }

  /** The value of a text column that is never null. */
  public String getText(int columnIndex) {
    return (String) values[columnIndex];
  }

  /** The value of a number column that is never null. */
  public long getNumber(int columnIndex) {
    return (Long) values[columnIndex];
  }

  /** Returns the total length of the text values. */
  public long getSizeChars() {
    long sizeChars = 0;
    for (Object value : values) {
      sizeChars += value instanceof String ? ((String) value).length() : 0;
    }
    return sizeChars;
  }

  public int getLastColumnIndex() {
    return values.length - 1;
  }

  /** Returns the index of the first column whose value differs in {@code other}, or -1. */
  public int findFirstDifference(Row other) {
    return Arrays.mismatch(values, other.values);
  }
}
