package dev.lull.internal.jdbc.query;

import dev.lull.LullException;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.UndecodableRowException;
import java.util.Optional;
import java.util.function.Consumer;

/** Decodes the rows that callers read, and reports each one that cannot be decoded. */
public final class RowDecoder {
  private final Consumer<UndecodableRowException> onFailure;

  public RowDecoder(Consumer<UndecodableRowException> onFailure) {
    this.onFailure = onFailure;
  }

  /**
   * @throws LullException if the row cannot be decoded
   */
  <R> R decode(Table<R> table, Row row) {
    try {
      return table.decode(row);
    } catch (UndecodableRowException e) {
      onFailure.accept(e);
      throw e.toConflict();
    }
  }

  /** Returns empty if the row cannot be decoded, so that a list can show the others. */
  <R> Optional<R> tryDecode(Table<R> table, Row row) {
    try {
      return Optional.of(table.decode(row));
    } catch (UndecodableRowException e) {
      onFailure.accept(e);
      return Optional.empty();
    }
  }
}
