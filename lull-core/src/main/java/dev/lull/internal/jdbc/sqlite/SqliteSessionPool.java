package dev.lull.internal.jdbc.sqlite;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** The connection pool of a SQLite database. Closing an acquired session returns it to the pool. */
final class SqliteSessionPool implements AutoCloseable {
  private final List<SqliteSession> allSessions = new ArrayList<>();
  private final BlockingQueue<SqliteSession> idleWriter = new ArrayBlockingQueue<>(1, true);
  private final BlockingQueue<SqliteSession> idleReaders;
  private final int readerCount;

  /** Opens one writer and {@code readerCount} readers. With no readers, the writer also reads. */
  SqliteSessionPool(String url, int readerCount) throws SQLException {
    this.readerCount = readerCount;
    this.idleReaders = readerCount == 0 ? idleWriter : new ArrayBlockingQueue<>(readerCount, true);
    try {
      openSession(
          url,
          idleWriter,
          "journal_mode = WAL",
          "synchronous = FULL",
          "secure_delete = ON",
          "cache_size = -65536",
          // A frequently written page is then checkpointed once for many commits.
          "wal_autocheckpoint = 16000",
          "journal_size_limit = 134217728");
      for (int i = 0; i < readerCount; i++) {
        openSession(url, idleReaders, "query_only = ON");
      }
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  private void openSession(String url, BlockingQueue<SqliteSession> idle, String... pragmas)
      throws SQLException {
    SqliteSession session = new SqliteSession(DriverManager.getConnection(url), idle::add);
    allSessions.add(session);
    for (String pragma : pragmas) {
      session.executeStatement("PRAGMA " + pragma);
    }
    idle.add(session);
  }

  SqliteSession acquireWriter() throws SQLException {
    return acquireSession(idleWriter);
  }

  SqliteSession acquireReader() throws SQLException {
    return acquireSession(idleReaders);
  }

  /** Waits for all open reads to end. Only one thread at a time may call it. */
  List<SqliteSession> acquireAllReaders() throws SQLException {
    List<SqliteSession> readers = new ArrayList<>();
    try {
      while (readers.size() < readerCount) {
        readers.add(acquireReader());
      }
      return readers;
    } catch (SQLException e) {
      readers.forEach(SqliteSession::close);
      throw e;
    }
  }

  private static SqliteSession acquireSession(BlockingQueue<SqliteSession> idle)
      throws SQLException {
    try {
      return idle.take();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("interrupted while waiting for the database", e);
    }
  }

  @Override
  public void close() {
    allSessions.forEach(SqliteSession::disconnect);
  }
}
