package dev.lull.internal.jdbc.postgres;

import dev.lull.internal.jdbc.sql.Dialect;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.storage.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import javax.sql.DataSource;

/** PostgreSQL, shared by any number of nodes. */
public final class PostgresDialect implements Dialect {
  /** "lullmigr" in ASCII. A key's lock id has only 60 bits, so the two never collide. */
  private static final long MIGRATION_LOCK = 0x6c756c6c6d696772L;

  private static final long TOLERATED_DRIFT_MS = 50;
  private static final String PROTOCOL_VIOLATION = "08P01";

  /** The planner estimates new tables as empty, and would cache a full-scan plan for them. */
  private static final List<String> DISABLED_PLAN_TYPES =
      List.of("seqscan", "bitmapscan", "hashjoin", "mergejoin");

  private final DataSource pool;
  private final @Nullable String schema;
  private final String sessionSetupSql;
  private volatile long clockOffsetMs;

  public PostgresDialect(DataSource pool, @Nullable String schema, Duration lease) {
    this.pool = pool;
    this.schema = schema;
    this.sessionSetupSql = buildSessionSetupSql(schema, lease.toMillis());
  }

  /** All settings are transaction-local, so the pool can be shared with the application. */
  private static String buildSessionSetupSql(@Nullable String schema, long leaseMs) {
    List<String> settings = new ArrayList<>();
    // A frozen node's locks must be released before its leases expire.
    String timeoutMs = "'" + Math.min(leaseMs * 2 / 3, Integer.MAX_VALUE) + "'";
    settings.add(formatLocalSetting("idle_in_transaction_session_timeout", timeoutMs));
    settings.add(formatLocalSetting("lock_timeout", timeoutMs));
    settings.add(
        formatLocalSetting(
            "synchronous_commit",
            "coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on')"));
    DISABLED_PLAN_TYPES.forEach(
        plan -> settings.add(formatLocalSetting("enable_" + plan, "'off'")));
    settings.add(formatLocalSetting("plan_cache_mode", "'force_generic_plan'"));
    settings.add(formatLocalSetting("jit", "'off'"));
    if (schema != null) {
      settings.add(formatLocalSetting("search_path", "'\"" + schema + "\"'"));
    }
    return "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint, pg_backend_pid(), "
        + String.join(", ", settings);
  }

  private static String formatLocalSetting(String setting, String value) {
    return "set_config('" + setting + "', " + value + ", true)";
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public long getTimeMs() {
    return System.currentTimeMillis() + clockOffsetMs;
  }

  @Override
  public JdbcSession beginWrite() throws SQLException {
    return beginSession();
  }

  private PostgresSession beginSession() throws SQLException {
    Connection connection = pool.getConnection();
    PostgresSession session = new PostgresSession(connection);
    try {
      long sentAtMs = System.currentTimeMillis();
      session.begin(
          sessionSetupSql,
          row -> {
            adjustClockOffset(row.getLong(1), sentAtMs);
            PoolerDetector.adaptConnection(connection, row.getInt(2));
          });
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * Timers and leases are compared across nodes, so each node tracks the database's time. It was
   * sampled at an unknown point of the round trip, so the offset changes by the minimum amount.
   */
  private void adjustClockOffset(long databaseTimeMs, long sentAtMs) {
    long offset = clockOffsetMs;
    long minOffset = databaseTimeMs - System.currentTimeMillis();
    long maxOffset = databaseTimeMs - sentAtMs;
    long clampedOffset = Math.max(minOffset, Math.min(offset, maxOffset));
    if (Math.abs(clampedOffset - offset) > TOLERATED_DRIFT_MS) {
      clockOffsetMs = clampedOffset;
    }
  }

  @Override
  public JdbcSession beginRead() throws SQLException {
    return beginSession();
  }

  @Override
  public JdbcSession beginMigration() throws SQLException {
    PostgresSession session = beginSession();
    try {
      checkPipeliningSupported(session);
      session.setNetworkTimeout(0);
      session.executeStatement("SET LOCAL lock_timeout = 0");
      session.executeStatement("SET LOCAL idle_in_transaction_session_timeout = '1min'");
      session.executeStatement("SELECT pg_advisory_xact_lock(" + MIGRATION_LOCK + ")");
      // Even IF NOT EXISTS requires the CREATE privilege, which Lull's role may lack.
      if (schema != null && !hasSchema(session, schema)) {
        session.executeStatement("CREATE SCHEMA \"" + schema + "\"");
      }
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** A driver that forces binary results confuses the columns of pipelined queries. */
  private static void checkPipeliningSupported(JdbcSession session) throws SQLException {
    try {
      session.executeStatement("SELECT 1; SELECT 1, 2");
    } catch (SQLException e) {
      if (PROTOCOL_VIOLATION.equals(e.getSQLState())) {
        throw new SQLException("the driver cannot pipeline queries. Remove prepareThreshold=-1");
      }
      throw e;
    }
  }

  private static boolean hasSchema(JdbcSession session, String schema) throws SQLException {
    SqlTemplate selectSchema =
        new SqlTemplate("SELECT 1 FROM pg_namespace WHERE nspname = ?1", Column.Type.TEXT);
    return !session.query(selectSchema, JdbcSession.singleTuple(schema), row -> true).isEmpty();
  }

  /**
   * Starts listening to a channel. Returns empty behind a pooler, with another driver, or if the
   * pool has no second connection.
   *
   * @param name an SQL identifier in lower case
   */
  public Optional<NotificationChannel> openNotificationChannel(String name) throws SQLException {
    return NotificationChannel.open(pool, name);
  }

  @Override
  public void purgeDeletedData() {
    // Only the server can remove dead tuples and WAL segments.
  }

  @Override
  public boolean isDataError(SQLException failure) {
    // SQLSTATE classes: data exception, constraint violation, program limit exceeded.
    return Pattern.matches("(22|23|54)...", String.valueOf(failure.getSQLState()));
  }

  @Override
  public void close() {
    // The application owns the pool.
  }
}
