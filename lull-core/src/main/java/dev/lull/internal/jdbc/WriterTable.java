package dev.lull.internal.jdbc;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;
import static java.util.Objects.requireNonNull;

import dev.lull.internal.jdbc.migration.Migrations;
import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.storage.WriterId;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The statements on {@code lull_writer_batches}, which stores each writer's last batch number. */
final class WriterTable {
  /** Every batch reads the entire table, so it must stay small across node restarts. */
  private static final Duration RETENTION = Duration.ofDays(1);

  private static final String UPSERT =
      "INSERT INTO lull_writer_batches (node, lane, batch, seen_at) SELECT ?1, ?2, ?3, ?4 {FROM}"
          + " WHERE true ON CONFLICT (node, lane) DO UPDATE SET seen_at = excluded.seen_at";
  private static final SqlTemplate RECORD_BATCH =
      new SqlTemplate(UPSERT + ", batch = excluded.batch", TEXT, NUMBER, NUMBER, NUMBER);
  private static final SqlTemplate LOCK_ROW = new SqlTemplate(UPSERT, TEXT, NUMBER, NUMBER, NUMBER);

  /** A migration locks this table, so the format that is read here holds until the commit. */
  private static final SqlTemplate SELECT_ALL =
      new SqlTemplate(
          "SELECT node, lane, batch FROM lull_writer_batches UNION ALL SELECT '', 0, max(version) FROM lull_format");

  private static final WriterId FORMAT_ROW = WriterId.of("", 0);
  private static final SqlTemplate DELETE_EXPIRED =
      new SqlTemplate("DELETE FROM lull_writer_batches {USING} WHERE seen_at < ?1", NUMBER);

  private WriterTable() {}

  static BatchUpdate recordBatch(WriterId writer, long batchNumber, long nowMs) {
    return BatchUpdate.ofTuple(
        RECORD_BATCH, writer.getNodeId(), writer.getIndex(), batchNumber, nowMs);
  }

  static Map<WriterId, Long> readLastBatchNumbers(JdbcSession session) throws SQLException {
    JdbcSession.RowMapper<Map.Entry<WriterId, Long>> mapper =
        row -> Map.entry(WriterId.of(row.getString(1), row.getLong(2)), row.getLong(3));
    Map<WriterId, Long> batchNumbers = new HashMap<>();
    session
        .query(SELECT_ALL, JdbcSession.singleTuple(), mapper)
        .forEach(row -> batchNumbers.put(row.getKey(), row.getValue()));
    Migrations.checkSupported(requireNonNull(batchNumbers.remove(FORMAT_ROW)));
    return batchNumbers;
  }

  /** Waits for any open transaction of {@code writer}, and returns its last batch number, or 0. */
  static long awaitLastBatch(JdbcSession session, WriterId writer, long nowMs) throws SQLException {
    session.update(
        List.of(BatchUpdate.ofTuple(LOCK_ROW, writer.getNodeId(), writer.getIndex(), 0L, nowMs)));
    return readLastBatchNumbers(session).getOrDefault(writer, 0L);
  }

  static int deleteExpiredRows(JdbcSession session, long nowMs) throws SQLException {
    return session.update(
        List.of(BatchUpdate.ofTuple(DELETE_EXPIRED, nowMs - RETENTION.toMillis())));
  }
}
