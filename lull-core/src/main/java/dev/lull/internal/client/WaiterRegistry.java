package dev.lull.internal.client;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/**
 * The callers that wait for a notification about a row.
 *
 * @param <T> the notification type
 */
final class WaiterRegistry<T> {
  /** A timeout of this length or more never expires. */
  static final Duration MAX_WAIT = Duration.ofDays(36_500);

  private final RuntimeEnvironment environment;
  private final Map<EntityKey, List<Waiter>> byKey = new ConcurrentHashMap<>();
  private final AtomicInteger waiterCount = new AtomicInteger();
  private final AtomicInteger pendingResultCount = new AtomicInteger();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private final Runnable onFirstWaiter;
  private volatile boolean closed;

  private final class Waiter {
    private final RowId row;
    private final Predicate<T> filter;
    private final long registeredAt = environment.getTimeMs();
    private final CompletableFuture<Optional<T>> future = new CompletableFuture<>();

    Waiter(RowId row, Predicate<T> filter) {
      this.row = row;
      this.filter = filter;
    }

    void complete(Optional<T> notification) {
      environment.getCallbackExecutor().execute(() -> future.complete(notification));
    }
  }

  WaiterRegistry(RuntimeEnvironment environment, Runnable onFirstWaiter) {
    this.environment = environment;
    this.onFirstWaiter = onFirstWaiter;
  }

  /**
   * Returns a future of the first notification that matches {@code filter}, which is empty after
   * {@code timeout} or when the node stops. Pass it to {@link #unregisterOnCompletion}.
   */
  CompletableFuture<Optional<T>> register(RowId row, Predicate<T> filter, Duration timeout) {
    Waiter waiter = new Waiter(row, filter);
    byKey.merge(row.getKey(), List.of(waiter), this::concatWaiters);

    RuntimeEnvironment.ScheduledTask timeoutTask =
        timeout.compareTo(MAX_WAIT) >= 0
            ? RuntimeEnvironment.ScheduledTask.NONE
            : environment.schedule(timeout.toMillis(), () -> waiter.complete(Optional.empty()));
    waiter.future.whenComplete(
        (notification, failure) -> {
          timeoutTask.cancel();
          byKey.computeIfPresent(row.getKey(), (key, waiters) -> removeWaiter(waiters, waiter));
          waiterCount.decrementAndGet();
        });
    if (waiterCount.getAndIncrement() == 0) {
      onFirstWaiter.run();
    }
    if (closed) {
      waiter.complete(Optional.empty());
    }
    return waiter.future;
  }

  /** Returns {@code result}, and unregisters the waiter when that completes or is cancelled. */
  <R> CompletableFuture<R> unregisterOnCompletion(
      CompletableFuture<Optional<T>> waiterFuture, CompletableFuture<R> result) {
    pendingResultCount.incrementAndGet();
    result.whenComplete(
        (value, failure) -> {
          waiterFuture.complete(Optional.empty());
          if (pendingResultCount.decrementAndGet() == 0 && closed) {
            drained.complete(null);
          }
        });
    return result;
  }

  private List<Waiter> concatWaiters(List<Waiter> existing, List<Waiter> added) {
    return Stream.concat(existing.stream(), added.stream()).collect(toList());
  }

  private @Nullable List<Waiter> removeWaiter(List<Waiter> waiters, Waiter removed) {
    return waiters.size() == 1
        ? null
        : waiters.stream().filter(waiter -> waiter != removed).collect(toList());
  }

  void notifyWaiters(EntityKey key, T notification) {
    for (Waiter waiter : byKey.getOrDefault(key, List.of())) {
      if (waiter.filter.test(notification)) {
        waiter.complete(Optional.of(notification));
      }
    }
  }

  boolean isEmpty() {
    return waiterCount.get() == 0;
  }

  /** The rows with a waiter that registered at or before {@code registeredBy}. */
  List<RowId> listAwaitedRows(long registeredBy) {
    return byKey.values().stream()
        .flatMap(List::stream)
        .filter(waiter -> waiter.registeredAt <= registeredBy)
        .map(waiter -> waiter.row)
        .distinct()
        .collect(toList());
  }

  /** Ends all current and later waits. Completes when every waiter's result has completed. */
  CompletableFuture<Void> close() {
    closed = true;
    byKey.values().forEach(waiters -> waiters.forEach(waiter -> waiter.complete(Optional.empty())));
    return pendingResultCount.get() == 0 ? CompletableFuture.completedFuture(null) : drained;
  }
}
