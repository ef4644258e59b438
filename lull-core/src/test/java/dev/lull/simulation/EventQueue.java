package dev.lull.simulation;

import dev.lull.TestLull;
import java.util.PriorityQueue;

/**
 * The simulated clock and the event queue that all nodes, clients, providers and receivers share.
 */
final class EventQueue {
  static final long START_TIME_MS = TestLull.START.toEpochMilli();

  /** Detects a livelock: a correct seed has far fewer events in one millisecond. */
  private static final int MAX_EVENTS_PER_MS = 100_000;

  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private long nowMs = START_TIME_MS;
  private long nextSequenceNumber;

  private static final class Event implements Comparable<Event> {
    private final long dueAt;
    private final long sequenceNumber;
    private final Runnable task;

    Event(long dueAt, long sequenceNumber, Runnable task) {
      this.dueAt = dueAt;
      this.sequenceNumber = sequenceNumber;
      this.task = task;
    }

    @Override
    public int compareTo(Event other) {
      return dueAt != other.dueAt
          ? Long.compare(dueAt, other.dueAt)
          : Long.compare(sequenceNumber, other.sequenceNumber);
    }
  }

  long getTimeMs() {
    return nowMs;
  }

  /** Tasks with the same due time run in scheduling order. */
  void scheduleTask(long delayMs, Runnable task) {
    events.add(new Event(nowMs + Math.max(0, delayMs), nextSequenceNumber++, task));
  }

  void advanceClock(long durationMs) {
    long endMs = nowMs + durationMs;
    int sameTimeCount = 0;
    while (!events.isEmpty() && events.peek().dueAt <= endMs) {
      Event next = events.remove();
      sameTimeCount = next.dueAt == nowMs ? sameTimeCount + 1 : 0;
      Invariant.TERMINATION.assertHolds(
          sameTimeCount < MAX_EVENTS_PER_MS,
          "livelock: %d events ran without advancing the clock",
          MAX_EVENTS_PER_MS);
      nowMs = next.dueAt;
      next.task.run();
    }
    nowMs = endMs;
  }
}
