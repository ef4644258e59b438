package dev.lull.internal.storage;

import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import javax.annotation.Nullable;

/**
 * The sums of a group of model calls, or a change to them. Immutable.
 *
 * <p>Every sum is an integer, because SQLite has no exact decimal type. A cost has two: its
 * millionths, and the remainder to 15 decimal places.
 */
public final class UsageTotals {
  /** The sums, in the order of the ledger's columns. */
  public enum Counter {
    CALLS,
    INPUT_TOKENS,
    CACHED_INPUT_TOKENS,
    OUTPUT_TOKENS,
    UNPRICED_TOKENS,
    COST_MICROS,
    COST_FEMTOS,
    ESTIMATED_CALLS,
    ESTIMATED_TOKENS,
    ESTIMATED_COST_MICROS,
    ESTIMATED_COST_FEMTOS
  }

  private static final int COUNTER_COUNT = Counter.values().length;
  private static final int MICRO_SCALE = 6;
  private static final int FEMTO_SCALE = 15;

  // Limits for one call, so that absurd usage from a provider cannot overflow a sum.
  private static final long MAX_TOKENS = Integer.MAX_VALUE;
  private static final BigDecimal MAX_COST = BigDecimal.valueOf(100_000_000);

  public static final UsageTotals ONE_CALL = new UsageTotals().set(Counter.CALLS, 1);

  private final long[] values = new long[COUNTER_COUNT];

  private UsageTotals() {}

  /** Creates totals with a value for each {@link Counter}, in order. */
  public static UsageTotals of(long... counterValues) {
    UsageTotals totals = new UsageTotals();
    System.arraycopy(counterValues, 0, totals.values, 0, COUNTER_COUNT);
    return totals;
  }

  /** The usage that a provider reported for a call. {@code cost} is null without a price. */
  public static UsageTotals ofReported(Usage usage, @Nullable BigDecimal cost) {
    return new UsageTotals()
        .set(Counter.INPUT_TOKENS, clampTokens(usage.inputTokens()))
        .set(Counter.CACHED_INPUT_TOKENS, clampTokens(usage.cachedInputTokens()))
        .set(Counter.OUTPUT_TOKENS, clampTokens(usage.outputTokens()))
        .set(Counter.UNPRICED_TOKENS, cost == null ? countTokens(usage) : 0)
        .setCost(Counter.COST_MICROS, Counter.COST_FEMTOS, cost);
  }

  /** Like {@link #ofReported}, for an estimate. */
  public static UsageTotals ofEstimate(Usage usage, @Nullable BigDecimal cost) {
    return new UsageTotals()
        .set(Counter.ESTIMATED_CALLS, 1)
        .set(Counter.ESTIMATED_TOKENS, countTokens(usage))
        .setCost(Counter.ESTIMATED_COST_MICROS, Counter.ESTIMATED_COST_FEMTOS, cost);
  }

  private static long countTokens(Usage usage) {
    return clampTokens(usage.inputTokens()) + clampTokens(usage.outputTokens());
  }

  private static long clampTokens(long count) {
    return Math.max(0, Math.min(count, MAX_TOKENS));
  }

  private UsageTotals set(Counter counter, long value) {
    values[counter.ordinal()] = value;
    return this;
  }

  private UsageTotals setCost(Counter micros, Counter femtos, @Nullable BigDecimal cost) {
    if (cost == null || cost.signum() <= 0) {
      return this;
    }
    BigDecimal exact = cost.min(MAX_COST).setScale(FEMTO_SCALE, RoundingMode.HALF_EVEN);
    BigDecimal truncated = exact.setScale(MICRO_SCALE, RoundingMode.DOWN);
    return set(micros, truncated.unscaledValue().longValue())
        .set(femtos, exact.subtract(truncated).unscaledValue().longValue());
  }

  public UsageTotals add(UsageTotals other) {
    UsageTotals sum = new UsageTotals();
    Arrays.setAll(sum.values, index -> values[index] + other.values[index]);
    return sum;
  }

  public UsageTotals negate() {
    UsageTotals negated = new UsageTotals();
    Arrays.setAll(negated.values, index -> -values[index]);
    return negated;
  }

  public long getValue(Counter counter) {
    return values[counter.ordinal()];
  }

  public BigDecimal getCost() {
    return toDecimal(Counter.COST_MICROS, Counter.COST_FEMTOS);
  }

  public BigDecimal getEstimatedCost() {
    return toDecimal(Counter.ESTIMATED_COST_MICROS, Counter.ESTIMATED_COST_FEMTOS);
  }

  /** The amount that counts towards a spend limit. */
  public BigDecimal getSpend() {
    return getCost().add(getEstimatedCost());
  }

  private BigDecimal toDecimal(Counter micros, Counter femtos) {
    BigDecimal amount = BigDecimal.valueOf(getValue(micros), MICRO_SCALE);
    return getValue(femtos) == 0
        ? amount
        : amount.add(BigDecimal.valueOf(getValue(femtos), FEMTO_SCALE));
  }
}
