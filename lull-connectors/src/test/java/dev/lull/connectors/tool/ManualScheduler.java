package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static java.util.stream.Collectors.toList;

import dev.lull.connectors.internal.mcp.DelayScheduler;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A scheduler whose time advances only on request. Thread-safe. */
final class ManualScheduler implements DelayScheduler {
  private final Map<CompletableFuture<Void>, Duration> dueTimes = new LinkedHashMap<>();
  private Duration now = Duration.ZERO;

  @Override
  public synchronized CompletableFuture<Void> startDelay(Duration delay) {
    CompletableFuture<Void> future = new CompletableFuture<>();
    dueTimes.put(future, now.plus(delay));
    return future;
  }

  /** Waits until a timer is due in exactly {@code delay}, and advances to it. */
  void advanceToTimer(Duration delay) {
    waitUntil("a timer of " + delay, () -> hasTimer(delay));
    advanceBy(delay);
  }

  private synchronized boolean hasTimer(Duration delay) {
    return dueTimes.containsValue(now.plus(delay));
  }

  void advanceBy(Duration duration) {
    takeDueTimers(duration).forEach(timer -> timer.complete(null));
  }

  private synchronized List<CompletableFuture<Void>> takeDueTimers(Duration duration) {
    now = now.plus(duration);
    List<CompletableFuture<Void>> due =
        dueTimes.keySet().stream()
            .filter(timer -> dueTimes.get(timer).compareTo(now) <= 0)
            .collect(toList());
    due.forEach(dueTimes::remove);
    return due;
  }
}
