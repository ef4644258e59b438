package dev.lull.internal.storage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import java.util.List;
import javax.annotation.Nullable;

/** The stored value of a {@link dev.lull.spi.SharedState}. */
public final class SharedStateRecord {
  /** At most one row for each key. */
  public static final Table<SharedStateRecord> TABLE =
      Table.ofDocuments(
          "lull_shared_state",
          SharedStateRecord.class,
          List.of(Column.ofNumber("kept_since", record -> record.expiresAt)));

  private ObjectNode value = Json.object();
  private long expiresAt;

  /** A record that holds a copy of {@code value}. */
  public static SharedStateRecord of(ObjectNode value, long expiresAt) {
    SharedStateRecord record = new SharedStateRecord();
    record.value = value.deepCopy();
    record.expiresAt = expiresAt;
    return record;
  }

  /** Whether the time to live has passed. */
  public boolean hasExpired(long nowMs) {
    return nowMs >= expiresAt;
  }

  /** Returns a copy of the value, or an empty object if {@code record} is null or has expired. */
  public static ObjectNode getValue(@Nullable SharedStateRecord record, long nowMs) {
    return record == null || record.hasExpired(nowMs) ? Json.object() : record.value.deepCopy();
  }
}
