package dev.lull.internal.storage;

import dev.lull.LullException;

/**
 * A stored row cannot be converted to its record. It has no cause, since a parser's message may
 * quote user text.
 */
public final class UndecodableRowException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String tableName;
  private final transient RowId rowId;

  public UndecodableRowException(Table<?> table, RowId rowId) {
    super(
        "row "
            + rowId.getRowNumber()
            + " of key "
            + rowId.getKey()
            + " in "
            + table.getName()
            + " cannot be decoded");
    this.tableName = table.getName();
    this.rowId = rowId;
  }

  public String getTableName() {
    return tableName;
  }

  public RowId getRowId() {
    return rowId;
  }

  /** The error for a caller whose request needed the row. */
  public LullException toConflict() {
    return LullException.conflict(getMessage() + ", so the key is quarantined");
  }
}
