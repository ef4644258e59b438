package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.runtime.batch.CommitResult;
import dev.lull.internal.runtime.draft.DraftHub;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.view.Outcome;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Starts and tracks the committed model calls, tool calls and sends. Confined to the event loop.
 */
final class TaskDispatcher {
  /** Above this count, or one limiter's size limit, the oldest lingering call is cancelled. */
  private static final int MAX_LINGERING_CALLS = 1024;

  private final EngineConfig config;
  private final RuntimeEnvironment environment;
  private final CommandProcessor commands;
  private final ResourceLimiterRegistry limiters;
  private final Runnable onPermitReleased;
  private final DraftHub drafts;
  private final Map<RowId, LeasedTask<?>> tasks = new LinkedHashMap<>();
  private final Set<ModelCallExecutor> lingering = new LinkedHashSet<>();
  private final Map<ResourceName, Long> lastAnswerTimes = new HashMap<>();
  private long lingeringChars;

  TaskDispatcher(
      EngineConfig config,
      RuntimeEnvironment environment,
      CommandProcessor commands,
      ResourceLimiterRegistry limiters,
      Runnable onPermitReleased) {
    this.config = config;
    this.environment = environment;
    this.commands = commands;
    this.limiters = limiters;
    this.onPermitReleased = onPermitReleased;
    this.drafts = new DraftHub(environment.getCallbackExecutor());
  }

  void onCommit(CommitResult batch) {
    batch.getActions().getRetractedDrafts().forEach(drafts::retractAllAttempts);
    Set<RowId> leases = new HashSet<>(batch.getActions().getReusedLeases());
    batch.getSavedTimers().forEach(timer -> leases.add(timer.getId()));
    for (RowId deletedTimer : batch.getDeletedTimers()) {
      leases.remove(deletedTimer);
      LeasedTask<?> cancelledTask = tasks.get(deletedTimer);
      if (cancelledTask != null) {
        cancelledTask.cancel();
      }
    }
    batch
        .getActions()
        .getModelCalls()
        .forEach(call -> start(new ModelCallExecutor(this, call), leases));
    batch
        .getActions()
        .getToolCalls()
        .forEach(call -> start(new ToolCallExecutor(this, call), leases));
    batch.getActions().getSends().forEach(send -> start(new SendExecutor(this, send), leases));
  }

  private void start(LeasedTask<?> task, Set<RowId> leases) {
    if (leases.contains(task.getLease())) {
      tasks.put(task.getLease(), task);
      task.start();
    } else {
      task.finish(); // A later command of the same batch cancelled it.
    }
  }

  void onTaskFinished(LeasedTask<?> task) {
    tasks.remove(task.getLease());
    limiters.release(task.getPermit());
    onPermitReleased.run();
  }

  /**
   * Updates the model's circuit breaker, and returns {@code result} with what this node knows of
   * the model.
   */
  ModelCallResult recordResult(EntityKey key, Permit permit, ModelCallResult result) {
    if (!result.isRenderFailure()) {
      limiters
          .get(permit.getResource())
          .recordResult(
              key, requireNonNull(permit.getCaller()), result, environment.getMonotonicMs());
    }
    if (result.getOutcome() == Outcome.OK) {
      lastAnswerTimes.put(permit.getResource(), environment.getTimeMs());
      return result;
    }
    return result.withModelAnsweredAt(lastAnswerTimes.getOrDefault(permit.getResource(), 0L));
  }

  void addLingering(ModelCallExecutor call) {
    lingering.add(call);
    lingeringChars += call.getPermit().getSizeChars();
    while (lingering.size() > MAX_LINGERING_CALLS
        || lingeringChars > ResourceLimiter.MAX_CHARS_IN_FLIGHT) {
      lingering.iterator().next().endLinger();
    }
  }

  void removeLingering(ModelCallExecutor call) {
    if (lingering.remove(call)) {
      lingeringChars -= call.getPermit().getSizeChars();
    }
  }

  boolean isIdle() {
    return tasks.isEmpty();
  }

  /** Aborts and reports every attempt in flight, so that other nodes can retry immediately. */
  void abortAll() {
    List.copyOf(tasks.values()).forEach(LeasedTask::abortForShutdown);
    List.copyOf(lingering).forEach(ModelCallExecutor::endLinger);
  }

  <R> CompletableFuture<R> submit(Command<R> command) {
    return commands.submitInternal(command);
  }

  RuntimeEnvironment getEnvironment() {
    return environment;
  }

  EngineConfig getConfig() {
    return config;
  }

  DraftHub getDrafts() {
    return drafts;
  }
}
