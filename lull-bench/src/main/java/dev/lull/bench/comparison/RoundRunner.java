package dev.lull.bench.comparison;

import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.harness.LoadGenerator;
import dev.lull.bench.harness.Stopwatch;
import dev.lull.bench.harness.Workload;
import dev.lull.bench.workload.TurnWorkload;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** Throughput and lateness rounds. Each applies load, verifies the results and stops the engine. */
final class RoundRunner {
  /** Untimed operations that create a new engine's threads, connections and prepared statements. */
  private static final int PRIMING_OPERATION_COUNT = 500;

  private static final AtomicInteger ROUND_COUNTER = new AtomicInteger();

  private RoundRunner() {}

  /** Each round calls {@link #measureThroughput} on a new database. */
  static <S extends BenchmarkDatabase> VariantRun.Round createThroughputRound(
      Supplier<S> databaseFactory, Function<S, Workload> workloadFactory) {
    return duration -> {
      try (S database = databaseFactory.get()) {
        return measureThroughput(workloadFactory.apply(database), duration);
      }
    };
  }

  /** Each round calls {@link #measureLateness} on a new database. */
  static <S extends BenchmarkDatabase> VariantRun.Round createLatenessRound(
      Supplier<S> databaseFactory,
      Function<S, TurnWorkload> workloadFactory,
      double ratePerSecond) {
    return duration -> {
      try (S database = databaseFactory.get()) {
        return measureLateness(workloadFactory.apply(database), ratePerSecond, duration);
      }
    };
  }

  /** Measures operations per second, until the last operation is complete and recorded. */
  static Measurement measureThroughput(Workload workload, Duration duration) {
    try (workload) {
      String prefix = primeEngine(workload);
      Stopwatch stopwatch = new Stopwatch();
      int operationCount =
          new LoadGenerator(workload::startOperation, prefix).runClosedLoop(duration);
      workload.drain();
      double seconds = stopwatch.getElapsedSeconds();
      workload.verifyResults(prefix, operationCount);
      double rate = operationCount / seconds;
      String format = "%,7.0f per second (%,d in %.1f s)  %s";
      return Measurement.of(rate, format, rate, operationCount, seconds, workload.getRemark());
    }
  }

  /** Measures the 99th percentile of reply lateness in milliseconds, at a fixed rate of turns. */
  private static Measurement measureLateness(
      TurnWorkload workload, double ratePerSecond, Duration duration) {
    try (workload) {
      String prefix = primeEngine(workload);
      workload.getLatenessMs().clear();
      int operationCount =
          new LoadGenerator(workload::startOperation, prefix)
              .runAtFixedRate(ratePerSecond, duration);
      workload.drain();
      workload.verifyResults(prefix, operationCount);
      double p99 = workload.getLatenessMs().getQuantile(0.99);
      String format = "p99 %.1f ms, median %.1f ms at %,.0f turns per second  %s";
      return Measurement.of(
          p99,
          format,
          p99,
          workload.getLatenessMs().getMedian(),
          ratePerSecond,
          workload.getRemark());
    }
  }

  /** Runs the priming operations and returns a unique id prefix for the round. */
  private static String primeEngine(Workload workload) {
    String roundId = "r" + ROUND_COUNTER.incrementAndGet();
    System.gc(); // Exclude the previous round's garbage from this measurement.
    LoadGenerator.runCalls(
        PRIMING_OPERATION_COUNT,
        "init-" + roundId + "-",
        id -> workload.startOperation(id).getCompletion());
    return roundId + "-";
  }
}
