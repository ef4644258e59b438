package dev.lull.internal.run.workflow;

import static java.util.stream.Collectors.toSet;

import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.tool.ToolLoop;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.util.JsonNodes;
import dev.lull.view.TaskRun;
import dev.lull.view.TaskRun.Status;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Converts the rows of a run's tasks to their public views. */
public final class TaskViews {
  private static final List<Status> ELEMENT_PRECEDENCE =
      List.of(
          Status.DEAD,
          Status.REJECTED,
          Status.AWAITING_HUMAN_REVIEW,
          Status.RUNNING,
          Status.QUEUED,
          Status.WAITING);

  private final EntityKey key;
  private final Map<Integer, TaskRecord> rows = new HashMap<>();
  private final boolean hasRunEnded;

  @AutoValue
  abstract static class View implements TaskRun {}

  private TaskViews(EntityKey key, List<TaskRecord> rows, boolean hasRunEnded) {
    this.key = key;
    this.hasRunEnded = hasRunEnded;
    rows.forEach(row -> this.rows.put(row.index, row));
  }

  /**
   * @param hasRunEnded whether the open tasks will never continue. Their rows are not rewritten for
   *     that.
   */
  public static Map<String, TaskRun> toViews(
      EntityKey key, List<TaskRecord> rows, boolean hasRunEnded) {
    TaskViews converter = new TaskViews(key, rows, hasRunEnded);
    Map<String, TaskRun> views = new LinkedHashMap<>();
    for (TaskRecord row : rows) {
      if (row.definition != null) {
        views.put(row.definition.name, converter.toView(row, row.definition));
      }
    }
    return Collections.unmodifiableMap(views);
  }

  private TaskRun toView(TaskRecord task, TaskDefinition definition) {
    List<TaskRun> elements = task.fanOut == null ? null : toElementViews(task.fanOut, definition);
    Status status = task.status;
    if (elements != null && !status.isTerminal()) {
      Set<Status> statuses = elements.stream().map(TaskRun::status).collect(toSet());
      status = ELEMENT_PRECEDENCE.stream().filter(statuses::contains).findFirst().orElse(status);
    }
    List<String> toolCallIds =
        task.execution != null
            ? task.execution.listToolCallIds(key)
            : ToolLoop.toCallIds(key, task.toolCallNumbers);
    return new AutoValue_TaskViews_View(
        definition.kind,
        definition.target,
        List.copyOf(task.isElement() ? List.of() : definition.needs),
        List.copyOf(task.isElement() ? List.of() : definition.after),
        task.isElement() ? task.item.deepCopy() : null,
        hasRunEnded && !status.isTerminal() ? Status.CANCELLED : status,
        JsonNodes.copyNullable(task.output),
        JsonNodes.copyNullable(task.draft),
        task.source,
        task.reason,
        task.reviewedBy,
        AttemptRecord.toViews(task.getAttempts()),
        toolCallIds,
        task.budgetMs,
        task.startedAt == 0 ? null : Instant.ofEpochMilli(task.startedAt),
        task.endedAt == 0 ? null : Instant.ofEpochMilli(task.endedAt),
        elements);
  }

  /** A reader without a lock can see a task whose elements it has not read. */
  private List<TaskRun> toElementViews(TaskRecord.FanOut fanOut, TaskDefinition definition) {
    return IntStream.range(fanOut.firstIndex, fanOut.firstIndex + fanOut.elementCount)
        .mapToObj(rows::get)
        .filter(Objects::nonNull)
        .map(element -> toView(element, definition))
        .collect(Collectors.toUnmodifiableList());
  }
}
