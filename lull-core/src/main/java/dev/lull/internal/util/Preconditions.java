package dev.lull.internal.util;

import dev.lull.Durations;
import dev.lull.Limits;
import dev.lull.LullException;
import java.time.Duration;
import java.util.regex.Pattern;

/** Argument checks. Each throws a {@link LullException} that names the parameter. */
public final class Preconditions {
  private static final Pattern NAME_PATTERN =
      Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}_.-]{0,63}");

  /** Prevents overflow when durations are added to timestamps. */
  private static final Duration MAX_DURATION = Duration.ofDays(36_500);

  private Preconditions() {}

  /** Throws {@code INVALID} with {@code message} unless {@code condition} holds. */
  public static void checkArgument(boolean condition, String message) {
    if (!condition) {
      throw LullException.invalid(message);
    }
  }

  /** Rejects {@code setting}, spelled as in {@code lull.yaml}, unless {@code condition} holds. */
  public static void checkSetting(boolean condition, String setting, String message) {
    if (!condition) {
      throw LullException.invalid(message).withSetting(setting);
    }
  }

  /** Checks a configuration name, which appears in URL paths, metrics and logs. */
  public static String checkName(String parameter, String name) {
    if (!NAME_PATTERN.matcher(name).matches()) {
      throw LullException.invalid(
          parameter + " names are 1 to 64 letters, digits, '_', '-' or '.', not \"" + name + "\"");
    }
    return name;
  }

  /** Checks a caller's id, which may be any text that a database can index and return unchanged. */
  public static String checkId(String parameter, String id) {
    if (id.isEmpty()) {
      throw LullException.invalid(parameter + " is empty");
    }
    if (id.length() > Limits.ID_CHARS) {
      throw LullException.invalid(
          parameter + " has " + id.length() + " characters; the limit is " + Limits.ID_CHARS);
    }
    if (id.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw LullException.invalid(parameter + " contains a NUL or an unpaired surrogate");
    }
    return id;
  }

  /** Throws {@code TOO_LARGE} if {@code size} exceeds {@code limit}. */
  public static void checkMaxSize(String parameter, long size, long limit, String unit) {
    if (size > limit) {
      throw new LullException(
          LullException.Kind.TOO_LARGE,
          parameter + " has " + size + " " + unit + "; the limit is " + limit);
    }
  }

  /** Checks that {@code value} is from {@code min} to {@code max}, inclusive. */
  public static int checkRange(String parameter, int value, int min, int max) {
    checkArgument(
        value >= min && value <= max,
        parameter + " must be from " + min + " to " + max + ", not " + value);
    return value;
  }

  /**
   * Checks a rate of {@code maxCalls} per {@code period}, and returns the interval between calls.
   */
  public static Duration checkRate(int maxCalls, Duration period) {
    checkRange("rate", maxCalls, 1, 1_000_000_000);
    return checkPositive("rate", period).dividedBy(maxCalls);
  }

  /** Checks that {@code value} is from 1 ms to 100 years. */
  public static Duration checkPositive(String parameter, Duration value) {
    return checkMinDuration(parameter, value, Duration.ofMillis(1));
  }

  /** Checks that {@code value} is from {@code min} to 100 years. */
  public static Duration checkMinDuration(String parameter, Duration value, Duration min) {
    if (value.compareTo(min) < 0) {
      throw LullException.invalid(
          parameter
              + " must be at least "
              + Durations.format(min)
              + ", not "
              + describeDuration(value));
    }
    if (value.compareTo(MAX_DURATION) > 0) {
      throw LullException.invalid(
          parameter
              + " must be at most "
              + Durations.format(MAX_DURATION)
              + ", not "
              + describeDuration(value));
    }
    return value;
  }

  /** Uses ISO 8601 for a value that would overflow in milliseconds. */
  private static String describeDuration(Duration value) {
    return Math.abs(value.toDays()) < Integer.MAX_VALUE
        ? Durations.format(value)
        : value.toString();
  }
}
