package dev.lull.internal.jdbc.sqlite;

import dev.lull.internal.jdbc.sql.Dialect;
import dev.lull.internal.jdbc.sql.JdbcSession;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.annotation.Nullable;

/** SQLite, in a file that this process has locked, or in memory for tests. */
public final class SqliteDialect implements Dialect {
  private static final int READER_COUNT = 2;
  private static final int SQLITE_TOOBIG = 18;
  private static final int SQLITE_CONSTRAINT = 19;

  private final SqliteSessionPool sessions;

  // Both are null for an in-memory database.
  private final @Nullable DatabaseFileLock fileLock;
  private final @Nullable SqlitePurger purger;

  private SqliteDialect(
      SqliteSessionPool sessions,
      @Nullable DatabaseFileLock fileLock,
      @Nullable SqlitePurger purger) {
    this.sessions = sessions;
    this.fileLock = fileLock;
    this.purger = purger;
  }

  public static SqliteDialect openFile(Path file) throws SQLException, IOException {
    DatabaseFileLock fileLock = DatabaseFileLock.acquire(file);
    SqliteSessionPool sessions = null;
    try {
      // A URI escapes '?', which the driver would otherwise parse as the start of options.
      sessions = new SqliteSessionPool("jdbc:sqlite:" + fileLock.getFile().toUri(), READER_COUNT);
      return new SqliteDialect(sessions, fileLock, new SqlitePurger(fileLock.getFile(), sessions));
    } catch (SQLException | IOException e) {
      if (sessions != null) {
        sessions.close();
      }
      fileLock.release();
      throw e;
    }
  }

  public static SqliteDialect openInMemory() throws SQLException {
    // An in-memory database is private to one connection.
    return new SqliteDialect(new SqliteSessionPool("jdbc:sqlite::memory:", 0), null, null);
  }

  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public long getTimeMs() {
    return System.currentTimeMillis();
  }

  @Override
  public JdbcSession beginWrite() throws SQLException {
    return beginTransaction(sessions.acquireWriter(), "BEGIN IMMEDIATE");
  }

  @Override
  public JdbcSession beginRead() throws SQLException {
    return beginTransaction(sessions.acquireReader(), "BEGIN");
  }

  private static JdbcSession beginTransaction(SqliteSession session, String beginStatement)
      throws SQLException {
    try {
      session.begin(beginStatement);
      return session;
    } catch (SQLException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public JdbcSession beginMigration() throws SQLException {
    return beginWrite();
  }

  @Override
  public void purgeDeletedData() throws SQLException, IOException {
    if (purger != null) {
      purger.purgeDeletedData();
    }
  }

  @Override
  public boolean isDataError(SQLException failure) {
    return failure.getErrorCode() == SQLITE_TOOBIG || failure.getErrorCode() == SQLITE_CONSTRAINT;
  }

  @Override
  public void close() {
    sessions.close();
    if (purger != null) {
      purger.close();
    }
    if (fileLock != null) {
      fileLock.release();
    }
  }
}
