package dev.lull.bench.scenario;

import dev.lull.Runs;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.fixture.FlowFixtures;
import dev.lull.bench.fixture.ResultVerifier;
import dev.lull.bench.fixture.ServerFixture;
import dev.lull.bench.fixture.StubModelProcess;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.Polling;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import java.time.Duration;

/** Measures 10,000 concurrent calls from the server to a slow HTTP model. */
final class InFlightBenchmark {
  private static final int CALL_COUNT = 10_000;
  private static final String STEP_NAME = "slow";

  private InFlightBenchmark() {}

  static void runScenario(BenchmarkDatabase database, RunDurations durations) {
    int callCount = durations.scaleSize(CALL_COUNT);
    MemoryUsage.resetPeakThreadCount();
    try (StubModelProcess model = new StubModelProcess();
        ServerFixture server = new ServerFixture(database, model.getAddress())) {
      Runs runs = server.getLull().runs();
      Stopwatch stopwatch = new Stopwatch();
      LoadGenerator.runCalls(
          callCount,
          "t-",
          id -> runs.submit(FlowFixtures.createRunRequest(STEP_NAME, id), Duration.ZERO));
      Polling.waitUntil(
          "every call is open", Duration.ofMillis(20), () -> model.getHeldCallCount() >= callCount);
      ReportPrinter.printLine(
          "  %,d calls open after %,.0f ms", callCount, stopwatch.getElapsedMs());

      // Exceeds the lease duration, so a failed renewal would cause a duplicate call.
      Polling.sleep(durations.getRoundDuration().multipliedBy(3));
      MemoryUsage.printUsage();

      stopwatch = new Stopwatch();
      model.releaseHeldCalls();
      ResultVerifier.awaitRuns(server.getLull(), STEP_NAME);
      ReportPrinter.printLine(
          "  all results stored %,.0f ms after the answers", stopwatch.getElapsedMs());
      ResultVerifier.verifyRuns(server.getLull(), "t-", callCount);
    }
  }
}
