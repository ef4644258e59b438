package dev.lull.internal.jdbc.sql;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** An open transaction on one connection. Closing it without a commit rolls it back. */
public interface JdbcSession extends AutoCloseable {

  /** Maps the current row of a result set. */
  @FunctionalInterface
  interface RowMapper<T> {
    T mapRow(ResultSet row) throws SQLException;
  }

  /** Runs a query for each tuple. */
  <T> List<T> query(SqlTemplate sql, List<Object[]> tuples, RowMapper<T> mapper)
      throws SQLException;

  /** Runs a query for each tuple, until the {@code doc} values total {@code maxBytes}. */
  QueryResult queryDocuments(
      SqlTemplate sql, List<Object[]> tuples, RowMapper<Row> mapper, long maxBytes)
      throws SQLException;

  /** Runs {@code updates} in order, and returns the update count of the last one. */
  int update(List<BatchUpdate> updates) throws SQLException;

  /** Runs a statement without parameters or results, such as DDL. */
  void executeStatement(String statement) throws SQLException;

  /**
   * Locks the unlocked {@code keys}. The others are passed to {@code onLockConflict} by the end of
   * the next query.
   */
  void tryLock(Collection<EntityKey> keys, Consumer<EntityKey> onLockConflict) throws SQLException;

  void commit() throws SQLException;

  @Override
  void close();

  /** Returns a list that contains one tuple of {@code parameters}. */
  static List<Object[]> singleTuple(Object... parameters) {
    return Collections.singletonList(parameters);
  }
}
