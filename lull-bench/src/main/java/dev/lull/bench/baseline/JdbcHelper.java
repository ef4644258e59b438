package dev.lull.bench.baseline;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** Plain JDBC in auto-commit mode: each statement is one transaction and one round trip. */
final class JdbcHelper {
  /** Maps the current row of a result set. */
  interface RowMapper<T> {
    T mapRow(ResultSet row) throws SQLException;
  }

  private final DataSource pool;

  JdbcHelper(DataSource pool) {
    this.pool = pool;
  }

  /** Loads the resource {@code name.sql} from this package and strips its comments. */
  static String loadSql(String name) {
    try (InputStream resource = JdbcHelper.class.getResourceAsStream(name + ".sql")) {
      return new String(resource.readAllBytes(), StandardCharsets.UTF_8).replaceAll("--.*\n", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the number of changed rows. */
  int executeUpdate(String sql, Object... parameters) {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      return bindParameters(statement, parameters).executeUpdate();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  <T> List<T> executeQuery(String sql, RowMapper<T> mapper, Object... parameters) {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bindParameters(statement, parameters).executeQuery()) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(mapper.mapRow(rows));
      }
      return results;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static PreparedStatement bindParameters(PreparedStatement statement, Object... parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }
}
