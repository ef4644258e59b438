package dev.lull.bench.scenario;

import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.HttpSteps;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.PendingOperation;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Verify;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reloads a changed model repeatedly under the load of the {@code http} row, and counts failures.
 */
final class ReloadBenchmark {
  private static final Duration RELOAD_INTERVAL = Duration.ofMillis(250);

  private final HttpSteps workload;
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

  private ReloadBenchmark(HttpSteps workload) {
    this.workload = workload;
  }

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    try (HttpSteps workload = new HttpSteps(database)) {
      new ReloadBenchmark(workload).measureReloads(durations);
    }
  }

  private void measureReloads(RunDurations durations) {
    Duration round = durations.getRoundDuration();
    runLoad("warm-up-", durations.getWarmUpTimeout().dividedBy(3));
    ReportPrinter.printLine(
        "  without reloads: %,.0f requests per second",
        runLoad("plain-", round) * 1000.0 / round.toMillis());

    CompletableFuture<Integer> load =
        CompletableFuture.supplyAsync(() -> runLoad("reloaded-", round));
    AtomicInteger reloadCount = new AtomicInteger();
    Samples reloadMs =
        LatencySampler.collectSamples(
            () -> !load.isDone(),
            () -> {
              Polling.sleep(RELOAD_INTERVAL);
              return Stopwatch.measureMs(
                  () -> workload.getServer().reloadModel(reloadCount.incrementAndGet()));
            });
    ReportPrinter.printLine(
        "  with %d reloads: %,.0f requests per second, %,d of %,d failed",
        reloadCount.get(), load.join() * 1000.0 / round.toMillis(), failures.size(), load.join());
    LatencySampler.printLatency("a reload, under load", reloadMs);
    Verify.checkState(failures.isEmpty(), "a request failed: %s", failures.peek());
    workload.verifyResults("reloaded-", load.join());
  }

  /** Returns the request count. Records failures, so that the first does not end the load. */
  private int runLoad(String idPrefix, Duration duration) {
    return new LoadGenerator(
            id ->
                PendingOperation.ofSynchronous(
                    workload
                        .startOperation(id)
                        .getCompletion()
                        .handle((response, failure) -> failure != null && failures.add(failure))),
            idPrefix)
        .runClosedLoop(duration);
  }
}
