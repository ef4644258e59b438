package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Lull;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ResultVerifier;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Queues 100,000 runs on a stalled model and drains them, while measuring the latency of a control
 * step on another model.
 */
final class BacklogBenchmark {
  private static final int RUN_COUNT = 100_000;
  private static final String STEP_NAME = "bulk";
  private static final Duration CONTROL_RUN_INTERVAL = Duration.ofMillis(10);

  private final CompletableFuture<Void> recovered = new CompletableFuture<>();
  private final AtomicInteger answerCount = new AtomicInteger();
  private final Step<JsonNode, JsonNode> controlStep = FlowFixtures.createTriageStep();
  private final Lull lull;
  private int controlRunCount;

  private BacklogBenchmark(BenchmarkDatabase database) {
    Model stalled =
        Model.async("stalled", request -> recovered.thenApply(ignored -> generateAnswer(request)));
    Step<JsonNode, JsonNode> bulk =
        FlowFixtures.createTriageStep(STEP_NAME, stalled).budget(Duration.ofHours(1));
    lull = database.createLullBuilder().step(bulk).step(controlStep).start();
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    MemoryUsage.resetPeakThreadCount();
    BacklogBenchmark benchmark = new BacklogBenchmark(database);
    try (benchmark.lull) {
      benchmark.measureBacklog(durations.scaleSize(RUN_COUNT), durations);
    }
  }

  private void measureBacklog(int runCount, RunDurations durations) {
    durations.warmUp(
        () -> LoadGenerator.runCalls(1000, UUID.randomUUID() + "-", this::runControlStep));
    measureControlLatency(
        "with no backlog", Stopwatch.createDeadlineCheck(durations.getRoundDuration()));

    LoadGenerator.runCalls(
        runCount,
        "t-",
        id -> lull.runs().submit(FlowFixtures.createRunRequest(STEP_NAME, id), Duration.ZERO));
    measureControlLatency(
        ReportPrinter.format("while %,d runs wait", runCount),
        Stopwatch.createDeadlineCheck(durations.getRoundDuration()));
    MemoryUsage.printUsage();

    Stopwatch stopwatch = new Stopwatch();
    recovered.complete(null);
    measureControlLatency("while they drain", () -> answerCount.get() < runCount);
    ResultVerifier.awaitRuns(lull, STEP_NAME);
    double seconds = stopwatch.getElapsedSeconds();
    ReportPrinter.printLine(
        "  drained in %.1f s, %,.0f runs per second", seconds, runCount / seconds);
    ResultVerifier.verifyRuns(lull, "t-", runCount);
  }

  private Answer generateAnswer(ModelRequest request) {
    answerCount.incrementAndGet();
    return FlowFixtures.generateAnswer(request);
  }

  private CompletableFuture<?> runControlStep(String id) {
    return FlowFixtures.submitRun(lull, controlStep, id).output();
  }

  private void measureControlLatency(String phase, BooleanSupplier shouldContinue) {
    Samples latenciesMs =
        LatencySampler.collectSamples(
            shouldContinue,
            () -> {
              Polling.sleep(CONTROL_RUN_INTERVAL);
              return Stopwatch.measureMs(() -> runControlStep("other-" + controlRunCount++).join());
            });
    LatencySampler.printLatency("another model's run, " + phase, latenciesMs);
  }
}
