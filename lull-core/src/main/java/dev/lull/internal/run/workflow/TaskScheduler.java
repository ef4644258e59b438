package dev.lull.internal.run.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Task;
import dev.lull.internal.config.StepConfig;
import dev.lull.internal.config.TaskGraph;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.TaskRun.Status;

/**
 * Records how tasks end, and derives from the graph which are ready and how much time each gets.
 */
final class TaskScheduler {
  final TaskTable tasks;
  final WorkflowProgress progress;
  private final long now;

  TaskScheduler(TaskTable tasks, WorkflowProgress progress) {
    this.tasks = tasks;
    this.progress = progress;
    this.now = tasks.context.getTimeMs();
  }

  void transitionTo(TaskRecord task, Status status) {
    task.status = status;
    task.endedAt = status.isTerminal() ? now : 0;
    tasks.save(task);
  }

  /**
   * Gives a task its own budget over that of the longest path that starts at it, as its share of
   * what remains. So a slow task leaves time for the later ones.
   */
  void allocateBudget(TaskRecord task, int waveCount) {
    TaskDefinition definition = tasks.getDefinition(task);
    StepConfig step =
        definition.kind == Task.Kind.STEP
            ? tasks.context.getConfig().findStep(definition.target)
            : null;
    long ownMs = (step == null ? definition.ownBudgetMs : step.getBudget().toMillis()) * waveCount;
    if (ownMs == 0) {
      return;
    }
    double share = (double) ownMs / (ownMs + definition.tailBudgetMs);
    long sharedMs =
        progress.budgetEndMs == 0 ? ownMs : (long) ((progress.budgetEndMs - task.offsetMs) * share);
    task.deadline = progress.deadline == 0 ? 0 : now + (long) ((progress.deadline - now) * share);
    if (task.isElement()) {
      TaskRecord parent = tasks.get(task.parentIndex);
      sharedMs =
          progress.budgetEndMs == 0 ? ownMs : parent.offsetMs + parent.budgetMs - task.offsetMs;
      task.deadline = progress.deadline == 0 ? 0 : parent.deadline;
    }
    task.budgetMs = Math.max(1, Math.min(ownMs, sharedMs));
  }

  /** Stores the elements of a task, and makes the first of them ready. */
  void fanOut(TaskRecord task, JsonNode items) {
    TaskGraph.checkElements(items);
    Preconditions.checkMaxSize(
        "the run",
        (long) tasks.graph.rowCount + items.size(),
        Limits.RUN_TASKS,
        "tasks and elements");
    TaskRecord.FanOut fanOut = new TaskRecord.FanOut();
    fanOut.firstIndex = tasks.graph.rowCount;
    fanOut.elementCount = items.size();
    fanOut.endOffsetMs = task.offsetMs;
    task.fanOut = fanOut;
    for (JsonNode item : items) {
      TaskRecord element = new TaskRecord();
      element.index = tasks.graph.rowCount++;
      element.parentIndex = task.index;
      element.item = item;
      tasks.save(element);
    }
    tasks.prepareInputs(tasks.list(fanOut.firstIndex, fanOut.elementCount));
    tasks.run.onGraphChanged();
    int maxParallel = tasks.getDefinition(task).maxParallel;
    allocateBudget(task, TaskGraph.countWaves(items.size(), maxParallel));
    transitionTo(task, Status.RUNNING);
    for (int count = 0; count < maxParallel; count++) {
      readyNextElement(fanOut, task.offsetMs);
    }
    joinIfComplete(task);
  }

  private void readyNextElement(TaskRecord.FanOut fanOut, long offsetMs) {
    if (fanOut.startedCount < fanOut.elementCount) {
      TaskRecord element = tasks.get(fanOut.firstIndex + fanOut.startedCount++);
      element.offsetMs = offsetMs;
      tasks.save(element);
      progress.ready.add(element.index);
    }
  }

