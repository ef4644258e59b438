package dev.lull.internal.execution;

import java.time.Duration;
import java.util.SplittableRandom;
import javax.annotation.Nullable;

/** Calculates the delay before a retry. */
public final class Backoff {
  private static final long MAX_DELAY_MS = Duration.ofMinutes(10).toMillis();
  private static final Duration MAX_RETRY_AFTER = Duration.ofDays(36_500);

  private Backoff() {}

  /** Doubles {@code initialDelayMs} for each further failure, and adds 25% jitter either way. */
  public static long calculateDelayMs(
      int failureCount, long initialDelayMs, SplittableRandom random) {
    double baseDelayMs =
        Math.min(
            initialDelayMs * Math.pow(2, failureCount - 1), Math.max(initialDelayMs, MAX_DELAY_MS));
    return Math.round(baseDelayMs * random.nextDouble(0.75, 1.25));
  }

  /** Converts a Retry-After value to milliseconds. Returns 0 if it is null or negative. */
  public static long toRetryAfterMs(@Nullable Duration retryAfter) {
    if (retryAfter == null || retryAfter.isNegative()) {
      return 0;
    }
    return (retryAfter.compareTo(MAX_RETRY_AFTER) < 0 ? retryAfter : MAX_RETRY_AFTER).toMillis();
  }
}
