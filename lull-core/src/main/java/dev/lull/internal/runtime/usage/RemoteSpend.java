package dev.lull.internal.runtime.usage;

import dev.lull.SpendLimit.Period;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.execution.usage.SpendSums;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.UsageKey;
import java.math.BigDecimal;
import java.time.Instant;

/** A recent copy of the spend of all other nodes, including stopped ones. Thread-safe. */
final class RemoteSpend {
  /** Only a late answer changes an hour before the previous one, so those are read less often. */
  private static final long OLD_HOURS_MAX_AGE_MS = 60_000;

  private final Store store;
  private final String nodeId;
  private volatile Snapshot snapshot = new Snapshot();

  /** Not modified once it is published. */
  private static final class Snapshot {
    private SpendSums oldHours = new SpendSums();
    private SpendSums recentHours = new SpendSums();
    private long firstRecentHour;
    private long oldHoursReadAt;
    private long readAt;
  }

  RemoteSpend(Store store, String nodeId) {
    this.store = store;
    this.nodeId = nodeId;
  }

  /** Reads the ledger, unless the copy is younger than {@code maxAgeMs}. Blocks. */
  void refresh(long now, long maxAgeMs) {
    Snapshot previous = snapshot;
    // The clock may have been set back.
    if (Math.abs(now - previous.readAt) >= maxAgeMs) {
      publish(previous, readSnapshot(previous, now));
    }
  }

  private Snapshot readSnapshot(Snapshot previous, long now) {
    Instant time = Instant.ofEpochMilli(now);
    Snapshot next = new Snapshot();
    next.readAt = now;
    next.firstRecentHour = Period.HOUR.getStart(time).toEpochMilli() - UsageKey.HOUR_MS;
    if (next.firstRecentHour == previous.firstRecentHour
        && now - previous.oldHoursReadAt < OLD_HOURS_MAX_AGE_MS) {
      next.oldHours = previous.oldHours;
      next.oldHoursReadAt = previous.oldHoursReadAt;
    } else {
      next.oldHours = readSums(Period.MONTH.getStart(time).toEpochMilli(), next.firstRecentHour);
      next.oldHoursReadAt = now;
    }
    next.recentHours = readSums(next.firstRecentHour, Long.MAX_VALUE);
    return next;
  }

  private SpendSums readSums(long fromMs, long toMs) {
    return SpendSums.of(store.sumUsage(fromMs, toMs, nodeId));
  }

  /** A slow read must not replace one that started after it. */
  private synchronized void publish(Snapshot previous, Snapshot next) {
    if (snapshot == previous || snapshot.readAt < next.readAt) {
      snapshot = next;
    }
  }

  BigDecimal getSpend(ScopedLimit limit, long now) {
    Snapshot current = snapshot;
    return current.oldHours.getSpend(limit, now).add(current.recentHours.getSpend(limit, now));
  }
}
