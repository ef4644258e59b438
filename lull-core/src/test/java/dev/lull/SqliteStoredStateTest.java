package dev.lull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoredStateTest extends AbstractStoredStateTest {
  @TempDir Path directory;

  @Override
  LullBuilder createBuilder() {
    return Lull.builder().database(directory.resolve("lull.db"));
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("lull.db"));
  }
}
