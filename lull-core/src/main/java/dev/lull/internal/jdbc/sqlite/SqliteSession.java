package dev.lull.internal.jdbc.sqlite;

import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pooled SQLite connection with its prepared statements. It runs one transaction at a time. */
final class SqliteSession implements JdbcSession {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteSession.class);
  private static final Pattern POSTGRES_ONLY_CLAUSES =
      Pattern.compile(" COLLATE \"C\"| WITH \\(.*\\)");

  private final Connection connection;
  private final Consumer<SqliteSession> onClose;
  private final Map<String, PreparedStatement> statementCache = new HashMap<>();
  private boolean inTransaction;

  SqliteSession(Connection connection, Consumer<SqliteSession> onClose) {
    this.connection = connection;
    this.onClose = onClose;
  }

  /** Executes a BEGIN statement. The caller must close this session even if that fails. */
  void begin(String beginStatement) throws SQLException {
    inTransaction = true;
    executeStatement(beginStatement);
  }

  /** Returns the first value of a query. It is not cached, since a pragma runs when prepared. */
  long queryNumber(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      rows.next();
      return rows.getLong(1);
    }
  }

  @Override
  public <T> List<T> query(SqlTemplate sql, List<Object[]> tuples, RowMapper<T> mapper)
      throws SQLException {
    return queryUntil(sql, tuples, mapper, results -> false);
  }

  @Override
  public QueryResult queryDocuments(
      SqlTemplate sql, List<Object[]> tuples, RowMapper<Row> mapper, long maxBytes)
      throws SQLException {
    AtomicLong totalChars = new AtomicLong();
    List<Row> rows =
        queryUntil(
            sql, tuples, mapper, row -> totalChars.addAndGet(row.getSizeChars()) >= maxBytes);
    return QueryResult.of(rows, totalChars.get() >= maxBytes);
  }

  private <T> List<T> queryUntil(
      SqlTemplate sql, List<Object[]> tuples, RowMapper<T> mapper, Predicate<T> isLast)
      throws SQLException {
    List<T> results = new ArrayList<>();
    PreparedStatement statement = acquireStatement(sql);
    boolean limitReached = false;
    for (int i = 0; i < tuples.size() && !limitReached; i++) {
      try (ResultSet rows = bind(statement, tuples.get(i)).executeQuery()) {
        while (!limitReached && rows.next()) {
          T result = mapper.mapRow(rows);
          results.add(result);
          limitReached = isLast.test(result);
        }
      }
    }
    statementCache.put(sql.getSingleTupleSql(), statement);
    return results;
  }

  @Override
  public int update(List<BatchUpdate> updates) throws SQLException {
    int updateCount = 0;
    for (BatchUpdate update : updates) {
      PreparedStatement statement = acquireStatement(update.getSql());
      for (Object[] tuple : update.getTuples()) {
        bind(statement, tuple).addBatch();
      }
      updateCount = Arrays.stream(statement.executeBatch()).sum();
      statementCache.put(update.getSql().getSingleTupleSql(), statement);
    }
    return updateCount;
  }

  /** Removes the statement from the cache until it succeeds: the driver finalizes a failed one. */
  private PreparedStatement acquireStatement(SqlTemplate sql) throws SQLException {
    PreparedStatement cached = statementCache.remove(sql.getSingleTupleSql());
    return cached != null ? cached : connection.prepareStatement(sql.getSingleTupleSql());
  }

  private static PreparedStatement bind(PreparedStatement statement, Object[] tuple)
      throws SQLException {
    for (int i = 0; i < tuple.length; i++) {
      statement.setObject(i + 1, tuple[i]);
    }
    return statement;
  }

  @Override
  public void executeStatement(String statement) throws SQLException {
    try (Statement jdbcStatement = connection.createStatement()) {
      jdbcStatement.execute(POSTGRES_ONLY_CLAUSES.matcher(statement).replaceAll(""));
    }
  }

  @Override
  public void tryLock(Collection<EntityKey> keys, Consumer<EntityKey> onLockConflict) {
    // SQLite has one writer, so no key needs a lock.
  }

  @Override
  public void commit() throws SQLException {
    executeStatement("COMMIT");
    inTransaction = false;
  }

  @Override
  public void close() {
    try {
      if (inTransaction) {
        executeStatement("ROLLBACK");
      }
    } catch (SQLException e) {
      LOG.debug(
          "ROLLBACK failed: SQLite rolls back automatically after errors such as a full disk", e);
    } finally {
      inTransaction = false;
      onClose.accept(this);
    }
  }

  void disconnect() {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.warn("The database did not close cleanly; it recovers when next opened", e);
    }
  }
}
