package dev.lull.internal.run.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Task;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.tool.TaskCall;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.TaskRun.Status;
import dev.lull.view.ToolCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/**
 * Advances a workflow's run during one command. A task's result and the start of its successors are
 * one transaction.
 */
public final class WorkflowDriver {
  private final TaskTable tasks;
  private final WorkflowProgress progress;
  private final TaskScheduler scheduler;
  private final CommandContext context;
  private final ToolJournal journal;

  public WorkflowDriver(WorkflowContext run, WorkflowProgress progress) {
    this.tasks = new TaskTable(run);
    this.progress = progress;
    this.scheduler = new TaskScheduler(tasks, progress);
    this.context = run.getCommandContext();
    this.journal = run.getSubjectMachine().getToolJournal();
  }

  /** Advances the tasks in flight, and starts those that are ready unless one is dead. */
  public void advance() {
    for (int index : List.copyOf(progress.executing)) {
      if (!suspendIfUnstarted(tasks.get(index))) {
        advanceTask(tasks.get(index));
      }
    }
    if (mayStartTasks()) {
      new LinkedHashMap<>(progress.eventTimeouts)
          .forEach(
              (index, timeout) -> {
                if (context.getTimeMs() >= timeout) {
                  scheduler.succeed(tasks.get(index), NullNode.getInstance(), 0);
                }
              });
    }
    while (mayStartTasks()
        && !progress.ready.isEmpty()
        && progress.executing.size() < Limits.PARALLEL_TASKS) {
      TaskRecord task = tasks.get(progress.ready.remove(0));
      try {
        start(task);
      } catch (LullException e) {
        scheduler.fail(task, String.valueOf(e.getMessage()), 0);
      }
      if (progress.executing.contains(task.index)) {
        advanceTask(task);
      }
    }
    suspendUnstartedTasks();
  }

  /** Ends the tasks whose tool calls have settled. */
  public void collectToolResults() {
    List.copyOf(progress.executing).stream()
        .map(tasks::get)
        .filter(task -> task.execution == null)
        .forEach(this::advanceToolTask);
    suspendUnstartedTasks();
  }

  private void suspendUnstartedTasks() {
    if (!mayStartTasks()) {
      List.copyOf(progress.executing).forEach(index -> suspendIfUnstarted(tasks.get(index)));
    }
  }

  /** After another task has died, one with nothing in flight waits for the redrive. */
  private boolean suspendIfUnstarted(TaskRecord task) {
    if (mayStartTasks()
        || !(task.execution == null ? openCall(task).isUnsent() : task.status == Status.QUEUED)) {
      return false;
    }
    cancelCalls(task, "another task has failed");
    progress.executing.remove((Integer) task.index);
    progress.ready.add(task.index);
    scheduler.transitionTo(task, Status.PENDING);
    return true;
  }

  private TaskCall openCall(TaskRecord task) {
    return new TaskCall(journal, task.toolCallNumbers.get(task.toolCallNumbers.size() - 1));
  }

  private boolean mayStartTasks() {
    return progress.dead.isEmpty() && progress.rejected == null;
  }

  private void start(TaskRecord task) {
    TaskDefinition definition = tasks.getDefinition(task);
    if (!task.isElement()
        && (task.hasSkippedNeed || !isConditionTrue(task, definition.condition))) {
      scheduler.skip(task);
      return;
    }
    task.startedAt = context.getTimeMs();
    if (task.fanOut != null) {
      scheduler.joinIfComplete(task);
    } else if (definition.forEach != null && !task.isElement()) {
      scheduler.fanOut(
          task, tasks.evaluate("for_each", definition.forEach, tasks.buildScope(task)));
    } else if (definition.kind == Task.Kind.SEND) {
      SendTasks.start(scheduler, task);
    } else if (definition.kind == Task.Kind.WAIT_FOR) {
      awaitEvent(task, definition.timeoutMs);
    } else {
      startCall(task, definition);
    }
  }

  private boolean isConditionTrue(TaskRecord task, @Nullable String condition) {
    JsonNode value =
        condition == null
            ? BooleanNode.TRUE
            : tasks.evaluate("if", condition, tasks.buildScope(task));
    Preconditions.checkArgument(
        value.isBoolean(), "if must be true or false, not " + ErrorMessages.describeValue(value));
    return value.booleanValue();
  }

  private void awaitEvent(TaskRecord task, long timeoutMs) {
    if (task.event != null) {
      scheduler.succeed(task, task.event, 0);
    } else {
      progress.eventTimeouts.put(task.index, context.getTimeMs() + timeoutMs);
      scheduler.transitionTo(task, Status.WAITING);
    }
  }

