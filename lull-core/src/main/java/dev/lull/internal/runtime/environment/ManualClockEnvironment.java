package dev.lull.internal.runtime.environment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * An environment whose clock moves only through {@link #advance}. All tasks run in order on the
 * thread that advances it.
 */
public final class ManualClockEnvironment implements RuntimeEnvironment {
  /**
   * Finding the end of an idle period takes queries, which cost more than a shorter period's polls.
   */
  private static final long MIN_SKIP_MS = 10_000;

  private final NavigableSet<Task> tasks =
      new TreeSet<>(
          Comparator.<Task>comparingLong(task -> task.time)
              .thenComparingLong(task -> task.sequence));

  /** These run between the other tasks, so that each may wait for the engine. */
  private final Queue<Runnable> blockingTasks = new ArrayDeque<>();

  private LongSupplier findIdleEndTime = () -> 0;
  private long nextSkipTime;
  private long now;
  private long nextSequence;
  private boolean advancing;
  private boolean inTask;
  private boolean inBlockingTask;

  private static final class Task {
    private final long sequence;
    private final Runnable action;

    /** 0 unless the task is a poll. */
    private final long pollIntervalMs;

    private long time;

    Task(long time, long sequence, long pollIntervalMs, Runnable action) {
      this.time = time;
      this.sequence = sequence;
      this.pollIntervalMs = pollIntervalMs;
      this.action = action;
    }
  }

  public ManualClockEnvironment(Instant start) {
    this.now = start.toEpochMilli();
  }

  /** Lets {@link #advance} skip the polls before the time that {@code finder} returns. */
  public synchronized void skipIdlePolls(LongSupplier finder) {
    findIdleEndTime = finder;
  }

  /** Moves the clock forward, and runs each task at its own time. */
  public synchronized void advance(long durationMs) {
    if (advancing) {
      throw new IllegalStateException(
          "the clock cannot be moved from inside one of Lull's callbacks");
    }
    long end = now + durationMs;
    advancing = true;
    try {
      while (isDueBy(end)) {
        now = tasks.first().time;
        runDueTasks();
        while (!blockingTasks.isEmpty()) {
          runBlockingTask(blockingTasks.remove());
        }
        skipPollsBefore(end);
      }
      now = Math.max(now, end);
    } finally {
      advancing = false;
    }
  }

  /** Moves each poll forward by whole intervals, to its last run before anything else is due. */
  private void skipPollsBefore(long end) {
    if (end - now < MIN_SKIP_MS || now < nextSkipTime) {
      return;
    }
    long nextTaskTime =
        tasks.stream()
            .filter(task -> task.pollIntervalMs == 0)
            .mapToLong(task -> task.time)
            .findFirst()
            .orElse(end);
    if (nextTaskTime - now < MIN_SKIP_MS) {
      return;
    }
    nextSkipTime = now + MIN_SKIP_MS;
    long idleEnd =
        Math.max(now, Math.min(Math.min(end, nextTaskTime), findIdleEndTime.getAsLong()));
    for (Task poll : tasks.stream().takeWhile(task -> task.time < idleEnd).collect(toList())) {
      tasks.remove(poll);
      poll.time += (idleEnd - poll.time) / poll.pollIntervalMs * poll.pollIntervalMs;
      tasks.add(poll);
    }
  }

  private void runBlockingTask(Runnable task) {
    inBlockingTask = true;
    try {
      task.run();
    } finally {
      inBlockingTask = false;
    }
  }

  private void runDueTasks() {
    inTask = true;
    try {
      while (isDueBy(now)) {
        requireNonNull(tasks.pollFirst()).action.run();
      }
    } finally {
      inTask = false;
    }
  }

  private boolean isDueBy(long time) {
    return !tasks.isEmpty() && tasks.first().time <= time;
  }

  /** Runs the task, and all that it causes at this time, before the outermost call returns. */
  private synchronized void execute(Runnable task) {
    schedule(0, task);
    if (!advancing) {
      advance(0);
    } else if (!inTask) {
      runDueTasks();
    }
  }

  @Override
  public synchronized long getTimeMs() {
    return now;
  }

  @Override
  public long getMonotonicMs() {
    return getTimeMs();
  }

  @Override
  public ScheduledTask schedule(long delayMs, Runnable task) {
    return addTask(delayMs, 0, task);
  }

  @Override
  public ScheduledTask schedulePoll(long intervalMs, Runnable task) {
    return addTask(intervalMs, intervalMs, task);
  }

  private synchronized ScheduledTask addTask(long delayMs, long pollIntervalMs, Runnable action) {
    Task task = new Task(now + Math.max(0, delayMs), nextSequence++, pollIntervalMs, action);
    tasks.add(task);
    return () -> cancel(task);
  }

  private synchronized void cancel(Task task) {
    tasks.remove(task);
  }

  /** A blocking task occupies the only thread, so the clock has to move for it. */
  @Override
  public synchronized void delayResponse(long delayMs, Runnable task) {
    long dueAt = now + delayMs;
    schedule(delayMs, task);
    while (inBlockingTask && !inTask && isDueBy(dueAt)) {
      now = tasks.first().time;
      runDueTasks();
    }
  }

  @Override
  public Executor getEventLoop() {
    return this::execute;
  }

  @Override
  public Executor getDatabaseExecutor() {
    return this::execute;
  }

  @Override
  public Executor getReadExecutor() {
    return this::execute;
  }

  @Override
  public Executor getCallbackExecutor() {
    return this::execute;
  }

  @Override
  public Executor getExtensionExecutor(String name) {
    return this::execute;
  }

  @Override
  public Executor getBlockingExecutor() {
    return task -> execute(() -> blockingTasks.add(task));
  }

  @Override
  public synchronized void await(CompletableFuture<?> future, long timeoutMs) {
    long end = now + timeoutMs;
    while (!future.isDone() && isDueBy(end)) {
      advance(tasks.first().time - now);
    }
  }

  @Override
  public synchronized void close() {
    tasks.clear();
    blockingTasks.clear();
  }
}
