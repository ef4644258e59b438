package dev.lull.bench.scenario;

import dev.lull.bench.comparison.LargeDatasetLoader;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.fixture.StubModelServer;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import java.time.Duration;

/** Measures the CPU usage of a server with a large dataset and no due timers. */
final class IdleBenchmark {
  private IdleBenchmark() {}

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    LargeDatasetLoader.loadDataset(database, durations);
    try (StubModelServer model = new StubModelServer();
        ServerFixture server = new ServerFixture(database, model.getAddress())) {
      server.getClient().get("/readyz").join();
      Polling.sleep(durations.getRoundDuration());
      Duration cpuTimeBefore = getCpuTime();
      double elapsedMs =
          Stopwatch.measureMs(() -> Polling.sleep(durations.getRoundDuration().multipliedBy(4)));
      double cpuFraction = getCpuTime().minus(cpuTimeBefore).toMillis() / elapsedMs;
      ReportPrinter.printLine(
          "  %.2f%% of one core over %.0f s", 100 * cpuFraction, elapsedMs / 1000);
    }
  }

  private static Duration getCpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
