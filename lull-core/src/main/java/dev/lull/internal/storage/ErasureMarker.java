package dev.lull.internal.storage;

import java.util.List;

/** Records that a key was erased, until the database's files have been purged. */
public final class ErasureMarker {
  /** The record is the time of the erasure. */
  public static final Table<Long> TABLE =
      new Table<>(
          "lull_erasures",
          List.of(Column.ofNumber("kept_since", time -> time)),
          row -> row.getNumber(0));

  private ErasureMarker() {}
}
