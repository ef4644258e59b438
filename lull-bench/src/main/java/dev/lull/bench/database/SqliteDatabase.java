package dev.lull.bench.database;

import dev.lull.Lull;
import dev.lull.LullBuilder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;

/** A SQLite file in a temporary directory. */
final class SqliteDatabase implements BenchmarkDatabase {
  private final TempDirectory directory = new TempDirectory();
  private final Path file = directory.resolve("lull.db");

  @Override
  public LullBuilder createLullBuilder() {
    return Lull.builder().database(file);
  }

  @Override
  public String getLocation() {
    return file.toString();
  }

  @Override
  public Connection openConnection() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + file);
  }

  @Override
  public String getDumpFileName() {
    return "sqlite.sql";
  }

  @Override
  public String getRandomHexSql() {
    return "lower(hex(randomblob(16)))";
  }

  @Override
  public List<String> getBulkLoadSettings() {
    return List.of(
        "PRAGMA journal_mode = OFF", "PRAGMA cache_size = -1000000", "PRAGMA temp_store = MEMORY");
  }

  @Override
  public void runMaintenance() {
    executeSql("PRAGMA journal_mode = WAL");
  }

  @Override
  public void close() {
    directory.close();
  }

  @Override
  public String toString() {
    return "SQLite";
  }
}
