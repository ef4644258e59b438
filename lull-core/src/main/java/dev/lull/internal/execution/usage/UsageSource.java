package dev.lull.internal.execution.usage;

import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.storage.UsageKey;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.util.Optional;

/** What a node knows of the committed usage. */
public interface UsageSource {
  /**
   * Returns the spend of all nodes that counts towards {@code limit} in the period of {@code now}.
   */
  BigDecimal getSpend(ScopedLimit limit, long now);

  /**
   * Returns the mean usage of recent calls with the flow, step and model of {@code key}, if any
   * reported one.
   */
  Optional<Usage> findMeanUsage(UsageKey key);
}
