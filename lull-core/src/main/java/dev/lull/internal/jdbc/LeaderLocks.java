package dev.lull.internal.jdbc;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;

import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import java.util.List;

/** Named, expiring locks that one node at a time holds. */
public final class LeaderLocks {
  private static final SqlTemplate ACQUIRE =
      new SqlTemplate(
          "INSERT INTO lull_duties (duty, node, ends_at) SELECT ?1, ?2, ?3 {FROM} WHERE true"
              + " ON CONFLICT (duty) DO UPDATE SET ends_at = excluded.ends_at"
              + " WHERE lull_duties.node = excluded.node",
          TEXT,
          TEXT,
          NUMBER);
  private static final SqlTemplate DELETE_EXPIRED =
      new SqlTemplate(
          "DELETE FROM lull_duties {USING} WHERE duty = ?1 AND ends_at <= ?2", TEXT, NUMBER);
  private static final SqlTemplate RELEASE_ALL =
      new SqlTemplate("DELETE FROM lull_duties {USING} WHERE node = ?1", TEXT);

  private final Database database;
  private final String nodeId;

  public LeaderLocks(Database database, String nodeId) {
    this.database = database;
    // SQLite has one node at a time, so a constant id lets a restart reuse unexpired locks.
    this.nodeId = database.isShared() ? nodeId : "only";
  }

  /** Acquires a free lock or renews this node's lock, and returns whether it succeeded. */
  public boolean tryAcquire(String lockName, long nowMs, long expiresAtMs) {
    List<BatchUpdate> updates =
        List.of(
            BatchUpdate.ofTuple(DELETE_EXPIRED, lockName, nowMs),
            BatchUpdate.ofTuple(ACQUIRE, lockName, nodeId, expiresAtMs));
    return database.write(session -> session.update(updates)) == 1;
  }

  /** Releases all locks of this node. */
  public void releaseAll() {
    database.write(session -> session.update(List.of(BatchUpdate.ofTuple(RELEASE_ALL, nodeId))));
  }
}
