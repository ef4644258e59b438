package dev.lull.bench.scenario;

import dev.lull.Query;
import dev.lull.TestLull;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.database.RowCloner;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Measures the migration of 1,000,000 rows in format 1, cloned from that format's fixture. */
final class MigrationBenchmark {
  private static final String CONVERSATIONS = "lull_conversations";
  private static final String EVENTS = "lull_events";
  private static final String RUNS = "lull_runs";
  private static final String DEAD_LETTERS = "lull_dead_letters";
  private static final String TIMERS = "lull_timers";

  private MigrationBenchmark() {}

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    loadFixture(database);
    RowCloner cloner = new RowCloner(database);
    cloner.cloneRows("replied", durations.scaleSize(100_000), List.of(CONVERSATIONS, EVENTS));
    cloner.cloneRows("discarded", durations.scaleSize(40_000), List.of(CONVERSATIONS, EVENTS));
    cloner.cloneRows("run-succeeded", durations.scaleSize(290_000), List.of(RUNS));
    cloner.cloneRows(
        "second-model", durations.scaleSize(10_000), List.of(CONVERSATIONS, EVENTS, TIMERS));
    cloner.cloneRows(
        "run-queued-on-second-model", durations.scaleSize(40_000), List.of(RUNS, TIMERS));
    cloner.cloneRows("dead-run-open", durations.scaleSize(20_000), List.of(RUNS, DEAD_LETTERS));
    cloner.cloneRows(
        "dead-turn-open",
        durations.scaleSize(10_000),
        List.of(CONVERSATIONS, EVENTS, DEAD_LETTERS));
    cloner.cloneRows(
        "dead-delivery-open",
        durations.scaleSize(5000),
        List.of(CONVERSATIONS, EVENTS, DEAD_LETTERS));
    database.runMaintenance();
    long rowCount = countRows(database);

    Stopwatch stopwatch = new Stopwatch();
    // Use the fixture's manual clock, so that no row is due or expired.
    try (TestLull node = database.createLullBuilder().startForTest()) {
      ReportPrinter.printLine(
          "  migrated %,d rows in %.1f s", rowCount, stopwatch.getElapsedSeconds());
      Verify.checkCount("rows after the migration", rowCount, countRows(database));
      Query page = Query.all();
      Verify.checkCount("runs", page.limit(), node.lull().runs().list(page).join().items().size());
      Verify.checkCount(
          "conversations", page.limit(), node.lull().conversations(page).join().items().size());
      Verify.checkCount(
          "dead letters", page.limit(), node.lull().deadLetters().list(page).join().items().size());
    }
  }

  private static void loadFixture(BenchmarkDatabase database) {
    Path dump = Path.of(System.getProperty("lull.formats"), "1", database.getDumpFileName());
    try {
      database.executeSql("BEGIN;" + Files.readString(dump) + "COMMIT;");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long countRows(BenchmarkDatabase database) {
    long rowCount = 0;
    try (Connection connection = database.openConnection();
        Statement statement = connection.createStatement()) {
      for (String table : List.of(CONVERSATIONS, EVENTS, RUNS, DEAD_LETTERS, TIMERS)) {
        try (ResultSet count = statement.executeQuery("SELECT count(*) FROM " + table)) {
          count.next();
          rowCount += count.getLong(1);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return rowCount;
  }
}
