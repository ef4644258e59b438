package dev.lull;

import static java.util.Objects.requireNonNull;

import com.google.auto.value.AutoValue;
import dev.lull.internal.util.Preconditions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * The most that model calls may cost in each calendar period, over all nodes. A call starts only
 * while the recorded spend, including estimates, is below the limit.
 */
@AutoValue
public abstract class SpendLimit {
  /** A calendar period in UTC. */
  public enum Period {
    HOUR("h"),
    DAY("d"),
    MONTH("month");

    private final String symbol;

    Period(String symbol) {
      this.symbol = symbol;
    }

    /** Returns the unit as {@code lull.yaml} spells it. */
    public String getSymbol() {
      return symbol;
    }

    /** Returns the start of the period that contains {@code time}. */
    public Instant getStart(Instant time) {
      return this == MONTH
          ? DAY.getStart(time).atOffset(ZoneOffset.UTC).withDayOfMonth(1).toInstant()
          : time.truncatedTo(getUnit());
    }

    /** Returns the start of the period after the one that contains {@code time}. */
    public Instant getEnd(Instant time) {
      return getStart(time).atOffset(ZoneOffset.UTC).plus(1, getUnit()).toInstant();
    }

    private ChronoUnit getUnit() {
      return this == HOUR ? ChronoUnit.HOURS : this == DAY ? ChronoUnit.DAYS : ChronoUnit.MONTHS;
    }
  }

  SpendLimit() {}

  /**
   * Creates a limit of {@code amount} per {@code period}, in the currency of the models' prices. An
   * amount of 0 stops all calls.
   *
   * @throws LullException if {@code amount} is negative
   */
  public static SpendLimit of(BigDecimal amount, Period period) {
    Preconditions.checkArgument(amount.signum() >= 0, "spend_limit cannot be negative: " + amount);
    return new AutoValue_SpendLimit(amount, requireNonNull(period, "period"));
  }

  /** Returns the spend at which calls stop. */
  public abstract BigDecimal amount();

  /** Returns the period after which the spend starts again from 0. */
  public abstract Period period();

  /** Returns the form that {@code lull.yaml} uses, such as {@code 200/d}. */
  @Override
  public final String toString() {
    return amount().stripTrailingZeros().toPlainString() + "/" + period().getSymbol();
  }
}
