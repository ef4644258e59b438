package dev.lull.internal.runtime.environment;

import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The system clock and thread pools. Idle pool threads time out. */
public final class ThreadPoolEnvironment implements RuntimeEnvironment {
  private static final Logger LOG = LoggerFactory.getLogger(ThreadPoolEnvironment.class);
  private static final int READER_THREADS = 4;
  private static final int MAX_QUEUED_READS = 20_000;
  private static final long IDLE_SECONDS = 30;

  private final LongSupplier clock;
  private final long originNanos = System.nanoTime() - TimeUnit.DAYS.toNanos(1);
  private final ScheduledThreadPoolExecutor scheduler;
  private final ThreadPoolExecutor eventLoop = createFixedPool("event-loop", 1, Integer.MAX_VALUE);
  private final ThreadPoolExecutor database = createElasticPool("database");
  private final ThreadPoolExecutor blocking = createElasticPool("blocking");
  private final ThreadPoolExecutor reads =
      createFixedPool("read", READER_THREADS, MAX_QUEUED_READS);
  private final Map<String, ThreadPoolExecutor> extensionPools = new ConcurrentHashMap<>();

  private final ElasticCallbackExecutor callbacks =
      new ElasticCallbackExecutor(createThreadFactory("callback"));

  public ThreadPoolEnvironment(LongSupplier clock) {
    this.clock = clock;
    this.scheduler =
        new ScheduledThreadPoolExecutor(
            1, createThreadFactory("timer"), new ThreadPoolExecutor.DiscardPolicy());
    scheduler.setRemoveOnCancelPolicy(true);
    long intervalMs = ElasticCallbackExecutor.CHECK_INTERVAL_MS;
    scheduler.scheduleWithFixedDelay(
        callbacks::resizePool, intervalMs, intervalMs, TimeUnit.MILLISECONDS);
    reads.setRejectedExecutionHandler(new ThreadPoolExecutor.AbortPolicy());
  }

  private static ThreadPoolExecutor createFixedPool(
      String name, int threadCount, int queueCapacity) {
    ThreadPoolExecutor pool =
        createPool(name, threadCount, threadCount, new LinkedBlockingQueue<>(queueCapacity));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static ThreadPoolExecutor createElasticPool(String name) {
    return createPool(name, 0, Integer.MAX_VALUE, new SynchronousQueue<>());
  }

  /** Tasks that are submitted after the close, such as a late answer, are discarded. */
  private static ThreadPoolExecutor createPool(
      String name, int coreSize, int maxSize, BlockingQueue<Runnable> queue) {
    return new ThreadPoolExecutor(
        coreSize,
        maxSize,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        queue,
        createThreadFactory(name),
        new ThreadPoolExecutor.DiscardPolicy());
  }

  private static ThreadFactory createThreadFactory(String name) {
    AtomicInteger threadCount = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(task, "lull-" + name + "-" + threadCount.incrementAndGet());
      // The timer thread keeps the JVM alive while Lull is open. A hung extension must not.
      thread.setDaemon(!name.equals("timer"));
      thread.setUncaughtExceptionHandler(
          (failedThread, e) -> LOG.error("{} failed", failedThread.getName(), e));
      return thread;
    };
  }

  @Override
  public long getTimeMs() {
    return clock.getAsLong();
  }

  @Override
  public long getMonotonicMs() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - originNanos);
  }

  @Override
  public Executor getEventLoop() {
    return eventLoop;
  }

  @Override
  public ScheduledTask schedule(long delayMs, Runnable task) {
    FutureTask<Void> cancellable = new FutureTask<>(() -> runAndLogErrors(task), null);
    Future<?> timer =
        scheduler.schedule(() -> eventLoop.execute(cancellable), delayMs, TimeUnit.MILLISECONDS);
    return () -> {
      timer.cancel(false);
      cancellable.cancel(false);
    };
  }

  private static void runAndLogErrors(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException e) {
      LOG.error("A scheduled task failed", e);
    }
  }

  @Override
  public Executor getDatabaseExecutor() {
    return database;
  }

  @Override
  public Executor getReadExecutor() {
    return reads;
  }

  /** Never shut down, so that a request after the close still completes with an error. */
  @Override
  public Executor getCallbackExecutor() {
    return callbacks;
  }

  @Override
  public Executor getExtensionExecutor(String name) {
    return extensionPools.computeIfAbsent(
        name, key -> createFixedPool(name.replace(' ', '-'), 1, Integer.MAX_VALUE));
  }

  @Override
  public Executor getBlockingExecutor() {
    return blocking;
  }

  @Override
  public void await(CompletableFuture<?> future, long timeoutMs) {
    future.copy().completeOnTimeout(null, timeoutMs, TimeUnit.MILLISECONDS).join();
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
    blocking.shutdownNow();
    extensionPools.values().forEach(ThreadPoolExecutor::shutdown);
    eventLoop.shutdown();
    reads.shutdown();
    database.shutdown();
    try {
      // The database is closed next, and should not be in use then.
      reads.awaitTermination(2, TimeUnit.SECONDS);
      database.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
