package dev.lull.bench.harness;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Measures the time elapsed since its construction. */
public final class Stopwatch {
  private final long startNanos = System.nanoTime();

  /** Runs {@code action} and returns its duration. */
  public static double measureMs(Runnable action) {
    Stopwatch stopwatch = new Stopwatch();
    action.run();
    return stopwatch.getElapsedMs();
  }

  /** Returns a condition that is true until {@code duration} has elapsed. */
  public static BooleanSupplier createDeadlineCheck(Duration duration) {
    Stopwatch stopwatch = new Stopwatch();
    return () -> stopwatch.getElapsedNanos() < duration.toNanos();
  }

  public double getElapsedMs() {
    return getElapsedNanos() / 1e6;
  }

  public double getElapsedSeconds() {
    return getElapsedNanos() / 1e9;
  }

  long getElapsedNanos() {
    return System.nanoTime() - startNanos;
  }
}
