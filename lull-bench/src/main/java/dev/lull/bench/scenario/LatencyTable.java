package dev.lull.bench.scenario;

import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Stopwatch;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** Prints one line per operation and size, with the median latency of the Java and HTTP APIs. */
final class LatencyTable {
  /** More samples would not change the median significantly. */
  private static final int MAX_SAMPLE_COUNT = 101;

  private final RunDurations durations;

  /** The table has many lines, so each uses a tenth of the scenario's durations. */
  LatencyTable(RunDurations scenarioDurations) {
    durations = scenarioDurations.divideDurations(10);
  }

  static void printHeading() {
    ReportPrinter.printLine("  %-46s %9s %10s %10s", "", "size", "Java ms", "HTTP ms");
  }

  /** Measures two equivalent calls. */
  void measureCalls(
      String description,
      int size,
      Supplier<CompletableFuture<?>> java,
      Supplier<CompletableFuture<?>> http) {
    sampleLatencies(
        description,
        size,
        LatencySampler.createMeasurement(java),
        LatencySampler.createMeasurement(http));
  }

  /** Samples two measurements, each of which returns its own latency in milliseconds. */
  void sampleLatencies(String description, int size, DoubleSupplier java, DoubleSupplier http) {
    printRow(description, size, measureMedianMs(java), measureMedianMs(http));
  }

  private double measureMedianMs(DoubleSupplier measurement) {
    LatencySampler.warmUp(durations, measurement);
    BooleanSupplier isRoundActive = Stopwatch.createDeadlineCheck(durations.getRoundDuration());
    AtomicInteger sampleCount = new AtomicInteger();
    BooleanSupplier shouldContinue =
        () -> sampleCount.incrementAndGet() < MAX_SAMPLE_COUNT && isRoundActive.getAsBoolean();
    return LatencySampler.collectSamples(shouldContinue, measurement).getMedian();
  }

  void printRow(String description, int size, double javaMs, double httpMs) {
    ReportPrinter.printLine("  %-46s %,9d %,10.2f %,10.2f", description, size, javaMs, httpMs);
  }
}
