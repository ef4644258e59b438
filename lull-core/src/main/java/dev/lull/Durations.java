package dev.lull;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats durations such as {@code 300ms}, {@code 2s}, {@code 1.5m} and {@code 30d}. */
public final class Durations {
  private static final Pattern DURATION_PATTERN =
      Pattern.compile("\\h*(\\d{1,10}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\h*([a-zA-Z]*)\\h*");

  private enum Unit {
    DAY(86_400_000, "d", "day", "days"),
    HOUR(3_600_000, "h", "hr", "hour", "hours"),
    MINUTE(60_000, "m", "min", "mins", "minute", "minutes"),
    SECOND(1000, "s", "sec", "secs", "second", "seconds"),
    MILLISECOND(1, "ms");

    private final long millis;
    private final List<String> suffixes;

    Unit(long millis, String... suffixes) {
      this.millis = millis;
      this.suffixes = List.of(suffixes);
    }
  }

  private Durations() {}

  /**
   * Parses a non-negative number and its unit, rounded to the nearest millisecond.
   *
   * @throws LullException if the number is malformed, or the unit is missing or unknown
   */
  public static Duration parse(String text) {
    Matcher matcher = DURATION_PATTERN.matcher(text);
    if (matcher.matches()) {
      String number = matcher.group(1);
      String unitText = matcher.group(2);
      if (unitText.isEmpty()) {
        throw LullException.invalid(
            number + " has no unit: write " + number + "s or " + number + "ms, for example");
      }
      // A capital M could mean months as well as minutes.
      String suffix = unitText.equals("M") ? unitText : unitText.toLowerCase(Locale.ROOT);
      for (Unit unit : Unit.values()) {
        if (unit.suffixes.contains(suffix)) {
          BigDecimal millis = new BigDecimal(number).multiply(BigDecimal.valueOf(unit.millis));
          return Duration.ofMillis(millis.setScale(0, RoundingMode.HALF_UP).longValueExact());
        }
      }
    }
    throw LullException.invalid(
        "\"" + text + "\" is not a duration like 300ms, 2s, 1.5m, 12h or 30d");
  }

  /** Formats {@code duration} in the largest unit that divides it, to the millisecond. */
  public static String format(Duration duration) {
    long millis = duration.toMillis();
    for (Unit unit : Unit.values()) {
      if (unit != Unit.MILLISECOND && millis > 0 && millis % unit.millis == 0) {
        return millis / unit.millis + unit.suffixes.get(0);
      }
    }
    if (millis > 0 && millis < 1000) {
      return millis + "ms";
    }
    return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + "s";
  }
}
