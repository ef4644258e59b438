package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.ThreadMXBean;
import dev.lull.Json;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.ApiClient;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.fixture.StubModelServer;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.workload.TriageFixture;
import io.vertx.core.buffer.Buffer;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;

/**
 * Measures the latency and heap allocation of HTTP requests at a typical size and at ten times that
 * size, to show whether the cost is linear below each limit. Allocation is that of the whole JVM,
 * including the client and the stub model.
 */
final class LimitsBenchmark {
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  private final ApiClient client;
  private final RunDurations durations;

  private LimitsBenchmark(ApiClient client, RunDurations durations) {
    this.client = client;
    this.durations = durations;
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    try (StubModelServer model = new StubModelServer();
        ServerFixture server = new ServerFixture(database, model.getAddress())) {
      new LimitsBenchmark(server.getClient(), durations.divideDurations(4)).measureLimits();
    }
  }

  private void measureLimits() {
    ReportPrinter.printLine("  %-42s %9s %10s %13s", "", "size", "ms", "allocated MB");
    measureSizes("run input, characters", 40_000, this::submitLargeInput);
    measureSizes("run input, nesting levels", 9, this::submitNestedInput);
    measureSizes("run input and model response, characters", 40_000, this::submitEchoedInput);
    measureSizes("message id, characters", 50, this::postLongId);
    measureSizes("attachments of a message", 3, this::postAttachments);
    measureSizes("burst of unanswered messages", 50, this::postBurst);
  }

  private void measureSizes(String description, int typicalSize, IntConsumer request) {
    for (int size : List.of(typicalSize, 10 * typicalSize)) {
      Runnable call = () -> request.accept(size);
      LatencySampler.warmUp(durations, () -> Stopwatch.measureMs(call));
      Samples allocatedMb = new Samples();
      Samples latenciesMs =
          LatencySampler.collectSamples(
              Stopwatch.createDeadlineCheck(durations.getRoundDuration()),
              () -> {
                long bytesBefore = getAllocatedBytes();
                double latencyMs = Stopwatch.measureMs(call);
                allocatedMb.add((getAllocatedBytes() - bytesBefore) / 1e6);
                return latencyMs;
              });
      ReportPrinter.printLine(
          "  %-42s %,9d %,10.2f %,13.2f",
          description, size, latenciesMs.getMedian(), allocatedMb.getMedian());
    }
  }

  private void submitLargeInput(int charCount) {
    submitRun(TriageFixture.createTicket("ticket").put("body", "x".repeat(charCount)));
  }

  private void submitNestedInput(int depth) {
    ObjectNode ticket = TriageFixture.createTicket("ticket");
    ObjectNode innermost = ticket;
    for (int level = 1; level < depth; level++) {
      innermost = innermost.putObject("child");
    }
    submitRun(ticket);
  }

  /** The stub model copies the ticket id into its response. */
  private void submitEchoedInput(int charCount) {
    submitRun(TriageFixture.createTicket("x".repeat(charCount)));
  }

  private void submitRun(ObjectNode ticket) {
    JsonNode run = Json.object().put("subject", UUID.randomUUID().toString()).set("input", ticket);
    Buffer response = client.post("/v1/steps/" + TriageFixture.STEP_NAME + "/runs", run).join();
    TriageFixture.verifyOutput(
        ticket.path("id").asText(), Json.parse(response.getBytes()).get("output"));
  }

  private void postLongId(int charCount) {
    postMessage(
        UUID.randomUUID(), Json.object().put("id", "x".repeat(charCount)).put("text", "Hello"));
  }

  private void postAttachments(int attachmentCount) {
    ObjectNode message = Json.object().put("text", "Hello");
    ArrayNode attachments = message.putArray("attachments");
    for (int i = 0; i < attachmentCount; i++) {
      attachments.addObject().put("type", "image").put("url", "data:image/png;base64,AAAA");
    }
    postMessage(UUID.randomUUID(), message);
  }

  private void postBurst(int messageCount) {
    UUID conversationId = UUID.randomUUID();
    for (int i = 0; i < messageCount; i++) {
      postMessage(conversationId, Json.object().put("text", "Hello " + i));
    }
  }

  /** The bot has a one-day debounce window, so no turn affects the measurement. */
  private void postMessage(UUID conversationId, JsonNode message) {
    client.post("/v1/bots/waiting/conversations/" + conversationId + "/messages", message).join();
  }

  private static long getAllocatedBytes() {
    return Arrays.stream(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds())).sum();
  }
}
