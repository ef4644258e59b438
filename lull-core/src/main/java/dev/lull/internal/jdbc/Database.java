package dev.lull.internal.jdbc;

import dev.lull.internal.jdbc.migration.Migrations;
import dev.lull.internal.jdbc.postgres.NotificationChannel;
import dev.lull.internal.jdbc.postgres.PostgresDialect;
import dev.lull.internal.jdbc.sql.Dialect;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sqlite.SqliteDialect;
import dev.lull.internal.storage.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.annotation.Nullable;
import javax.sql.DataSource;

/** An open, migrated database. It translates JDBC exceptions to {@link StoreException}s. */
public final class Database implements AutoCloseable {
  private final Dialect dialect;

  /** A supplier that may throw JDBC or I/O exceptions. */
  @FunctionalInterface
  interface SqlSupplier<T> {
    T run() throws SQLException, IOException;
  }

  /** A function that runs within one transaction. */
  @FunctionalInterface
  public interface TransactionCallback<T> {
    T runInTransaction(JdbcSession session) throws SQLException;
  }

  private Database(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Opens a SQLite file, and creates it if missing. */
  public static Database openSqlite(Path file) {
    return open("the database " + file, () -> SqliteDialect.openFile(file));
  }

  /** Opens an in-memory SQLite database, which is discarded on close. */
  public static Database openInMemory() {
    return open("an in-memory database", SqliteDialect::openInMemory);
  }

  /** Opens PostgreSQL in {@code schema}, or in the connection's default schema if that is null. */
  public static Database openPostgres(DataSource pool, @Nullable String schema, Duration lease) {
    return open("the PostgreSQL database", () -> createPostgresDialect(pool, schema, lease));
  }

  private static Dialect createPostgresDialect(
      DataSource pool, @Nullable String schema, Duration lease) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      String product = connection.getMetaData().getDatabaseProductName();
      int version = connection.getMetaData().getDatabaseMajorVersion();
      if (!product.equals("PostgreSQL") || version < 12) {
        throw new SQLException("it is " + product + " " + version + ", not PostgreSQL 12 or later");
      }
    }
    return new PostgresDialect(pool, schema, lease);
  }

  private static Database open(String description, SqlSupplier<Dialect> dialectFactory) {
    Dialect dialect = null;
    try {
      dialect = dialectFactory.run();
      Migrations.apply(dialect);
      return new Database(dialect);
    } catch (SQLException | IOException e) {
      if (dialect != null) {
        dialect.close();
      }
      String cause = describeError(e);
      if (cause.contains("unsupported startup parameter")) {
        cause += ". Add it to the pooler's ignore_startup_parameters";
      }
      throw new StoreException("cannot open " + description + ": " + cause, true, e);
    }
  }

  /** Whether other nodes may use the database too. */
  public boolean isShared() {
    return dialect.isShared();
  }

  /** Returns the database's time, which all nodes share. */
  public long getTimeMs() {
    return dialect.getTimeMs();
  }

  /**
   * Removes every copy of deleted or overwritten data from a SQLite file and its WAL. It blocks for
   * a time that is linear in the file's size, while other transactions continue. The calling thread
   * must have no open transaction. It does nothing on PostgreSQL or in memory.
   *
   * @throws StoreException if copies may remain, as while a backup reads the file. Call it again.
   */
  public void purgeDeletedData() {
    try {
      dialect.purgeDeletedData();
    } catch (SQLException | IOException e) {
      throw new StoreException("cannot purge deleted data: " + describeError(e), true, e);
    }
  }

  /**
   * Opens a channel to the other nodes. Returns empty if the database or its connection has none.
   */
  public Optional<NotificationChannel> openNotificationChannel(String name) {
    return dialect instanceof PostgresDialect
        ? translateExceptions(() -> ((PostgresDialect) dialect).openNotificationChannel(name))
        : Optional.empty();
  }

  JdbcSession beginWrite() {
    return translateExceptions(dialect::beginWrite);
  }

  /** Runs {@code callback} in a transaction that is rolled back afterwards. */
  public <T> T read(TransactionCallback<T> callback) {
    return translateExceptions(
        () -> {
          try (JdbcSession session = dialect.beginRead()) {
            return callback.runInTransaction(session);
          }
        });
  }

  /** Runs {@code callback} in a transaction, and commits it. */
  public <T> T write(TransactionCallback<T> callback) {
    return translateExceptions(
        () -> {
          try (JdbcSession session = dialect.beginWrite()) {
            T result = callback.runInTransaction(session);
            session.commit();
            return result;
          }
        });
  }

  <T> T translateExceptions(SqlSupplier<T> callback) {
    try {
      return callback.run();
    } catch (SQLException | IOException e) {
      boolean isDataError = e instanceof SQLException && dialect.isDataError((SQLException) e);
      throw new StoreException(describeError(e), !isDataError, null);
    }
  }

  /** Uses only each message's first line: PostgreSQL's detail lines quote user text. */
  private static String describeError(Throwable failure) {
    String message = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    Throwable cause = failure.getCause();
    return cause instanceof SQLException ? message + " " + describeError(cause) : message;
  }

  @Override
  public void close() {
    dialect.close();
  }
}
