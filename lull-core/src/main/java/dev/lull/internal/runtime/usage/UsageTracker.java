package dev.lull.internal.runtime.usage;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.usage.BatchUsage;
import dev.lull.internal.execution.usage.SpendSums;
import dev.lull.internal.execution.usage.UsageSource;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.UsageKey;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The committed usage, as this node knows it. Its own commits count at once. Other nodes' are read
 * from the ledger, and only while a limit is configured. Thread-safe.
 */
public final class UsageTracker implements UsageSource {
  private final RemoteSpend remoteSpend;

  // Guarded by this.
  private final SpendSums localSpend = new SpendSums();
  private final Map<UsageKey, MeanUsage> means = new HashMap<>();
  private long nextCleanupTime;

  public UsageTracker(Store store, String nodeId) {
    this.remoteSpend = new RemoteSpend(store, nodeId);
  }

  /**
   * Ensures that {@code config}'s limits see the spend that other nodes committed {@code maxAgeMs}
   * ago. Blocks.
   */
  public void refresh(EngineConfig config, long now, long maxAgeMs) {
    if (!config.getSpendLimits().getAll().isEmpty()) {
      remoteSpend.refresh(now, maxAgeMs);
    }
  }

  /** Adds the usage of a batch that this node has committed. */
  public synchronized void recordCommit(BatchUsage usage, long now) {
    usage.sumChanges().forEach(localSpend::add);
    usage
        .getReports()
        .forEach(
            report ->
                means
                    .computeIfAbsent(omitHour(report.getKey()), key -> new MeanUsage())
                    .add(report.getValue()));
    if (now >= nextCleanupTime) {
      localSpend.removeEndedPeriods(now);
      nextCleanupTime = now + UsageKey.HOUR_MS;
    }
  }

  private static UsageKey omitHour(UsageKey key) {
    return UsageKey.of(0, key.getFlow(), key.getStep(), key.getModel());
  }

  @Override
  public synchronized Optional<Usage> findMeanUsage(UsageKey key) {
    return Optional.ofNullable(means.get(omitHour(key))).map(MeanUsage::toUsage);
  }

  @Override
  public synchronized BigDecimal getSpend(ScopedLimit limit, long now) {
    return localSpend.getSpend(limit, now).add(remoteSpend.getSpend(limit, now));
  }

  /** Whether the spend is at least {@code percent} of {@code limit}. */
  boolean hasReached(ScopedLimit limit, int percent, long now) {
    return getSpend(limit, now)
            .compareTo(limit.getLimit().amount().multiply(BigDecimal.valueOf(percent, 2)))
        >= 0;
  }

  /**
   * Whether the timers of {@code queue} wait for a limit that is still reached, so that they must
   * not fire.
   */
  public boolean isBlocked(TimerQueueName queue, EngineConfig config, long now) {
    ResourceName flow = queue.getResource();
    return queue.getKind() == TimerQueueName.Kind.SPEND
        && flow != null
        && config
            .getSpendLimits()
            .findLimit(queue.getOwner(), flow, limit -> hasReached(limit, 100, now))
            .isPresent();
  }
}
