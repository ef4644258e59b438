package dev.lull.upgrade;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.Query;
import dev.lull.fixtures.Postgres;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Writes the fixtures of the current storage format. See {@code formats/README.md}. */
@EnabledIfSystemProperty(named = "lull.format", matches = "\\d+")
class FixtureGenerator {
  private final Path outputDirectory =
      Path.of("src/test/resources/formats", System.getProperty("lull.format"));

  @Test
  void writeSqliteFixture(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("lull.db");
    writeFixture("sqlite", Lull.builder().database(file), () -> dumpSqlite(file));
  }

  @Test
  void writePostgresFixture() throws Exception {
    String database = Postgres.getSharedCluster().createDatabase();
    try (HikariDataSource pool = Postgres.getSharedCluster().createPool(database, 4)) {
      writeFixture(
          "postgres",
          Lull.builder().database(pool),
          () -> Postgres.getSharedCluster().dumpDatabase(database));
    }
  }

  /** Dumps the database while the node is open, so that it has the leases that a crash leaves. */
  private void writeFixture(String name, LullBuilder builder, Callable<String> dump)
      throws Exception {
    Files.createDirectories(outputDirectory);
    try (FixtureScenario scenario = new FixtureScenario(builder)) {
      Lull lull = scenario.storeAllStates();
      assertThat(lull.health().queuedCommands()).isZero();
      Files.writeString(outputDirectory.resolve(name + ".sql"), dump.call());
      Files.writeString(
          outputDirectory.resolve(name + "-views.jsonl"),
          readViews(lull, scenario).stream().map(view -> view + "\n").collect(joining()));
    }
  }

  private static List<JsonNode> readViews(Lull lull, FixtureScenario scenario) {
    Query all = Query.all().limit(1000);
    List<JsonNode> views = new ArrayList<>();
    for (ConversationSummary summary : lull.conversations(all).join().items()) {
      Object view = lull.conversation(summary.bot(), summary.conversation()).view(100).join();
      views.add(Json.object().set("conversation", JsonCodec.toTree(view)));
    }
    for (Run run : lull.runs().list(all).join().items()) {
      views.add(Json.object().set("run", JsonCodec.toTree(run)));
    }
    for (String id : scenario.listDeadLetterIds()) {
      views.add(
          Json.object().set("dead_letter", JsonCodec.toTree(lull.deadLetters().get(id).join())));
    }
    return views;
  }

  private static String dumpSqlite(Path file) throws SQLException {
    List<String> statements = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      statements.addAll(
          queryColumn(connection, "SELECT sql FROM sqlite_master WHERE sql NOT NULL"));
      for (String table :
          queryColumn(connection, "SELECT name FROM sqlite_master WHERE type = 'table'")) {
        List<String> literals =
            queryColumn(
                connection,
                "SELECT 'quote(' || name || ')' FROM pragma_table_info('" + table + "')");
        String values = String.join(" || ', ' || ", literals);
        for (String row : queryColumn(connection, "SELECT " + values + " FROM " + table)) {
          statements.add("INSERT INTO " + table + " VALUES (" + row + ")");
        }
      }
    }
    return statements.stream().map(statement -> statement + ";\n").collect(joining());
  }

  private static List<String> queryColumn(Connection connection, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
