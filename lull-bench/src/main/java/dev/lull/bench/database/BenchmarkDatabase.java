package dev.lull.bench.database;

import dev.lull.LullBuilder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A temporary, initially empty database. */
public interface BenchmarkDatabase extends AutoCloseable {
  /** Returns a builder for a node that uses this database. */
  LullBuilder createLullBuilder();

  /** The value of {@code database} in {@code lull.yaml}. */
  String getLocation();

  /** Opens a connection, which the caller must close. */
  Connection openConnection() throws SQLException;

  /** The file name of this database type's dump in the storage format fixtures. */
  String getDumpFileName();

  /** An SQL expression for 32 random hexadecimal digits. */
  String getRandomHexSql();

  /** Statements that configure one connection for bulk loading. */
  List<String> getBulkLoadSettings();

  /** Ends a bulk load with the maintenance that a production database would have had. */
  void runMaintenance();

  /** Executes {@code sql} on a new connection. */
  default void executeSql(String sql) {
    try (Connection connection = openConnection();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Sums the lengths of the stored documents of runs and their tasks, which are ASCII here. Keys,
   * indexes and compression are not counted. No node may be running on SQLite.
   */
  default long measureRunBytes() {
    String sql =
        "SELECT sum(length(doc)) FROM"
            + " (SELECT doc FROM lull_runs UNION ALL SELECT doc FROM lull_tasks) AS documents";
    try (Connection connection = openConnection();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Deletes the data. */
  @Override
  void close();
}
