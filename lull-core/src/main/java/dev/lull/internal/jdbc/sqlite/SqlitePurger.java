package dev.lull.internal.jdbc.sqlite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes every copy of deleted data from a SQLite file and its WAL.
 *
 * <p>{@code secure_delete} zeroes a row where it is, but not the copies that B-tree rebalancing
 * left in the unused bytes of other pages. {@code VACUUM} removes those, but blocks writes while it
 * rewrites the whole file. So a purge scans the file in chunks, without a lock, and blocks
 * transactions only to checkpoint the WAL and to scrub the pages that need it.
 */
final class SqlitePurger implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SqlitePurger.class);

  /** Bounds the time for which transactions are blocked: 16 MB at the default page size. */
  private static final int PAGES_PER_CHUNK = 4096;

  /** Only another process can hold a lock then, and a backup holds it for too long to wait. */
  private static final int CHECKPOINT_BUSY_TIMEOUT_MS = 100;

  private final SqliteSessionPool sessions;
  private final SqlitePages pages;

  SqlitePurger(Path file, SqliteSessionPool sessions) throws SQLException, IOException {
    this.sessions = sessions;
    try (SqliteSession writer = sessions.acquireWriter()) {
      vacuumIfFormat1(file, writer);
      int pageSize = (int) writer.queryNumber("PRAGMA page_size");
      this.pages = new SqlitePages(file, pageSize, writer.queryNumber("PRAGMA auto_vacuum") != 0);
    }
  }

  /**
   * Format 1 was written without {@code secure_delete}, so its freelist and overflow pages hold old
   * data too. This precedes the migrations, so that it is repeated if the process dies.
   */
  private static void vacuumIfFormat1(Path file, SqliteSession writer) throws SQLException {
    if (writer.queryNumber("SELECT count(*) FROM sqlite_master WHERE name = 'lull_format'") == 1
        && writer.queryNumber("SELECT max(version) FROM lull_format") == 1) {
      LOG.info("Rebuilding {} once, to remove the data that earlier versions deleted", file);
      writer.executeStatement("VACUUM");
      writer.executeStatement("PRAGMA wal_checkpoint(TRUNCATE)");
    }
  }

  synchronized void purgeDeletedData() throws SQLException, IOException {
    // SQLite renumbers pages, so it can move unused bytes into a chunk that is already scanned.
    // Without automatic checkpoints, every page that changes is still in the WAL at the next chunk.
    long checkpointPages = setAutoCheckpoint(0);
    try {
      long lastPage = 0;
      do {
        scrubChunk(pages.findPagesToScrub(lastPage + 1, lastPage + PAGES_PER_CHUNK));
        pages.syncFile();
        lastPage += PAGES_PER_CHUNK;
      } while (lastPage < pages.countPages());
    } finally {
      setAutoCheckpoint(checkpointPages);
    }
  }

  private long setAutoCheckpoint(long pageCount) throws SQLException {
    try (SqliteSession writer = sessions.acquireWriter()) {
      return replacePragma(writer, "wal_autocheckpoint", pageCount);
    }
  }

  private void scrubChunk(Set<Long> pageNumbers) throws SQLException, IOException {
    // A checkpoint cannot truncate the WAL during a read. Writes continue until the reads end.
    List<SqliteSession> readers = sessions.acquireAllReaders();
    try (SqliteSession writer = sessions.acquireWriter()) {
      pageNumbers.addAll(pages.listWalPages());
      truncateWal(writer);
      // The writer would otherwise write its cached, unscrubbed copies of the pages back.
      writer.executeStatement("PRAGMA shrink_memory");
      writer.begin("BEGIN IMMEDIATE");
      pages.scrubPages(pageNumbers);
    } finally {
      readers.forEach(SqliteSession::close);
    }
  }

  private static void truncateWal(SqliteSession writer) throws SQLException {
    long busyTimeoutMs = replacePragma(writer, "busy_timeout", CHECKPOINT_BUSY_TIMEOUT_MS);
    try {
      writer.executeStatement("PRAGMA wal_checkpoint(TRUNCATE)");
    } finally {
      replacePragma(writer, "busy_timeout", busyTimeoutMs);
    }
  }

  /** Sets a pragma and returns its previous value. */
  private static long replacePragma(SqliteSession session, String name, long value)
      throws SQLException {
    long previous = session.queryNumber("PRAGMA " + name);
    session.executeStatement("PRAGMA " + name + " = " + value);
    return previous;
  }

  @Override
  public void close() {
    try {
      pages.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the database file", e);
    }
  }
}
