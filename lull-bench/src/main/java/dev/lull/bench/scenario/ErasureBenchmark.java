package dev.lull.bench.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Step;
import dev.lull.bench.comparison.LargeDatasetLoader;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.workload.ChatEngine;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Measures run throughput and latency on a large dataset, without and with continuous erasures. */
final class ErasureBenchmark {
  private static final int RUNS_PER_ERASURE = 1000;

  /** With {@link RunDurations#FULL}, a measurement spans two purges. */
  private static final int ROUNDS_PER_MEASUREMENT = 6;

  private final Step<JsonNode, JsonNode> step = FlowFixtures.createTriageStep();
  private final Lull lull;

  private ErasureBenchmark(BenchmarkDatabase database) {
    lull = database.createLullBuilder().step(step).bot(FlowFixtures.createWaitingBot()).start();
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    LargeDatasetLoader.loadDataset(database, durations);
    ErasureBenchmark benchmark = new ErasureBenchmark(database);
    try (benchmark.lull) {
      durations.warmUp(
          () -> LoadGenerator.runCalls(1000, UUID.randomUUID() + "-", benchmark::runStep));
      Duration duration = durations.getRoundDuration().multipliedBy(ROUNDS_PER_MEASUREMENT);
      benchmark.measureRuns(duration, false);
      benchmark.measureRuns(duration, true);
    }
  }

  private void measureRuns(Duration duration, boolean withErasures) {
    Samples latenciesMs = new Samples();
    LoadGenerator generator =
        new LoadGenerator(
            id -> {
              Stopwatch latency = new Stopwatch();
              CompletableFuture<?> run =
                  runStep(id).thenRun(() -> latenciesMs.add(latency.getElapsedMs()));
              boolean erases = withErasures && id.hashCode() % RUNS_PER_ERASURE == 0;
              return PendingOperation.ofSynchronous(
                  erases ? run.thenCompose(done -> postAndErase(id)) : run);
            },
            UUID.randomUUID() + "-");
    Stopwatch stopwatch = new Stopwatch();
    int runCount = generator.runClosedLoop(duration);
    ReportPrinter.printLine(
        "  %s erasures: %,.0f runs per second, median %.0f ms, maximum %.0f ms",
        withErasures ? "with" : "without",
        runCount / stopwatch.getElapsedSeconds(),
        latenciesMs.getMedian(),
        latenciesMs.getQuantile(1));
  }

  private CompletableFuture<?> runStep(String id) {
    return FlowFixtures.submitRun(lull, step, id).output();
  }

  private CompletableFuture<Void> postAndErase(String id) {
    Conversation conversation = lull.conversation(ChatEngine.BOT_NAME, id);
    return conversation.post(Message.of("Hello")).thenCompose(receipt -> conversation.erase());
  }
}
