package dev.lull.bench.harness;

import javax.annotation.Nullable;

/** Result checks. A failed check aborts the benchmark, because its measurements are invalid. */
public final class Verify {
  private Verify() {}

  /**
   * Throws {@link IllegalStateException} with the formatted message if {@code condition} is false.
   */
  public static void checkState(
      boolean condition, String messageFormat, @Nullable Object... values) {
    if (!condition) {
      throw new IllegalStateException(String.format(messageFormat, values));
    }
  }

  /** Throws {@link IllegalStateException} unless {@code actual} equals {@code expected}. */
  public static void checkCount(String description, long expected, long actual) {
    checkState(actual == expected, "expected %s %s, found %s", expected, description, actual);
  }
}
