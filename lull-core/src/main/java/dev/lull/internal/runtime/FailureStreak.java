package dev.lull.internal.runtime;

import dev.lull.internal.storage.EntityKey;
import javax.annotation.Nullable;

/** Consecutive failures of calls to one model. Times are monotonic. */
final class FailureStreak {
  static final long PROBE_INTERVAL_MS = 10_000;
  private static final int FAILURES_TO_OPEN = 5;

  /** Inputs can open a breaker, so untried work first gets this many probes at short intervals. */
  private static final int QUICK_PROBES = 32;

  private static final long QUICK_PROBE_INTERVAL_MS = 500;

  private int failureCount;
  private int quickProbeCount;
  private @Nullable EntityKey firstKey;
  private boolean hasSeveralKeys;
  private long nextProbeAt;

  /** Work that has already failed has its own schedule, so it cannot use up new work's probes. */
  private long nextRetryProbeAt;

  /** Needs failures of several keys, since the failures of one may be caused by its input. */
  boolean isOpen() {
    return failureCount >= FAILURES_TO_OPEN && hasSeveralKeys;
  }

  long getNextProbeAt(boolean isRetry) {
    return isRetry ? nextRetryProbeAt : nextProbeAt;
  }

  void recordFailure(EntityKey key, boolean isRetry, long nextProbeTime) {
    boolean wasOpen = isOpen();
    failureCount = Math.min(failureCount + 1, FAILURES_TO_OPEN);
    firstKey = firstKey == null ? key : firstKey;
    hasSeveralKeys |= !key.equals(firstKey);
    // Counted from the failure, or work whose probe hung would get the next one too.
    delayProbes(isRetry && wasOpen, nextProbeTime);
  }

  /** Brings the next probe of untried work forward, unless the quick probes are used up. */
  void allowQuickProbe(long now) {
    if (isOpen() && quickProbeCount < QUICK_PROBES) {
      quickProbeCount++;
      nextProbeAt = now + QUICK_PROBE_INTERVAL_MS;
    }
  }

  void delayProbes(boolean onlyRetries, long nextProbeTime) {
    nextRetryProbeAt = nextProbeTime;
    if (!onlyRetries) {
      nextProbeAt = nextProbeTime;
    }
  }
}
