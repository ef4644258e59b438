package dev.lull.internal.execution;

import dev.lull.internal.config.ResourceName;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.TimerRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The timers that a key's state requires. A state machine declares all of them after every command,
 * and only the differences are written, so no transition can omit or leak a timer.
 */
public final class TimerSet {
  private final ResourceName owner;
  private final Map<String, Long> earliestByQueue = new LinkedHashMap<>();
  private final List<Long> leaseTokens = new ArrayList<>();

  public TimerSet(ResourceName owner) {
    this.owner = owner;
  }

  /** Declares a timer that is due at {@code time}. */
  public void scheduleAt(long time) {
    earliestByQueue.merge(TimerQueueName.format(TimerQueueName.Kind.TIME, owner), time, Math::min);
  }

  /**
   * Declares a timer that fires when {@code resource} is available, lowest {@code position} first.
   */
  public void scheduleOnResource(TimerQueueName.Kind kind, ResourceName resource, long position) {
    earliestByQueue.merge(TimerQueueName.format(kind, owner, resource), position, Math::min);
  }

  public void retainLease(Lease lease) {
    leaseTokens.add(lease.getToken());
  }

  /** Deletes the key's timers one by one, since a lease's deletion is what cancels its attempt. */
  public static void deleteAll(CommandContext context) {
    RecordAccessor records = context.getRecords();
    records
        .listFirstPage(TimerRecord.TABLE)
        .forEach(timer -> records.delete(TimerRecord.TABLE, timer.getId().getRowNumber()));
  }

  /**
   * Makes a node that has {@code owner} advance the key, after a change on a node that lacks it.
   */
  public static void scheduleNow(CommandContext context, ResourceName owner) {
    String queue = TimerQueueName.format(TimerQueueName.Kind.TIME, owner);
    RecordAccessor records = context.getRecords();
    RowId id =
        records.listFirstPage(TimerRecord.TABLE).stream()
            .filter(timer -> timer.getQueue().equals(queue))
            .map(TimerRecord::getId)
            .findFirst()
            .orElseGet(() -> RowId.of(context.getKey(), context.nextRandomId()));
    records.put(
        TimerRecord.TABLE, id.getRowNumber(), TimerRecord.of(id, queue, context.getTimeMs()));
  }

  /** Makes the stored timers match those declared. */
  public void save(CommandContext context) {
    RecordAccessor records = context.getRecords();
    for (TimerRecord stored : records.listFirstPage(TimerRecord.TABLE)) {
      long rowNumber = stored.getId().getRowNumber();
      Long declaredTime = earliestByQueue.remove(stored.getQueue());
      if (declaredTime != null) {
        reschedule(context, stored, declaredTime);
      } else if (!leaseTokens.contains(rowNumber)) {
        records.delete(TimerRecord.TABLE, rowNumber);
      }
    }
    earliestByQueue.forEach(
        (queue, time) -> {
          RowId id = RowId.of(context.getKey(), context.nextRandomId());
          records.put(TimerRecord.TABLE, id.getRowNumber(), TimerRecord.of(id, queue, time));
        });
  }

  /** A timer that fires early is harmless, so postponing one needs no write. */
  private static void reschedule(CommandContext context, TimerRecord stored, long time) {
    if (context.getTimeMs() < stored.getDueAt() && stored.getDueAt() <= time) {
      context.getActions().getPostponedTimers().add(stored.withDueAt(time));
    } else if (stored.getDueAt() == time && context.wasServed()) {
      context.getActions().getRequeuedTimers().add(stored);
    } else {
      context
          .getRecords()
          .put(TimerRecord.TABLE, stored.getId().getRowNumber(), stored.withDueAt(time));
    }
  }
}
