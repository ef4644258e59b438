package dev.lull.internal.runtime;

import dev.lull.internal.execution.PermitSource;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.model.ModelCaller;
import dev.lull.internal.storage.EntityKey;
import dev.lull.view.ModelHealth;
import java.time.Duration;
import javax.annotation.Nullable;

/**
 * The concurrency limit, rate limit and circuit breaker of one model or destination on this node.
 * Times are monotonic.
 */
final class ResourceLimiter {
  /** Lets a high rate start several calls in one commit, which takes longer than their spacing. */
  private static final long RATE_BURST_NANOS = Duration.ofMillis(50).toNanos();

  private static final long NANOS_PER_MS = 1_000_000;

  /**
   * The size of the data in flight at which no permit is granted. A character takes about four
   * bytes, as input, prompt and request body.
   */
  static final long MAX_CHARS_IN_FLIGHT = Runtime.getRuntime().maxMemory() / 32;

  private final CircuitBreaker breaker = new CircuitBreaker();
  private int concurrency;
  private long intervalNanos;
  private int inFlightCount;
  private long charsInFlight;

  /** The size of the last request that was considered, as an estimate of the next. */
  private long expectedChars = 1;

  private long nextStartNanos;
  private long lastAcquiredAt;
  private boolean hasBacklog;
  private boolean closed;

  ResourceLimiter(int concurrency, @Nullable Duration interval) {
    setLimits(concurrency, interval);
  }

  /** Permits in flight still count. A wait that an old rate imposed is recalculated. */
  synchronized void setLimits(int maxInFlight, @Nullable Duration interval) {
    long newIntervalNanos = interval == null ? 0 : interval.toNanos();
    nextStartNanos -= Math.max(0, intervalNanos - newIntervalNanos);
    concurrency = maxInFlight;
    intervalNanos = newIntervalNanos;
  }

  synchronized PermitSource.Admission tryAcquire(
      long sizeChars, @Nullable ModelCaller caller, boolean wasQueued, long now) {
    CircuitBreaker.State state = breaker.getState(caller);
    boolean isProbe = state != CircuitBreaker.State.CLOSED;
    if (!wasQueued && (isLowPriority(caller) || (hasBacklog && !isProbe))) {
      return PermitSource.Admission.NO_PERMIT;
    }
    expectedChars = Math.max(1, sizeChars);
    if (getAvailablePermits(caller, now) == 0) {
      if (!isProbe || closed) {
        return PermitSource.Admission.NO_PERMIT;
      }
      return state == CircuitBreaker.State.OPEN
          ? PermitSource.Admission.CIRCUIT_OPEN
          : PermitSource.Admission.THROTTLED;
    }
    inFlightCount++;
    charsInFlight += sizeChars;
    lastAcquiredAt = now;
    nextStartNanos = Math.max(nextStartNanos, now * NANOS_PER_MS) + intervalNanos;
    if (isProbe) {
      breaker.recordProbeStart(caller, now);
    }
    return isProbe ? PermitSource.Admission.PROBE : PermitSource.Admission.GRANTED;
  }

  /** The number of permits that {@code caller} could acquire at {@code now}. */
  synchronized int getAvailablePermits(@Nullable ModelCaller caller, long now) {
    if (closed || now < getNextPermitTime(caller) || charsInFlight >= MAX_CHARS_IN_FLIGHT) {
      return 0;
    }
    // Other work must not wait for a low-priority call to end.
    int reservedCount =
        isLowPriority(caller) ? Math.min(concurrency - 1, (concurrency + 3) / 4) : 0;
    long permitCount =
        Math.min(
            Math.max(0, concurrency - reservedCount - inFlightCount),
            isCircuitOpen(caller) ? 1 : getPermitsBySize());
    if (intervalNanos > 0) {
      long aheadNanos = Math.max(0, nextStartNanos - now * NANOS_PER_MS);
      permitCount = Math.min(permitCount, (RATE_BURST_NANOS - aheadNanos) / intervalNanos + 1);
    }
    return (int) permitCount;
  }

  private static boolean isLowPriority(@Nullable ModelCaller caller) {
    return caller != null && caller.isLowPriority();
  }

  /** At least 1, whatever the expected size, so that large requests do not starve. */
  private long getPermitsBySize() {
    return Math.max(1, (MAX_CHARS_IN_FLIGHT - charsInFlight) / expectedChars);
  }

  /** The time before which the rate limit or the circuit breaker grants no permit. */
  synchronized long getNextPermitTime(@Nullable ModelCaller caller) {
    long rateLimitTime =
        intervalNanos == 0 ? 0 : -Math.floorDiv(RATE_BURST_NANOS - nextStartNanos, NANOS_PER_MS);
    return Math.max(rateLimitTime, breaker.getNextCallTime(caller));
  }

  synchronized void release(long sizeChars) {
    inFlightCount--;
    charsInFlight -= sizeChars;
  }

  synchronized void recordResult(
      EntityKey key, ModelCaller caller, ModelCallResult result, long now) {
    breaker.recordResult(key, caller, result, now);
  }

  /** Sets whether work is queued for this resource. New work must not overtake it. */
  synchronized void setBacklog(boolean hasBacklog) {
    this.hasBacklog = hasBacklog;
  }

  /** Stops granting permits, because the node is stopping. */
  synchronized void close() {
    closed = true;
  }

  synchronized long getLastAcquiredAt() {
    return lastAcquiredAt;
  }

  /** Whether {@code caller} is limited to probes. */
  synchronized boolean isCircuitOpen(@Nullable ModelCaller caller) {
    return breaker.getState(caller) != CircuitBreaker.State.CLOSED;
  }

  synchronized ModelHealth getHealth(String model) {
    return breaker.getHealth(model, inFlightCount);
  }
}
