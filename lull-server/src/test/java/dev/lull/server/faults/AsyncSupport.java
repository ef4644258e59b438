package dev.lull.server.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Waits with a timeout that is long enough for an overloaded machine. */
final class AsyncSupport {
  static final Duration TIMEOUT = Duration.ofMinutes(2);

  private AsyncSupport() {}

  static void waitUntil(String description, Callable<Boolean> condition) {
    await(description)
        .atMost(TIMEOUT)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .until(condition);
  }

  static <T> T awaitResult(Future<T> future) {
    try {
      return future.get(TIMEOUT.toMillis(), MILLISECONDS);
    } catch (ExecutionException | InterruptedException | TimeoutException e) {
      throw new AssertionError("the future failed or did not complete within " + TIMEOUT, e);
    }
  }

  /** Runs a blocking {@code supplier} in a new thread. */
  static <T> CompletableFuture<T> supplyInNewThread(Supplier<T> supplier) {
    return CompletableFuture.supplyAsync(supplier, task -> new Thread(task).start());
  }

  static void sleep(Duration duration) {
    try {
      Thread.sleep(Math.max(0, duration.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
