package dev.lull.internal.storage;

import com.google.auto.value.AutoValue;
import java.util.List;

/** A persistent timer. When it fires, the state machine checks the key's state for due work. */
@AutoValue
public abstract class TimerRecord {
  /** Timers have their own table, so that saving a state can never overwrite a timer. */
  public static final Table<TimerRecord> TABLE =
      new Table<>(
          "lull_timers",
          List.of(
              Column.ofText("queue", TimerRecord::getQueue),
              Column.ofNumber("due_at", TimerRecord::getDueAt)),
          row -> of(row.getId(), row.getText(0), row.getNumber(1)));

  /** The due time of a quarantined key's timers, which never fire. */
  public static final long SUSPENDED = Long.MAX_VALUE;

  public static TimerRecord of(RowId id, String queue, long dueAt) {
    return new AutoValue_TimerRecord(id, queue, dueAt);
  }

  public abstract RowId getId();

  /** The queue determines which nodes may fire the timer, and which permit they need. */
  public abstract String getQueue();

  public abstract long getDueAt();

  /** Maps a deadline to a due time that precedes every real time, and keeps deadlines in order. */
  public static long toPriorityPosition(long deadline) {
    return Long.MIN_VALUE / 2 + deadline;
  }

  /** Whether its due time comes from {@link #toPriorityPosition}. */
  public boolean hasPriority() {
    return getDueAt() < 0;
  }

  public TimerRecord withDueAt(long dueAt) {
    return of(getId(), getQueue(), dueAt);
  }
}
