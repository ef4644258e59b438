package dev.lull.server.demo;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Thrown when a demo scenario has an unexpected result. */
public final class DemoAssertionException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Far longer than any step takes, even on an overloaded host. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  DemoAssertionException(String message) {
    super(message);
  }

  static void checkCondition(boolean condition, String expected) {
    if (!condition) {
      throw new DemoAssertionException("the demo failed: expected " + expected);
    }
  }

  /** Polls {@code supplier} until its result satisfies {@code condition}. */
  static <T> T waitUntil(String expected, Supplier<T> supplier, Predicate<T> condition)
      throws InterruptedException {
    return waitUntil(expected, () -> Optional.of(supplier.get()).filter(condition));
  }

  /** Polls {@code supplier} until its result is present. */
  static <T> T waitUntil(String expected, Supplier<Optional<T>> supplier)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    Optional<T> result = supplier.get();
    while (result.isEmpty()) {
      checkCondition(System.nanoTime() - startNanos < TIMEOUT.toNanos(), expected);
      Thread.sleep(40);
      result = supplier.get();
    }
    return result.get();
  }
}
