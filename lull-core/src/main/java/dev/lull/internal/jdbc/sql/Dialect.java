package dev.lull.internal.jdbc.sql;

import java.io.IOException;
import java.sql.SQLException;

/** The operations that differ between SQLite and PostgreSQL. */
public interface Dialect extends AutoCloseable {

  /** Whether other nodes may use the database too. */
  boolean isShared();

  /** Returns the database's time, which all nodes share. */
  long getTimeMs();

  JdbcSession beginWrite() throws SQLException;

  JdbcSession beginRead() throws SQLException;

  /** Begins a transaction that excludes other nodes' migrations. */
  JdbcSession beginMigration() throws SQLException;

  /** Removes the content of deleted rows from the database's files, where Lull controls them. */
  void purgeDeletedData() throws SQLException, IOException;

  /** Whether the statement's data caused {@code failure}, rather than the database's state. */
  boolean isDataError(SQLException failure);

  @Override
  void close();
}
