package dev.lull.internal.run.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Task;
import dev.lull.Workflow;
import dev.lull.internal.config.TaskGraph;
import dev.lull.internal.config.WorkflowConfig;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import dev.lull.view.TaskRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;
import javax.annotation.Nullable;

/**
 * The operations on a run's tasks that need no {@link WorkflowProgress}, and so work after its end.
 */
public final class StoredTasks {
  private static final int MAX_INLINE_INPUT_BYTES = 4096;

  private final TaskTable tasks;

  public StoredTasks(WorkflowContext run) {
    this.tasks = new TaskTable(run);
  }

  /**
   * Stores the graph and the tasks of a new run, and returns its progress.
   *
   * @param limitMs a limit on the shared budget, or 0
   * @param deadline when the run must end, including the time that it is queued, or 0
   */
  public WorkflowProgress create(long firstVersion, long limitMs, long deadline) {
    WorkflowConfig config = tasks.getConfig();
    Workflow workflow = config.getWorkflow();
    StoredGraph graph = tasks.graph;
    long configuredMs = Objects.requireNonNullElse(workflow.budget(), Duration.ZERO).toMillis();
    graph.firstRowNumber = tasks.context.getRandom().nextLong(1, Long.MAX_VALUE - Limits.RUN_TASKS);
    graph.taskCount = workflow.tasks().size();
    graph.rowCount = graph.taskCount;
    graph.budgetMs =
        LongStream.of(configuredMs, limitMs).filter(value -> value != 0).min().orElse(0);
    graph.output = workflow.output();
    graph.outputReads = config.getOutputReads();
    graph.firstVersion = firstVersion;
    WorkflowProgress progress = new WorkflowProgress();
    progress.unfinishedTaskCount = graph.taskCount;
    progress.budgetEndMs = graph.budgetMs;
    progress.deadline = deadline;
    for (int index = 0; index < graph.taskCount; index++) {
      TaskRecord task = new TaskRecord();
      task.index = index;
      task.definition = TaskDefinition.of(config, index);
      task.remainingDependencies = TaskGraph.listDependencies(workflow.tasks().get(index)).size();
      tasks.save(task);
      if (task.remainingDependencies == 0) {
        progress.ready.add(index);
      }
    }
    return progress;
  }

  /** Stores a large input of a new run in its own row, and returns whether it did. */
  public boolean detachInput(JsonNode input, int sizeBytes) {
    if (sizeBytes <= MAX_INLINE_INPUT_BYTES) {
      return false;
    }
    TaskRecord row = new TaskRecord();
    row.index = tasks.graph.rowCount++;
    row.input = input;
    tasks.save(row);
    tasks.graph.detachedInputBytes = sizeBytes;
    return true;
  }

  public JsonNode getDetachedInput() {
    return tasks.get(tasks.graph.taskCount).getDetachedInput();
  }

  public List<TaskRecord> listAll() {
    return tasks.list(0, tasks.graph.rowCount);
  }

  public void deleteAll() {
    for (int index = 0; index < tasks.graph.rowCount; index++) {
      tasks.context.getRecords().deleteUnread(TaskRecord.TABLE, tasks.graph.firstRowNumber + index);
    }
  }

  /**
   * Stores an event with the tasks that wait for it and have none yet, and returns them.
   *
   * @throws LullException if the graph has no task that waits for it
   */
  public List<TaskRecord> storeEvent(String name, JsonNode data) {
    Map<String, List<TaskRecord>> receivers = new TreeMap<>();
    for (TaskRecord task : tasks.list(0, tasks.graph.taskCount)) {
      TaskDefinition definition = tasks.getDefinition(task);
      if (definition.kind == Task.Kind.WAIT_FOR) {
        receivers.computeIfAbsent(definition.target, absent -> new ArrayList<>()).add(task);
      }
    }
    List<TaskRecord> named = receivers.get(name);
    if (named == null) {
      throw LullException.invalid(
          "no task of the run waits for event "
              + ErrorMessages.quote(name)
              + ErrorMessages.formatSuggestion(name, receivers.keySet()));
    }
    named.removeIf(task -> task.event != null || task.status.isTerminal());
    for (TaskRecord task : named) {
      task.event = data;
      tasks.save(task);
    }
    return named;
  }

  /**
   * Whether the draft of the task {@code label}, or of any task if that is null, was approved as
   * {@code edited}.
   */
  public boolean wasApproved(@Nullable String label, @Nullable JsonNode edited) {
    return listAll().stream()
        .anyMatch(
            task ->
                task.draft != null
                    && task.output != null
                    && (label == null || label.equals(tasks.getLabel(task)))
                    && JsonNodes.areEqual(task.output, edited != null ? edited : task.draft));
  }

  /**
   * Records a write or send that was in flight when its run ended, unless that has been deleted.
   */
  public static void recordLateSuccess(CommandContext context, PublicId taskId, JsonNode output) {
    TaskRecord task = context.getRecords().get(TaskRecord.TABLE, taskId.getNumber());
    if (task != null) {
      task.status = TaskRun.Status.SUCCEEDED;
      task.output = output;
      task.endedAt = context.getTimeMs();
      context.getRecords().put(TaskRecord.TABLE, taskId.getNumber(), task);
    }
  }

  /** Adds the usage of an ignored answer to the attempt of a task. */
  public void recordLateUsage(AttemptToken token, AttemptRecord lateAnswer) {
    TaskRecord task = tasks.getByNumber(token.getExecutionId().getNumber());
    requireNonNull(task.execution).getCall().recordLateUsage(token, lateAnswer);
    tasks.save(task);
  }
}
