package dev.lull.connectors.internal.mcp;

import java.time.Duration;

/** Delays that double up to a maximum. Not thread-safe. */
final class Backoff {
  private static final long INITIAL_DELAY_MS = 250;
  private static final long MAX_DELAY_MS = 10_000;

  private long delayMs = INITIAL_DELAY_MS;

  Duration takeNextDelay() {
    Duration delay = Duration.ofMillis(delayMs);
    delayMs = Math.min(2 * delayMs, MAX_DELAY_MS);
    return delay;
  }

  void reset() {
    delayMs = INITIAL_DELAY_MS;
  }
}
