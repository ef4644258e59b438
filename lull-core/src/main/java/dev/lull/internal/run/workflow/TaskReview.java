package dev.lull.internal.run.workflow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** A reviewer's decision on the draft of a task. */
public final class TaskReview {
  private final TaskScheduler scheduler;
  private final TaskTable tasks;
  private final List<Integer> inReview;

  TaskReview(TaskScheduler scheduler) {
    this.scheduler = scheduler;
    this.tasks = scheduler.tasks;
    this.inReview = scheduler.progress.inReview;
  }

  /** Finds the draft of the task {@code label}, or the only draft if that is null. */
  private Optional<TaskRecord> findDraft(@Nullable String label) {
    if (label == null && inReview.size() > 1) {
      throw LullException.invalid(
          "task is required, since "
              + inReview.size()
              + " drafts await review; the first is "
              + tasks.getLabel(tasks.get(inReview.get(0))));
    }
    return inReview.stream()
        .map(tasks::get)
        .filter(task -> label == null || label.equals(tasks.getLabel(task)))
        .findFirst();
  }

  /** Returns false if there is no such draft. */
  public boolean approve(@Nullable String label, @Nullable JsonNode edited, @Nullable String by) {
    Optional<TaskRecord> draft = findDraft(label);
    draft.ifPresent(
        task -> {
          task.reviewedBy = by;
          StepTask.open(scheduler, task)
              .orElseThrow(
                  () ->
                      LullException.conflict(
                          "step " + tasks.getDefinition(task).target + " is no longer configured"))
              .approve(edited);
        });
    return draft.isPresent();
  }

  /** Returns false if there is no such draft. */
  public boolean reject(@Nullable String label, String reason, @Nullable String by) {
    Optional<TaskRecord> draft = findDraft(label);
    draft.ifPresent(
        task -> {
          task.reviewedBy = by;
          scheduler.reject(task, reason);
        });
    return draft.isPresent();
  }
}
