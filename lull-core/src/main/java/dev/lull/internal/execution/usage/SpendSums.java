package dev.lull.internal.execution.usage;

import com.google.auto.value.AutoValue;
import dev.lull.SpendLimit.Period;
import dev.lull.internal.config.SpendLimits;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * The spend of each scope in each period, whether or not it has a limit, since a reload may add
 * one. Not thread-safe.
 */
public final class SpendSums {
  private final Map<Bucket, BigDecimal> amounts = new HashMap<>();

  @AutoValue
  abstract static class Bucket {
    static Bucket of(String scope, Period period, long timeMs) {
      return new AutoValue_SpendSums_Bucket(
          scope, period, period.getEnd(Instant.ofEpochMilli(timeMs)).toEpochMilli());
    }

    abstract String getScope();

    abstract Period getPeriod();

    abstract long getEndMs();
  }

  public static SpendSums of(Map<UsageKey, UsageTotals> usage) {
    SpendSums sums = new SpendSums();
    usage.forEach(sums::add);
    return sums;
  }

  public void add(UsageKey key, UsageTotals totals) {
    BigDecimal spend = totals.getSpend();
    if (spend.signum() != 0) {
      for (String scope : SpendLimits.listScopes(key.getFlow(), key.getStep())) {
        for (Period period : Period.values()) {
          amounts.merge(Bucket.of(scope, period, key.getHour()), spend, BigDecimal::add);
        }
      }
    }
  }

  /** Returns the spend that counts towards {@code limit} in the period of {@code now}. */
  public BigDecimal getSpend(ScopedLimit limit, long now) {
    return amounts.getOrDefault(
        Bucket.of(limit.getScope(), limit.getLimit().period(), now), BigDecimal.ZERO);
  }

  public void removeEndedPeriods(long now) {
    amounts.keySet().removeIf(bucket -> bucket.getEndMs() <= now);
  }
}
