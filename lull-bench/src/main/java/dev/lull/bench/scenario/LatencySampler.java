package dev.lull.bench.scenario;

import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import dev.lull.bench.harness.Stopwatch;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** Measures the latency of sequential calls. */
final class LatencySampler {
  private LatencySampler() {}

  /** Takes at least one sample, and more while {@code shouldContinue} is true. */
  static Samples collectSamples(BooleanSupplier shouldContinue, DoubleSupplier latencyMs) {
    Samples samples = new Samples();
    do {
      samples.add(latencyMs.getAsDouble());
    } while (shouldContinue.getAsBoolean());
    return samples;
  }

  /** Takes and discards samples until the code is warm. */
  static void warmUp(RunDurations durations, DoubleSupplier latencyMs) {
    durations.warmUp(
        () ->
            collectSamples(
                Stopwatch.createDeadlineCheck(durations.getRoundDuration().dividedBy(4)),
                latencyMs));
  }

  /** Returns a supplier that makes the call and returns its latency in milliseconds. */
  static DoubleSupplier createMeasurement(Supplier<CompletableFuture<?>> call) {
    return () -> Stopwatch.measureMs(() -> call.get().join());
  }

  static void printLatency(String description, Samples latencyMs) {
    ReportPrinter.printLine(
        "  %-50s median %8.2f ms   p99 %8.2f ms",
        description, latencyMs.getMedian(), latencyMs.getQuantile(0.99));
  }
}
