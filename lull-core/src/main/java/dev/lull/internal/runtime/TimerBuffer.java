package dev.lull.internal.runtime;

import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.model.ModelCaller;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.TimerRecord;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import javax.annotation.Nullable;

/** The earliest timers of one queue, in memory. The rest of a backlog stays in the database. */
final class TimerBuffer {
  /** The maximum number of timers that one poll reads from a queue. */
  static final int READ_AHEAD = 2048;

  private static final int MAX_BUFFERED = 4 * READ_AHEAD;

  private final NavigableSet<TimerRecord> byTime =
      new TreeSet<>(
          Comparator.comparingLong(TimerRecord::getDueAt).thenComparing(TimerRecord::getId));
  private final Map<RowId, TimerRecord> timersById;
  private final TimerQueueName queue;
  private final @Nullable ResourceLimiter limiter;
  private final @Nullable ModelCaller caller;

  /** The virtual time at which this queue was last served. See {@link FairShare}. */
  long virtualTime;

  /** Whether the database may have due timers that are not buffered. */
  private boolean hasUnbufferedTimers;

  /** All buffers share {@code timersById}, so that a timer can be found by its id alone. */
  TimerBuffer(
      TimerQueueName queue,
      @Nullable ResourceLimiter limiter,
      @Nullable ModelCaller caller,
      Map<RowId, TimerRecord> timersById) {
    this.queue = queue;
    this.caller = caller;
    this.limiter = limiter;
    this.timersById = timersById;
  }

  TimerQueueName getQueue() {
    return queue;
  }

  TimerQueueName.Kind getKind() {
    return queue.getKind();
  }

  boolean isLowPriority() {
    return getKind() == TimerQueueName.Kind.SPARE;
  }

  /** Whether its timers wait for a resource. Their due times are then only their order. */
  boolean waitsForResource() {
    return queue.getResource() != null;
  }

  /** Null unless its work waits for a model. */
  @Nullable
  ModelCaller getCaller() {
    return caller;
  }

  /** Whether its work is held, and only a probe can start. */
  boolean isProbing() {
    return limiter != null
        && getKind() != TimerQueueName.Kind.SLOT
        && limiter.isCircuitOpen(caller);
  }

  /**
   * The timer to fire next. A probe takes the newest work, since the oldest may be among the inputs
   * that opened the breaker.
   */
  @Nullable
  TimerRecord getNext() {
    TimerRecord first = getFirst();
    return first != null
            && !first.hasPriority()
            && getKind() == TimerQueueName.Kind.RECOVERY
            && isProbing()
        ? byTime.last()
        : first;
  }

  /** The limiter that its work needs a permit from, or null. */
  @Nullable
  ResourceLimiter getLimiter() {
    return limiter;
  }

  /** Adds a timer that was just set. */
  void offer(TimerRecord timer) {
    // Otherwise a new timer would overtake the backlog that is not buffered.
    if (!hasUnbufferedTimers
        || (!byTime.isEmpty() && timer.getDueAt() < byTime.last().getDueAt())) {
      add(timer);
    }
  }

  /** Adds a timer that was read from the head of the queue. */
  void add(TimerRecord timer) {
    byTime.add(timer);
    timersById.put(timer.getId(), timer);
    if (byTime.size() > MAX_BUFFERED) {
      remove(byTime.last());
      hasUnbufferedTimers = true;
    }
  }

  void remove(TimerRecord timer) {
    byTime.remove(timer);
    timersById.remove(timer.getId());
  }

  @Nullable
  TimerRecord getFirst() {
    return byTime.isEmpty() ? null : byTime.first();
  }

  void setHasUnbufferedTimers(boolean hasUnbufferedTimers) {
    this.hasUnbufferedTimers = hasUnbufferedTimers;
  }

  boolean hasWork() {
    return hasUnbufferedTimers || !byTime.isEmpty();
  }

  boolean needsRefill() {
    return hasUnbufferedTimers && byTime.size() < READ_AHEAD / 2;
  }
}
