package dev.lull.internal.runtime.environment;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The engine's only source of time and threads, so that the engine can be simulated. */
public interface RuntimeEnvironment {

  /** A handle for a scheduled task. */
  @FunctionalInterface
  interface ScheduledTask {
    /** A handle that refers to no task. */
    ScheduledTask NONE = () -> {};

    /** Cancels the task, unless it has started. */
    void cancel();
  }

  /** Milliseconds since 1970. */
  long getTimeMs();

  /** Milliseconds from an arbitrary positive origin. Unlike {@link #getTimeMs}, it never jumps. */
  long getMonotonicMs();

  /**
   * Runs tasks one at a time, in order. They must not block. The engine's state is confined to it.
   */
  Executor getEventLoop();

  /** Runs {@code task} on the event loop after {@code delayMs}. */
  ScheduledTask schedule(long delayMs, Runnable task);

  /**
   * Like {@link #schedule}, for a task that only looks for work and repeats every {@code
   * intervalMs}.
   */
  default ScheduledTask schedulePoll(long intervalMs, Runnable task) {
    return schedule(intervalMs, task);
  }

  /** Like {@link #schedule}, for a delay that a blocking model may be waiting for. */
  default void delayResponse(long delayMs, Runnable task) {
    schedule(delayMs, task);
  }

  /** For the engine's own work on the database. */
  Executor getDatabaseExecutor();

  /** For callers' reads, which must not delay the engine's work. It may reject a task. */
  Executor getReadExecutor();

  /** For completing callers' futures, and so for their callbacks. */
  Executor getCallbackExecutor();

  /** For the non-blocking code of one extension. If that blocks, it delays only that extension. */
  Executor getExtensionExecutor(String name);

  /** For extensions' blocking code. Each task has its own thread. */
  Executor getBlockingExecutor();

  /** Blocks until {@code future} completes, for at most {@code timeoutMs}. */
  void await(CompletableFuture<?> future, long timeoutMs);

  /** Shuts down the threads. */
  void close();
}
