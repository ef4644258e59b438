package dev.lull.server.batch;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs blocking tasks in parallel, and passes their results to a consumer in submission order, in
 * bounded memory. The consumer runs on the submitting thread. Not thread-safe.
 *
 * @param <T> the result of a task
 */
public final class OrderedExecutor<T> implements AutoCloseable {
  /** The maximum tasks that are running, or whose results wait for an earlier task. */
  public static final int MAX_PENDING_TASKS = 1000;

  private final ExecutorService threads;
  private final Semaphore freeThreads;
  private final Consumer<T> consumer;

  /** The tasks whose results have not been consumed, by key, oldest first. */
  private final Map<String, CompletableFuture<T>> pendingTasks = new LinkedHashMap<>();

  public OrderedExecutor(int threadCount, Consumer<T> consumer) {
    this.threads = Executors.newFixedThreadPool(threadCount);
    this.freeThreads = new Semaphore(threadCount);
    this.consumer = consumer;
  }

  /**
   * Starts {@code task} once a thread is free, and any earlier task with {@code key} has ended.
   * Rethrows the exception of an earlier task.
   */
  public void submit(String key, Supplier<T> task) {
    while (!pendingTasks.isEmpty()
        && (pendingTasks.containsKey(key)
            || pendingTasks.size() >= MAX_PENDING_TASKS
            || pendingTasks.values().iterator().next().isDone())) {
      consumeOldest();
    }
    freeThreads.acquireUninterruptibly();
    CompletableFuture<T> result = CompletableFuture.supplyAsync(task, threads);
    pendingTasks.put(key, result.whenComplete((value, failure) -> freeThreads.release()));
  }

  /** Consumes the results of all submitted tasks. Rethrows the first exception. */
  public void drain() {
    while (!pendingTasks.isEmpty()) {
      consumeOldest();
    }
  }

  private void consumeOldest() {
    Iterator<CompletableFuture<T>> tasks = pendingTasks.values().iterator();
    CompletableFuture<T> oldest = tasks.next();
    tasks.remove();
    try {
      consumer.accept(oldest.join());
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException ? (RuntimeException) e.getCause() : e;
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
