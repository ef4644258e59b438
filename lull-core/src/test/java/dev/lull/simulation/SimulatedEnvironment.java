package dev.lull.simulation;

import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Runs one node's threads as tasks on the shared event queue. Each thread switch has a random
 * delay.
 */
final class SimulatedEnvironment implements RuntimeEnvironment {
  private final SimulationContext context;
  private final Runnable beforeEachTask;
  private final Executor eventLoop = new SerialExecutor();
  private final Map<String, Executor> extensionExecutors = new HashMap<>();
  private final List<Runnable> deferredTasks = new ArrayList<>();
  private boolean isFrozen;
  private boolean isClosed;

  /** Runs tasks in submission order. */
  private final class SerialExecutor implements Executor {
    private long lastTaskAt;

    @Override
    public void execute(Runnable task) {
      lastTaskAt = Math.max(lastTaskAt, getTimeMs() + context.random.nextInt(0, 1));
      runAfter(lastTaskAt - getTimeMs(), task);
    }
  }

  private final class CancellableTask implements ScheduledTask {
    private boolean isCancelled;

    @Override
    public void cancel() {
      isCancelled = true;
    }

    Runnable wrapTask(Runnable task) {
      return () -> {
        if (!isCancelled) {
          task.run();
        }
      };
    }
  }

  SimulatedEnvironment(SimulationContext context, Runnable beforeEachTask) {
    this.context = context;
    this.beforeEachTask = beforeEachTask;
  }

  /** Defers all tasks until {@link #resume}. The clock continues to advance. */
  void freeze() {
    isFrozen = true;
  }

  void resume() {
    isFrozen = false;
    deferredTasks.forEach(this::runTask);
    deferredTasks.clear();
  }

  private void runAfter(long delayMs, Runnable task) {
    context.eventQueue.scheduleTask(delayMs, () -> runTask(task));
  }

  private void runTask(Runnable task) {
    if (isFrozen) {
      deferredTasks.add(task);
    } else if (!isClosed) {
      beforeEachTask.run();
      task.run();
    }
  }

  /** Creates an executor whose tasks can run out of submission order. */
  private Executor createPool(int minDelayMs, int maxDelayMs) {
    return task -> runAfter(context.random.nextInt(minDelayMs, maxDelayMs), task);
  }

  @Override
  public long getTimeMs() {
    return context.getTimeMs();
  }

  @Override
  public long getMonotonicMs() {
    return getTimeMs();
  }

  @Override
  public Executor getEventLoop() {
    return eventLoop;
  }

  @Override
  public ScheduledTask schedule(long delayMs, Runnable task) {
    CancellableTask scheduledTask = new CancellableTask();
    context.eventQueue.scheduleTask(
        delayMs, scheduledTask.wrapTask(() -> eventLoop.execute(scheduledTask.wrapTask(task))));
    return scheduledTask;
  }

  @Override
  public Executor getDatabaseExecutor() {
    return createPool(1, 4);
  }

  @Override
  public Executor getReadExecutor() {
    return getDatabaseExecutor();
  }

  @Override
  public Executor getCallbackExecutor() {
    return createPool(0, 1);
  }

  @Override
  public Executor getExtensionExecutor(String name) {
    return extensionExecutors.computeIfAbsent(name, absentKey -> new SerialExecutor());
  }

  @Override
  public Executor getBlockingExecutor() {
    return getCallbackExecutor();
  }

  @Override
  public void await(CompletableFuture<?> future, long timeoutMs) {
    throw new UnsupportedOperationException("await is unsupported: the engine must not block");
  }

  /** Drops all pending tasks, as process termination does. */
  @Override
  public void close() {
    isClosed = true;
  }
}
