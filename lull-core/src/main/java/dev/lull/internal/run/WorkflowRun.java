package dev.lull.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.delivery.Delivery;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.run.workflow.StoredGraph;
import dev.lull.internal.run.workflow.StoredTasks;
import dev.lull.internal.run.workflow.TaskRecord;
import dev.lull.internal.run.workflow.WorkflowContext;
import dev.lull.internal.run.workflow.WorkflowDriver;
import dev.lull.internal.run.workflow.WorkflowOutcome;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * A run of a workflow. {@link WorkflowDriver} advances its tasks, from which its status follows.
 */
final class WorkflowRun extends RunStateMachine implements WorkflowContext {
  WorkflowRun(SubjectStateMachine subject, RunState run) {
    super(subject, run);
  }

  StoredTasks getTasks() {
    return new StoredTasks(this);
  }

  /** Empty if the run cannot continue. */
  private Optional<WorkflowDriver> findDriver() {
    SubjectState state = subject.getState();
    return Optional.ofNullable(state.latestVersion == run.version ? state.progress : null)
        .map(progress -> new WorkflowDriver(this, progress));
  }

  @Override
  void advance() {
    WorkflowDriver driver = findDriver().orElseThrow();
    driver.advance();
    WorkflowOutcome outcome = driver.getOutcome();
    Run.Status status = outcome.getStatus();
    if (status.isTerminal()) {
      finish(outcome);
    } else if (status.isActive()) {
      // It does not return to QUEUED, since each change of the run rewrites its input.
      if (run.status != status && run.status != Run.Status.RUNNING) {
        run.draft = null;
        transitionTo(status);
      }
    } else if (run.status != status
        || !Objects.equals(run.draft, outcome.getValue())
        || outcome.hasNewDraft()) {
      run.draft = outcome.getValue();
      if (outcome.hasNewDraft()) {
        transitionAndNotify(status);
      } else {
        transitionAndWakeCallers(status);
      }
    }
  }

  private void finish(WorkflowOutcome outcome) {
    run.draft = null;
    if (outcome.getStatus() == Run.Status.DEAD) {
      fail(outcome.getReason(), outcome.isRetryable(), outcome.getAttempts());
    } else if (outcome.getStatus() == Run.Status.REJECTED) {
      abort(Run.Status.REJECTED, outcome.getReason());
    } else {
      subject.getState().progress = null;
      run.output = outcome.getValue();
      run.source = outcome.hasUsedFallback() ? Run.FALLBACK : null;
      transitionAndNotify(Run.Status.SUCCEEDED);
    }
  }

  @Override
  void collectToolResults() {
    findDriver().orElseThrow().collectToolResults();
  }

  @Override
  long getDeadline() {
    return requireNonNull(subject.getState().progress).getDeadline();
  }

  @Override
  List<ExecutionDriver> listExecutions() {
    return findDriver().orElseThrow().listExecutions();
  }

  @Override
  void declareTimers(TimerSet timers) {
    findDriver().orElseThrow().declareTimers(timers);
  }

  void onCallResult(AttemptToken token, ModelCallResult result) {
    boolean isAccepted =
        subject
            .findExecution(token.getExecutionId())
            .filter(
                execution ->
                    execution.onCallResult(token, result)
                        != ExecutionDriver.ResultDisposition.IGNORED)
            .isPresent();
    if (!isAccepted && result.isResponse()) {
      getTasks().recordLateUsage(token, token.reportIgnoredAnswer(context, result));
    }
  }

  void onDeliveryEnded(Delivery delivery) {
    findDriver().ifPresent(driver -> driver.onDeliveryEnded(delivery));
  }

  void postEvent(String name, JsonNode data) {
    List<TaskRecord> receivers = getTasks().storeEvent(name, data);
    findDriver().ifPresent(driver -> driver.onEventStored(receivers));
  }

  @Override
  void cancelExecution(String reason) {
    findDriver()
        .ifPresent(
            driver -> {
              driver.cancel(reason);
              subject.getState().progress = null;
            });
  }

  @Override
  void resetExecution() {
    findDriver().orElseThrow().redrive();
  }

  @Override
  void approve(
      @Nullable String task,
      @Nullable JsonNode edited,
      @Nullable String by,
      @Nullable String tokenName) {
    if (run.status == Run.Status.AWAITING_HUMAN_REVIEW) {
      subject.checkConfigured();
      if (findDriver()
          .orElseThrow()
          .openReview()
          .approve(task, edited, by != null ? by : tokenName)) {
        run.recordReview(RunEvent.Type.APPROVED, context.getTimeMs(), by, tokenName);
        save();
        return;
      }
    }
    if (!getTasks().wasApproved(task, edited)) {
      throw run.newReviewConflict("and has no such draft awaiting review");
    }
  }

  @Override
  boolean rejectDraft(@Nullable String task, String reason, @Nullable String by) {
    return run.status == Run.Status.AWAITING_HUMAN_REVIEW
        && findDriver().orElseThrow().openReview().reject(task, reason, by);
  }

  @Override
  Run toView() {
    return run.toView(getId(), getInput(), getTasks().listAll());
  }

  @Override
  public CommandContext getCommandContext() {
    return context;
  }

  @Override
  public StateMachine getSubjectMachine() {
    return subject;
  }

  @Override
  public String getWorkflowName() {
    return run.step;
  }

  @Override
  public JsonNode getInput() {
    return getGraph().getDetachedInputBytes() == 0 ? run.input : getTasks().getDetachedInput();
  }

  @Override
  public StoredGraph getGraph() {
    return requireNonNull(run.graph);
  }

  @Override
  public void onGraphChanged() {
    save();
  }
}
