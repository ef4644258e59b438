package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Step;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.workload.ChatEngine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/** Compares the latency of an unbatched request with that of a single committed INSERT. */
final class SingleRequestBenchmark {
  /** Lets the previous request's writes complete, so that the next request is not batched. */
  private static final Duration REQUEST_INTERVAL = Duration.ofMillis(2);

  private SingleRequestBenchmark() {}

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    Step<JsonNode, JsonNode> step = FlowFixtures.createTriageStep();
    try (Lull lull =
        database.createLullBuilder().bot(FlowFixtures.createWaitingBot()).step(step).start()) {
      measureRequest(
          "a message, until acknowledged",
          durations,
          id -> lull.conversation(ChatEngine.BOT_NAME, id).post(Message.of(id, "Hello")).join());
      measureRequest(
          "a run, until its result (two commits)",
          durations,
          id -> FlowFixtures.submitRun(lull, step, id).output().join());
    }
    // The SQLite file is still in WAL mode, and both databases sync each commit by default.
    database.executeSql("CREATE TABLE inserts (id text PRIMARY KEY)");
    try (Connection connection = database.openConnection();
        PreparedStatement statement =
            connection.prepareStatement("INSERT INTO inserts VALUES (?)")) {
      measureRequest("a single INSERT, committed", durations, id -> insertRow(statement, id));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void measureRequest(
      String description, RunDurations durations, Consumer<String> request) {
    DoubleSupplier measurement =
        () -> {
          String id = UUID.randomUUID().toString();
          Polling.sleep(REQUEST_INTERVAL);
          return Stopwatch.measureMs(() -> request.accept(id));
        };
    LatencySampler.warmUp(durations, measurement);
    LatencySampler.printLatency(
        description,
        LatencySampler.collectSamples(
            Stopwatch.createDeadlineCheck(durations.getRoundDuration()), measurement));
  }

  private static void insertRow(PreparedStatement statement, String id) {
    try {
      statement.setString(1, id);
      statement.executeUpdate();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
