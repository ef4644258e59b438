package dev.lull.internal.execution.usage;

import com.google.auto.value.AutoValue;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;

/** The estimate that was added to the ledger when an attempt started. */
@AutoValue
public abstract class UsageEstimate {
  static UsageEstimate of(UsageKey key, UsageTotals totals) {
    return new AutoValue_UsageEstimate(key, totals);
  }

  abstract UsageKey getKey();

  abstract UsageTotals getTotals();
}
