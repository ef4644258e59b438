package dev.lull.internal.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A PostgreSQL transaction, which executes a statement for all its tuples at once. A statement
 * whose result is not needed yet is pipelined with the next one.
 */
final class PostgresSession implements JdbcSession {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresSession.class);

  /**
   * Returns the lock ids that are held elsewhere. Advisory locks also work for keys without rows,
   * and write nothing. Acquisition never blocks, so batches cannot deadlock, and a key that a
   * frozen node holds delays no other key.
   */
  private static final SqlTemplate TRY_LOCK =
      new SqlTemplate("SELECT ?1 WHERE NOT pg_try_advisory_xact_lock(?1)", Column.Type.NUMBER);

  /** A server that fails without closing the socket must not block a thread indefinitely. */
  private static final int NETWORK_TIMEOUT_MS = 30_000;

  private final Connection connection;
  private final StatementPipeline pipeline;

  // Restored on close, since not every pool resets them.
  private boolean originalAutoCommit;
  private int originalTimeoutMs;

  PostgresSession(Connection connection) {
    this.connection = connection;
    this.pipeline = new StatementPipeline(connection);
  }

  /** Begins the transaction, and queues {@code setupSql}, which applies its settings. */
  void begin(String setupSql, StatementPipeline.RowHandler rowHandler) throws SQLException {
    originalAutoCommit = connection.getAutoCommit();
    originalTimeoutMs = connection.getNetworkTimeout();
    setNetworkTimeout(originalTimeoutMs == 0 ? NETWORK_TIMEOUT_MS : originalTimeoutMs);
    connection.setAutoCommit(false);
    // A read after acquiring a lock must see everything that was committed before it.
    pipeline.add("SET TRANSACTION ISOLATION LEVEL READ COMMITTED", row -> {});
    pipeline.add(setupSql, rowHandler);
  }

  /** Sets the socket read timeout; 0 disables it. */
  void setNetworkTimeout(int timeoutMs) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, timeoutMs);
  }

  @Override
  public <T> List<T> query(SqlTemplate sql, List<Object[]> tuples, RowMapper<T> mapper)
      throws SQLException {
    return query(sql.getArraySql(), sql, tuples, mapper);
  }

  /** The driver buffers an entire result, so the server must truncate it. */
  @Override
  public QueryResult queryDocuments(
      SqlTemplate sql, List<Object[]> tuples, RowMapper<Row> mapper, long maxBytes)
      throws SQLException {
    String text =
        "SELECT * FROM (SELECT *, sum(octet_length(doc)) OVER (ROWS UNBOUNDED PRECEDING) AS total"
            + (" FROM (" + sql.getArraySql() + ") AS every) AS sized")
            + (" WHERE total - octet_length(doc) < " + maxBytes);
    AtomicLong totalBytes = new AtomicLong();
    RowMapper<Row> countingMapper =
        row -> {
          totalBytes.set(row.getLong("total"));
          return mapper.mapRow(row);
        };
    return QueryResult.of(query(text, sql, tuples, countingMapper), totalBytes.get() >= maxBytes);
  }

  private <T> List<T> query(
      String text, SqlTemplate sql, List<Object[]> tuples, RowMapper<T> mapper)
      throws SQLException {
    List<T> results = new ArrayList<>();
    pipeline.add(text, row -> results.add(mapper.mapRow(row)));
    pipeline.bind(sql, tuples);
    pipeline.execute();
    return results;
  }

  @Override
  public int update(List<BatchUpdate> updates) throws SQLException {
    for (BatchUpdate update : updates) {
      pipeline.add(update.getSql().getArraySql(), row -> {});
      pipeline.bind(update.getSql(), update.getTuples());
    }
    return pipeline.execute();
  }

  @Override
  public void executeStatement(String statement) throws SQLException {
    pipeline.add(statement, row -> {});
    pipeline.execute();
  }

  @Override
  public void tryLock(Collection<EntityKey> keys, Consumer<EntityKey> onLockConflict)
      throws SQLException {
    Map<Long, List<EntityKey>> keysByLockId =
        keys.stream().collect(Collectors.groupingBy(EntityKey::getHash));
    pipeline.add(
        TRY_LOCK.getArraySql(),
        row -> requireNonNull(keysByLockId.get(row.getLong(1))).forEach(onLockConflict));
    pipeline.bind(
        TRY_LOCK, TableStatements.toTuples(keysByLockId.keySet(), lock -> new Object[] {lock}));
  }

  @Override
  public void commit() throws SQLException {
    connection.commit();
  }

  @Override
  public void close() {
    try (connection) {
      connection.rollback();
      connection.setAutoCommit(originalAutoCommit);
      setNetworkTimeout(originalTimeoutMs);
    } catch (SQLException e) {
      LOG.debug("Discarded a broken connection and its transaction", e);
    }
  }
}
