package dev.lull.bench.database;

import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.Verify;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * Loads a database quickly by cloning rows that Lull wrote. Clones have unique names and random
 * keys, so they affect indexes and lists as real rows do, but cannot be looked up by name. No node
 * may be running.
 */
public final class RowCloner {
  /** The first character of a key encodes its kind, so a clone keeps it. */
  private static final String CREATE_CLONE_NAMES_SQL =
      "CREATE TEMP TABLE copies AS WITH RECURSIVE numbers(i) AS"
          + " (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < %d)"
          + " SELECT substr(substr(key, 1, 1) || %s, 1, length(key)) AS new_key,"
          + " '%s-' || i AS new_name FROM numbers, %s AS original ORDER BY 1";

  private static final String CLONE_ROWS_SQL =
      "INSERT INTO %1$s SELECT %2$s FROM copies CROSS JOIN %1$s WHERE key = %3$s";

  private final BenchmarkDatabase database;

  public RowCloner(BenchmarkDatabase database) {
    this.database = database;
  }

  /** Clones a conversation and its events, as {@code id-1}, {@code id-2} and so on. */
  public void cloneAnsweredConversation(String id, int cloneCount) {
    cloneRows(id, cloneCount, List.of("lull_conversations", "lull_events"));
  }

  /** Clones a conversation, its events and its timer, as {@code id-1}, {@code id-2} and so on. */
  public void cloneWaitingConversation(String id, int cloneCount) {
    cloneRows(id, cloneCount, List.of("lull_conversations", "lull_events", "lull_timers"));
  }

  /** Clones a finished run, as {@code subject-1}, {@code subject-2} and so on. */
  public void cloneRun(String subject, int cloneCount) {
    cloneRows(subject, cloneCount, List.of("lull_runs"));
  }

  /**
   * Finds the key for {@code name} in the first table, and clones its rows in all {@code tables}.
   */
  public void cloneRows(String name, int cloneCount, List<String> tables) {
    String sourceKeySql =
        ReportPrinter.format("(SELECT key FROM %s WHERE name = '%s')", tables.get(0), name);
    try (Connection connection = database.openConnection();
        Statement statement = connection.createStatement()) {
      for (String setting : database.getBulkLoadSettings()) {
        statement.execute(setting);
      }
      statement.execute(
          ReportPrinter.format(
              CREATE_CLONE_NAMES_SQL, cloneCount, database.getRandomHexSql(), name, sourceKeySql));
      for (String table : tables) {
        String columns = String.join(", ", getColumnExpressions(statement, table, name));
        int rowCount =
            statement.executeUpdate(
                ReportPrinter.format(CLONE_ROWS_SQL, table, columns, sourceKeySql));
        Verify.checkState(rowCount >= cloneCount, "name %s has no rows in table %s", name, table);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> getColumnExpressions(Statement statement, String table, String name)
      throws SQLException {
    List<String> columns = new ArrayList<>();
    try (ResultSet emptyResult = statement.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
      ResultSetMetaData metadata = emptyResult.getMetaData();
      for (int i = 1; i <= metadata.getColumnCount(); i++) {
        columns.add(getColumnExpression(metadata.getColumnName(i), name));
      }
    }
    return columns;
  }

  private static String getColumnExpression(String column, String name) {
    switch (column) {
      case "key":
        return "new_key";
      case "name":
        return ReportPrinter.format("replace(name, '%s', new_name)", name);
      case "doc":
        return ReportPrinter.format("replace(replace(doc, '%s', new_name), key, new_key)", name);
      default:
        return column;
    }
  }
}
