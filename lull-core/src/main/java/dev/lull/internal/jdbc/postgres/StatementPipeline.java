package dev.lull.internal.jdbc.postgres;

import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.storage.Column;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Sends several PostgreSQL statements in one round trip. Each has its own snapshot. */
final class StatementPipeline {
  /** Consumes the current row of a result set. */
  @FunctionalInterface
  interface RowHandler {
    void handleRow(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final List<String> statements = new ArrayList<>();
  private final List<RowHandler> rowHandlers = new ArrayList<>();
  private final List<Array> parameters = new ArrayList<>();

  StatementPipeline(Connection connection) {
    this.connection = connection;
  }

  void add(String text, RowHandler rowHandler) {
    statements.add(text);
    rowHandlers.add(rowHandler);
  }

  /** Binds the tuples to the statement that was added last, as an array for each parameter. */
  void bind(SqlTemplate sql, List<Object[]> tuples) throws SQLException {
    for (int parameterIndex = 0;
        parameterIndex < sql.getParameterTypes().size();
        parameterIndex++) {
      boolean text = sql.getParameterTypes().get(parameterIndex) == Column.Type.TEXT;
      Object[] values = text ? new String[tuples.size()] : new Long[tuples.size()];
      for (int tupleIndex = 0; tupleIndex < values.length; tupleIndex++) {
        values[tupleIndex] = tuples.get(tupleIndex)[parameterIndex];
      }
      parameters.add(connection.createArrayOf(text ? "text" : "int8", values));
    }
  }

  /** Executes the statements, and returns the update count of the last one. */
  int execute() throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(String.join(";", statements))) {
      for (int i = 0; i < parameters.size(); i++) {
        statement.setArray(i + 1, parameters.get(i));
      }
      statement.execute();
      int updateCount = 0;
      for (RowHandler rowHandler : rowHandlers) {
        ResultSet rows = statement.getResultSet();
        while (rows != null && rows.next()) {
          rowHandler.handleRow(rows);
        }
        updateCount = statement.getUpdateCount();
        statement.getMoreResults();
      }
      return updateCount;
    } finally {
      List.of(statements, rowHandlers, parameters).forEach(List::clear);
    }
  }
}
