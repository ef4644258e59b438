package dev.lull.bench.harness;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Blocking waits for the thread that controls a measurement. */
public final class Polling {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final Duration DEFAULT_INTERVAL = Duration.ofMillis(1);

  private Polling() {}

  /** Polls {@code condition} until it is true. Throws on timeout or interrupt. */
  public static void waitUntil(String description, BooleanSupplier condition) {
    waitUntil(description, DEFAULT_INTERVAL, condition);
  }

  /** Polls at the given {@code interval}, for conditions that are expensive to evaluate. */
  public static void waitUntil(String description, Duration interval, BooleanSupplier condition) {
    BooleanSupplier isBeforeTimeout = Stopwatch.createDeadlineCheck(TIMEOUT);
    while (!condition.getAsBoolean()) {
      Verify.checkState(
          isBeforeTimeout.getAsBoolean(),
          "timed out after %s waiting until %s",
          TIMEOUT,
          description);
      Verify.checkState(
          !Thread.currentThread().isInterrupted(),
          "interrupted while waiting until %s",
          description);
      sleep(interval);
    }
  }

  public static void sleep(Duration duration) {
    sleepUntilElapsed(new Stopwatch(), duration.toNanos());
  }

  static void sleepUntilElapsed(Stopwatch stopwatch, long elapsedNanos) {
    while (stopwatch.getElapsedNanos() < elapsedNanos) {
      LockSupport.parkNanos(elapsedNanos - stopwatch.getElapsedNanos());
    }
  }
}