  /** Ends a {@code for_each} task if all its elements have succeeded. */
  void joinIfComplete(TaskRecord task) {
    TaskRecord.FanOut fanOut = requireNonNull(task.fanOut);
    if (fanOut.succeededCount < fanOut.elementCount) {
      return;
    }
    ArrayNode outputs = Json.object().arrayNode();
    tasks
        .list(fanOut.firstIndex, fanOut.elementCount)
        .forEach(element -> outputs.add(element.output));
    try {
      JsonNodes.checkStorable("the list of outputs", outputs);
    } catch (LullException e) {
      fail(task, String.valueOf(e.getMessage()), 0);
      return;
    }
    succeed(task, outputs, fanOut.endOffsetMs - task.offsetMs);
  }

  void succeed(TaskRecord task, JsonNode output, long spentMs) {
    task.output = output;
    task.input = null;
    long endOffsetMs = end(task, Status.SUCCEEDED, spentMs);
    if (!task.isElement()) {
      readySuccessors(task, endOffsetMs);
      return;
    }
    TaskRecord parent = tasks.get(task.parentIndex);
    TaskRecord.FanOut fanOut = requireNonNull(parent.fanOut);
    fanOut.succeededCount++;
    fanOut.endOffsetMs = Math.max(fanOut.endOffsetMs, endOffsetMs);
    readyNextElement(fanOut, endOffsetMs);
    tasks.save(parent);
    joinIfComplete(parent);
  }

  void skip(TaskRecord task) {
    readySuccessors(task, end(task, Status.SKIPPED, 0));
  }

  void fail(TaskRecord task, String reason, long spentMs) {
    task.reason = reason;
    end(task, Status.DEAD, spentMs);
    progress.dead.add(task.index);
  }

  void reject(TaskRecord task, String reason) {
    task.reason = reason;
    end(task, Status.REJECTED, 0);
    progress.rejected = task.index;
  }

  /** Returns the offset at which the task has ended. */
  private long end(TaskRecord task, Status status, long spentMs) {
    progress.executing.remove((Integer) task.index);
    progress.inReview.remove((Integer) task.index);
    progress.eventTimeouts.remove(task.index);
    progress.maxOffsetMs = Math.max(progress.maxOffsetMs, task.offsetMs + spentMs);
    transitionTo(task, status);
    return task.offsetMs + spentMs;
  }

  private void readySuccessors(TaskRecord task, long endOffsetMs) {
    TaskDefinition definition = tasks.getDefinition(task);
    progress.unfinishedTaskCount--;
    for (int index : definition.successors) {
      TaskRecord successor = tasks.get(index);
      successor.hasSkippedNeed |=
          task.status == Status.SKIPPED
              && tasks.getDefinition(successor).needs.contains(definition.name);
      successor.offsetMs = Math.max(successor.offsetMs, endOffsetMs);
      if (--successor.remainingDependencies == 0) {
        progress.ready.add(index);
      }
      tasks.save(successor);
    }
  }

  /** Makes the dead tasks ready again, with a new shared budget. */
  void redrive() {
    progress.deadline = 0;
    progress.isRetryable = false;
    if (progress.budgetEndMs != 0) {
      progress.budgetEndMs = progress.maxOffsetMs + tasks.graph.budgetMs;
    }
    for (int index : progress.dead) {
      TaskRecord task = tasks.get(index);
      task.reason = null;
      task.offsetMs = progress.maxOffsetMs;
      transitionTo(task, Status.PENDING);
      if (task.isElement()) {
        renewBudget(tasks.get(task.parentIndex));
      }
    }
    progress.ready.addAll(0, progress.dead);
    progress.dead.clear();
  }

  private void renewBudget(TaskRecord parent) {
    TaskRecord.FanOut fanOut = requireNonNull(parent.fanOut);
    parent.offsetMs = progress.maxOffsetMs;
    allocateBudget(
        parent,
        TaskGraph.countWaves(
            fanOut.elementCount - fanOut.succeededCount, tasks.getDefinition(parent).maxParallel));
    tasks.save(parent);
  }
}
