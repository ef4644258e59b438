package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.RunRequest;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.ColdStart;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.fixture.StubModelServer;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.workload.TriageFixture;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Measures API operations at a small and a large size, through the Java API and through HTTP. */
final class ApiLatencyBenchmark {
  private ApiLatencyBenchmark() {}

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    try (StubModelServer model = new StubModelServer()) {
      runScenario(database, model, durations);
    }
  }

  private static void runScenario(
      BenchmarkDatabase database, StubModelServer model, RunDurations durations) {
    LatencyTable table = new LatencyTable(durations);
    LatencyTable.printHeading();
    ListBenchmark lists = new ListBenchmark(database, table);
    for (int rowCount : List.of(1000, 1000 + durations.scaleSize(999_000))) {
      lists.insertRowsUpTo(rowCount);
      measureStartup(database, model.getAddress(), rowCount, table);
      try (ServerFixture server = new ServerFixture(database, model.getAddress())) {
        lists.measureLists(server);
      }
    }
    try (ServerFixture server = new ServerFixture(database, model.getAddress())) {
      EventStreamBenchmark events = new EventStreamBenchmark(server, table);
      events.measureReads(10);
      events.measureReads(durations.scaleSize(10_000));
      events.measureFanOut(1);
      events.measureFanOut(200);
      measureChatCompletion(server, 1, table);
      measureChatCompletion(server, 1000, table);
      RedriveBenchmark redrives = new RedriveBenchmark(server, model, table);
      redrives.measureRedrives(100);
      redrives.measureRedrives(durations.scaleSize(10_000));
    }
  }

  private static void measureStartup(
      BenchmarkDatabase database, URI model, int rowCount, LatencyTable table) {
    table.sampleLatencies(
        "start-up (HTTP: a new JVM)",
        rowCount,
        () -> measureEmbeddedStartupMs(database),
        () -> ColdStart.measureStartupMs(database, model));
  }

  private static double measureEmbeddedStartupMs(BenchmarkDatabase database) {
    Stopwatch stopwatch = new Stopwatch();
    Lull lull = database.createLullBuilder().step(FlowFixtures.createTriageStep()).start();
    double elapsedMs = stopwatch.getElapsedMs();
    lull.close();
    return elapsedMs;
  }

  /** Measures a chat completion with {@code messageCount} messages of 1 kB each. */
  private static void measureChatCompletion(
      ServerFixture server, int messageCount, LatencyTable table) {
    ArrayNode prompt = Json.object().arrayNode();
    for (int i = 0; i < messageCount; i++) {
      prompt.addObject().put("role", "user").put("content", "ticket\n" + "word ".repeat(200));
    }
    table.measureCalls(
        "chat completion, messages",
        messageCount,
        () -> submitChatRequest(server.getLull(), createChatRequest(prompt)),
        () -> server.getClient().post("/v1/chat/completions", createChatRequest(prompt)));
  }

  /** Each request has a new user, because a duplicate request would return the stored result. */
  private static ObjectNode createChatRequest(ArrayNode prompt) {
    String user = UUID.randomUUID().toString();
    return Json.object()
        .put("model", TriageFixture.STEP_NAME)
        .put("user", user)
        .set("messages", prompt);
  }

  private static CompletableFuture<?> submitChatRequest(Lull lull, ObjectNode request) {
    RunRequest run =
        RunRequest.ofChat(TriageFixture.STEP_NAME, request.path("user").asText(), request);
    return lull.runs()
        .submit(run, Duration.ofMinutes(1))
        .thenAccept(submission -> TriageFixture.verifyOutput("ticket", submission.run().output()));
  }
}
