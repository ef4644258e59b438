package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;
import javax.annotation.Nullable;

/**
 * A column, and the function that extracts its value from a record.
 *
 * @param <R> the table's record type
 */
@AutoValue
public abstract class Column<R> {

  /** The two types that Lull stores. */
  public enum Type {
    TEXT,
    NUMBER
  }

  /** Extracts a column's value from a record. */
  @FunctionalInterface
  public interface Extractor<R, V> {
    /** Returns the value, or null for SQL NULL. */
    @Nullable
    V extractValue(R record);
  }

  public static <R> Column<R> ofText(String name, Extractor<R, String> extractor) {
    return new AutoValue_Column<>(name, Type.TEXT, extractor);
  }

  /** A 64-bit integer column. */
  public static <R> Column<R> ofNumber(String name, Extractor<R, Long> extractor) {
    return new AutoValue_Column<>(name, Type.NUMBER, extractor);
  }

  public abstract String getName();

  public abstract Type getType();

  abstract Extractor<R, ?> getExtractor();

  public @Nullable Object getValue(R record) {
    return getExtractor().extractValue(record);
  }
}
