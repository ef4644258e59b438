package dev.lull.internal.storage;

import java.util.List;
import javax.annotation.Nullable;

/** Marks a key whose rows cannot be processed. */
public final class QuarantineRecord {
  /** At most one row for each key. */
  public static final Table<QuarantineRecord> TABLE =
      Table.ofDocuments(
          "lull_quarantine",
          QuarantineRecord.class,
          List.of(Column.ofNumber("kept_since", record -> record.quarantinedAt)));

  private @Nullable String tableName;
  private long rowNumber;
  private long quarantinedAt;

  /**
   * @param tableName the table of the undecodable row, or null if the rows decode and a command
   *     failed on them
   */
  public static QuarantineRecord of(
      @Nullable String tableName, long rowNumber, long quarantinedAt) {
    QuarantineRecord record = new QuarantineRecord();
    record.tableName = tableName;
    record.rowNumber = rowNumber;
    record.quarantinedAt = quarantinedAt;
    return record;
  }

  public @Nullable String getTableName() {
    return tableName;
  }

  public long getRowNumber() {
    return rowNumber;
  }

  public long getQuarantinedAt() {
    return quarantinedAt;
  }
}