  private void startCall(TaskRecord task, TaskDefinition definition) {
    scheduler.allocateBudget(task, 1);
    if (definition.kind == Task.Kind.STEP) {
      StepTask.start(tasks, task);
    } else {
      JsonNode arguments =
          Objects.requireNonNullElseGet(
              tasks.evaluateInput(task), () -> tasks.getDefaultInput(task));

      task.toolCallNumbers.add(
          TaskCall.start(
              journal,
              tasks.getId(PublicId.Kind.TASK, task),
              definition.target,
              arguments,
              tasks.getLabel(task),
              task.budgetMs,
              task.deadline));
    }
    progress.executing.add(task.index);
  }

  private void advanceTask(TaskRecord task) {
    if (task.execution == null) {
      advanceToolTask(task);
      return;
    }
    StepTask.open(scheduler, task)
        .ifPresentOrElse(
            StepTask::advance,
            () -> {
              String reason =
                  "step " + tasks.getDefinition(task).target + " is no longer configured";
              cancelCalls(task, reason);
              scheduler.fail(task, reason, 0);
            });
  }

  private void advanceToolTask(TaskRecord task) {
    TaskCall call = openCall(task);
    PublicId id = tasks.getId(PublicId.Kind.TASK, task);
    long spentMs = call.getSpentMs(id);
    task.attempts = call.getAttempts();
    if (call.getStatus() == ToolCall.Status.SUCCEEDED) {
      scheduler.succeed(task, call.getResult(), spentMs);
    } else if (call.getStatus() == ToolCall.Status.REJECTED) {
      scheduler.reject(task, call.describeFailure());
    } else if (call.getStatus().isSettled() && call.isRepeatedBy(id)) {
      // The write that it repeated had no effect, so it needs its own.
      progress.executing.remove((Integer) task.index);
      progress.ready.add(0, task.index);
      scheduler.transitionTo(task, Status.PENDING);
    } else if (call.getStatus().isSettled()) {
      scheduler.fail(task, call.describeFailure(), spentMs);
    } else {
      scheduler.transitionTo(
          task,
          call.isWaitingForPerson()
              ? Status.WAITING
              : task.attempts.isEmpty() ? Status.QUEUED : Status.RUNNING);
    }
  }

  private void cancelCalls(TaskRecord task, String reason) {
    PublicId id = tasks.getId(PublicId.Kind.TASK, task);
    if (task.execution != null) {
      task.execution.suspend(
          context,
          ResourceName.of(ResourceName.Kind.WORKFLOW, tasks.run.getWorkflowName()),
          id,
          reason);
    }
    journal.cancelCalls(id, reason, false);
    tasks.save(task);
  }

  /** Cancels the calls in flight, except writes. */
  public void cancel(String reason) {
    progress.executing.forEach(index -> cancelCalls(tasks.get(index), reason));
  }

  /** The executions of the steps in flight. */
  public List<ExecutionDriver> listExecutions() {
    List<ExecutionDriver> executions = new ArrayList<>();
    for (int index : progress.executing) {
      TaskRecord task = tasks.get(index);
      if (task.execution != null) {
        StepTask.open(scheduler, task).ifPresent(step -> executions.add(step.createDriver()));
      }
    }
    return executions;
  }

  /** Declares what the tasks wait for, except sends and tool calls. */
  public void declareTimers(TimerSet timers) {
    listExecutions().forEach(execution -> execution.declareTimers(timers));
    if (mayStartTasks()) {
      progress.eventTimeouts.values().forEach(timers::scheduleAt);
    }
  }

  /** Handles the end of a task's delivery. */
  public void onDeliveryEnded(Delivery delivery) {
    SendTasks.onDeliveryEnded(scheduler, delivery);
  }

  /** Ends the tasks that wait for the event that has just been stored with them. */
  public void onEventStored(List<TaskRecord> receivers) {
    for (TaskRecord task : receivers) {
      if (task.status == Status.WAITING) {
        scheduler.succeed(task, requireNonNull(task.event), 0);
      }
    }
  }

  /** Makes the dead tasks ready again. */
  public void redrive() {
    scheduler.redrive();
  }

  public TaskReview openReview() {
    return new TaskReview(scheduler);
  }

  /** Derives the state of the run from its tasks. Call this after {@link #advance}. */
  public WorkflowOutcome getOutcome() {
    return WorkflowOutcome.derive(tasks, progress);
  }
}
