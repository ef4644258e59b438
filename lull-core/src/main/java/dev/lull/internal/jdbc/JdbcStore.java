package dev.lull.internal.jdbc;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;

import dev.lull.internal.jdbc.migration.Migrations;
import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.storage.Transaction;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.internal.storage.WriterId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import javax.annotation.Nullable;

/** The {@link Store} on SQLite or PostgreSQL. */
public final class JdbcStore implements Store {
  /** With several writers, one batch executes while another waits for PostgreSQL. */
  private static final int POSTGRES_WRITER_COUNT =
      Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors() / 2));

  private static final TableStatements TIMERS = TableStatements.of(TimerRecord.TABLE);
  private static final SqlTemplate SELECT_TIMER_QUEUES =
      TableStatements.buildDistinctQuery(TimerRecord.TABLE, "queue");
  private static final SqlTemplate SELECT_DUE_TIMERS =
      new SqlTemplate(
          TIMERS.getSelectClause() + " WHERE queue = ?1 AND due_at <= ?2 ORDER BY due_at LIMIT ?3",
          TEXT,
          NUMBER,
          NUMBER);

  private final Database database;

  public JdbcStore(Database database) {
    this.database = database;
    database.write(session -> WriterTable.deleteExpiredRows(session, database.getTimeMs()));
  }

  @Override
  public int getWriterCount() {
    return database.isShared() ? POSTGRES_WRITER_COUNT : 1;
  }

  @Override
  public Transaction beginTransaction() {
    return new JdbcTransaction(database.beginWrite());
  }

  @Override
  public boolean isBatchCommitted(WriterId writer, long batchNumber) {
    return database.write(
        session ->
            WriterTable.awaitLastBatch(session, writer, database.getTimeMs()) == batchNumber);
  }

  @Override
  public List<String> listTimerQueues() {
    return database.read(
        session -> {
          Migrations.checkSupported(Migrations.readFormat(session));
          return session.query(
              SELECT_TIMER_QUEUES, JdbcSession.singleTuple(), row -> row.getString(1));
        });
  }

  @Override
  public List<Row> findDueTimers(List<String> queues, long dueByMs, int maxPerQueue) {
    List<Object[]> tuples =
        TableStatements.toTuples(
            queues, queue -> new Object[] {queue, dueByMs, (long) maxPerQueue});
    return database.read(session -> session.query(SELECT_DUE_TIMERS, tuples, TIMERS::readRow));
  }

  @Override
  public List<RowId> findExpiredRows(
      Table<?> table, long cutoffMs, int maxRows, @Nullable Table<?> excludedKeys) {
    String exclusion =
        excludedKeys == null
            ? ""
            : " AND NOT EXISTS (SELECT 1 FROM "
                + excludedKeys.getName()
                + " x WHERE x.key = t.key)";
    String expired = " t WHERE kept_since < ?1" + exclusion + " ORDER BY kept_since LIMIT ?2";
    SqlTemplate sql =
        new SqlTemplate("SELECT key, n FROM " + table.getName() + expired, NUMBER, NUMBER);
    return database.read(
        session ->
            session.query(
                sql,
                JdbcSession.singleTuple(cutoffMs, (long) maxRows),
                TableStatements::readRowId));
  }

  @Override
  public OptionalLong findMinimum(Table<?> table, String column) {
    SqlTemplate sql = new SqlTemplate("SELECT min(" + column + ") FROM " + table.getName());
    return database
        .read(
            session ->
                session.query(
                    sql,
                    JdbcSession.singleTuple(),
                    row ->
                        row.getObject(1) == null
                            ? OptionalLong.empty()
                            : OptionalLong.of(row.getLong(1))))
        .get(0);
  }

  @Override
  public Map<UsageKey, UsageTotals> sumUsage(long fromMs, long toMs, String excludedNodeId) {
    return UsageTable.sumOtherNodes(database, fromMs, toMs, excludedNodeId);
  }

  @Override
  public void purgeDeletedData() {
    database.purgeDeletedData();
  }

  private final class JdbcTransaction implements Transaction {
    private final JdbcSession session;
    private Map<WriterId, Long> lastBatchNumbers = Map.of();

    JdbcTransaction(JdbcSession session) {
      this.session = session;
    }

    @Override
    public Set<EntityKey> tryLock(Collection<EntityKey> keys) {
      return database.translateExceptions(
          () -> {
            Set<EntityKey> locked = new HashSet<>(keys);
            session.tryLock(keys, locked::remove);
            lastBatchNumbers = WriterTable.readLastBatchNumbers(session);
            return locked;
          });
    }

    @Override
    public Map<WriterId, Long> getLastBatchNumbers() {
      return lastBatchNumbers;
    }

    @Override
    public QueryResult read(Table<?> table, List<RowQuery> queries, long maxBytes) {
      return database.translateExceptions(
          () -> TableStatements.of(table).queryRows(session, queries, maxBytes));
    }

    @Override
    public void commit(
        WriterId writer,
        long batchNumber,
        Map<Table<?>, TableChanges> changes,
        Map<UsageKey, UsageTotals> usage) {
      List<BatchUpdate> updates = new ArrayList<>();
      changes.forEach(
          (table, tableChanges) ->
              updates.addAll(TableStatements.of(table).buildUpdates(tableChanges)));
      if (!usage.isEmpty()) {
        updates.add(UsageTable.buildUpsert(writer, usage));
      }
      updates.add(WriterTable.recordBatch(writer, batchNumber, database.getTimeMs()));
      database.translateExceptions(
          () -> {
            // Lock the writer's row before sending COMMIT, so that isBatchCommitted() waits.
            session.update(updates);
            session.commit();
            return batchNumber;
          });
    }

    @Override
    public void close() {
      session.close();
    }
  }
}
