package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.ApiClient;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.fixture.StubModelProcess;
import dev.lull.bench.fixture.StubModelServer;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import java.util.ArrayList;
import java.util.List;

/** Measures the latency that Lull adds to a first token, and the heap of 2,000 live streams. */
final class StreamingBenchmark {
  private static final int STREAM_COUNT = 2000;
  private static final int SAMPLE_COUNT = 1000;
  private static final int WARM_UP_COUNT = 5000;
  private static final String PATH = "/v1/chat/completions";

  private StreamingBenchmark() {}

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    MemoryUsage.resetPeakThreadCount();
    try (StubModelProcess model = new StubModelProcess();
        ServerFixture server = new ServerFixture(database, model.getAddress(), true);
        ApiClient client = server.createClient(STREAM_COUNT)) {

      measureOpenStreams(client, model, durations);
      for (int index = 0; index < durations.scaleSize(WARM_UP_COUNT); index++) {
        measureFirstTokenMs(client, PATH);
      }
      Samples direct = new Samples();
      Samples throughLull = new Samples();
      for (int index = 0; index < durations.scaleSize(SAMPLE_COUNT); index++) {
        direct.add(measureFirstTokenMs(model.getClient(), "/stream/chat/completions"));
        throughLull.add(measureFirstTokenMs(client, PATH));
      }
      ReportPrinter.printLine(
          "  from the request to the first token, Lull adds %.1f ms at p50 and %.1f ms at p99",
          throughLull.getMedian() - direct.getMedian(),
          throughLull.getQuantile(0.99) - direct.getMedian());
    }
  }

  private static void measureOpenStreams(
      ApiClient client, StubModelProcess model, RunDurations durations) {
    List<PendingOperation> streams = new ArrayList<>();
    LoadGenerator.runCalls(
        durations.scaleSize(STREAM_COUNT),
        "",
        id -> {
          PendingOperation stream =
              client.streamCompletion(PATH, createRequest(StubModelServer.HOLD_PROMPT));
          streams.add(stream);
          return stream.getAcceptance();
        });
    Polling.sleep(durations.getRoundDuration());
    ReportPrinter.printLine(
        "  %,d live streams of %d tokens a second",
        model.getHeldCallCount(), StubModelServer.TOKENS_PER_SECOND);
    MemoryUsage.printUsage();
    model.releaseHeldCalls();
    streams.forEach(stream -> stream.getCompletion().join());
  }

  private static double measureFirstTokenMs(ApiClient client, String path) {
    Stopwatch stopwatch = new Stopwatch();
    PendingOperation stream = client.streamCompletion(path, createRequest("Hello"));
    stream.getAcceptance().join();
    double elapsedMs = stopwatch.getElapsedMs();
    stream.getCompletion().join();
    return elapsedMs;
  }

  private static ObjectNode createRequest(String prompt) {
    ObjectNode request = Json.object().put("model", "live").put("stream", true);
    request.putArray("messages").addObject().put("role", "user").put("content", prompt);
    return request;
  }
}
