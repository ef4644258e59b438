package dev.lull.internal.run.workflow;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.view.Run;
import dev.lull.view.TaskRun.Status;
import java.util.List;
import java.util.Set;
import javax.annotation.Nullable;

/** The state of a workflow's run, as it follows from its tasks. */
public final class WorkflowOutcome {
  private Run.Status status = Run.Status.RUNNING;

  private @Nullable JsonNode value;

  private String reason = "";
  private List<AttemptRecord> attempts = List.of();
  private boolean hasNewDraft;
  private final boolean usedFallback;
  private final boolean isRetryable;

  private WorkflowOutcome(WorkflowProgress progress) {
    this.usedFallback = progress.usedFallback;
    this.isRetryable = progress.isRetryable;
  }

  static WorkflowOutcome derive(TaskTable tasks, WorkflowProgress progress) {
    WorkflowOutcome outcome = new WorkflowOutcome(progress);
    boolean hasTaskInFlight = !progress.executing.isEmpty() || progress.sendCount > 0;
    if (progress.rejected != null) {
      outcome.blameTask(Run.Status.REJECTED, tasks, progress.rejected);
    } else if (!progress.dead.isEmpty() && !hasTaskInFlight) {
      outcome.blameTask(Run.Status.DEAD, tasks, progress.dead.get(0));
    } else if (progress.unfinishedTaskCount == 0) {
      outcome.evaluateOutput(tasks);
    } else if (!progress.inReview.isEmpty() && progress.dead.isEmpty()) {
      outcome.status = Run.Status.AWAITING_HUMAN_REVIEW;
      outcome.value = tasks.get(progress.inReview.get(0)).draft;
      outcome.hasNewDraft = progress.hasNewDraft;
      progress.hasNewDraft = false;
    } else if (progress.sendCount == 0) {
      Set<Status> statuses =
          progress.executing.stream().map(index -> tasks.get(index).status).collect(toSet());
      outcome.status =
          statuses.contains(Status.RUNNING)
              ? Run.Status.RUNNING
              : statuses.contains(Status.QUEUED) ? Run.Status.QUEUED : Run.Status.WAITING;
    }
    if (!outcome.status.isActive()) {
      progress.deadline = 0; // The caller that set it is told to stop waiting.
    }
    return outcome;
  }

  private void blameTask(Run.Status finalStatus, TaskTable tasks, int index) {
    TaskRecord task = tasks.get(index);
    status = finalStatus;
    reason = "task " + tasks.getLabel(task) + ": " + task.reason;
    attempts = task.getAttempts();
  }

  private void evaluateOutput(TaskTable tasks) {
    try {
      value = tasks.evaluateOutput();
      status = Run.Status.SUCCEEDED;
    } catch (LullException e) {
      reason = String.valueOf(e.getMessage());
      status = Run.Status.DEAD;
    }
  }

  public Run.Status getStatus() {
    return status;
  }

  /** The output of a run that has succeeded, the first draft of one in review, or else null. */
  public @Nullable JsonNode getValue() {
    return value;
  }

  /** Why the run is dead or rejected. */
  public String getReason() {
    return reason;
  }

  /** The attempts of the task that is dead. */
  public List<AttemptRecord> getAttempts() {
    return attempts;
  }

  /** Whether a draft has entered review since the last outcome. */
  public boolean hasNewDraft() {
    return hasNewDraft;
  }

  /** Whether a fallback rule supplied the output of any task. */
  public boolean hasUsedFallback() {
    return usedFallback;
  }

  public boolean isRetryable() {
    return isRetryable;
  }
}
