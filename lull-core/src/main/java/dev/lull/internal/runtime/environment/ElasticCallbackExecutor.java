package dev.lull.internal.runtime.environment;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.annotation.Nullable;

/**
 * Runs the callbacks of callers' futures. The pool grows when callbacks block, so that one caller
 * cannot delay the results of others.
 */
final class ElasticCallbackExecutor implements Executor {
  static final long CHECK_INTERVAL_MS = 100;

  private static final int CORE_THREADS = 2;
  private static final int MAX_THREADS = 1024;

  private final ThreadPoolExecutor pool;
  private @Nullable Runnable previousHead;

  ElasticCallbackExecutor(ThreadFactory threads) {
    pool =
        new ThreadPoolExecutor(
            CORE_THREADS, MAX_THREADS, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
  }

  /**
   * Called at intervals, on one thread. If the queue's head is unchanged, all threads are blocked.
   */
  void resizePool() {
    Runnable head = pool.getQueue().peek();
    if (head == null && pool.getCorePoolSize() > CORE_THREADS) {
      pool.setCorePoolSize(CORE_THREADS);
    } else if (head != null && head == previousHead) {
      pool.setCorePoolSize(Math.min(MAX_THREADS, 2 * Math.max(CORE_THREADS, pool.getPoolSize())));
    }
    previousHead = head;
  }
}
