package dev.lull.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Step;
import dev.lull.internal.config.StepConfig;
import dev.lull.internal.config.StepOutputValidator;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.ExecutionDriver.ResultDisposition;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Answer;
import dev.lull.view.Run;
import dev.lull.view.RunEvent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** A run of a step: one execution, and then its review. */
final class StepRun extends RunStateMachine implements ExecutionOwner {
  StepRun(SubjectStateMachine subject, RunState run) {
    super(subject, run);
  }

  private ExecutionDriver createDriver() {
    return new ExecutionDriver(context, run.execution, this);
  }

  @Override
  void advance() {
    ExecutionDriver driver = createDriver();
    driver.advance();
    if (driver.isWaitingForPerson()) {
      transitionAndWakeCallers(Run.Status.WAITING);
    } else if (run.isExecuting()) {
      transitionTo(driver.isQueued() ? Run.Status.QUEUED : Run.Status.RUNNING);
    }
  }

  @Override
  long getDeadline() {
    return run.execution.getDeadline();
  }

  @Override
  List<ExecutionDriver> listExecutions() {
    return List.of(createDriver());
  }

  @Override
  void declareTimers(TimerSet timers) {
    createDriver().declareTimers(timers);
  }

  void onCallResult(AttemptToken token, ModelCallResult result) {
    ResultDisposition disposition = createDriver().onCallResult(token, result);
    if (disposition == ResultDisposition.ACCEPTED_LATE) {
      run.addEvent(RunEvent.Type.LATE_RESPONSE_USED, context.getTimeMs(), token.getAttemptNumber());
    } else if (disposition == ResultDisposition.IGNORED
        && result.isResponse()
        && run.execution
            .getCall()
            .recordLateUsage(token, token.reportIgnoredAnswer(context, result))) {
      run.addEvent(
          RunEvent.Type.LATE_RESPONSE_IGNORED, context.getTimeMs(), token.getAttemptNumber());
    }
    save();
  }

  @Override
  void cancelExecution(String reason) {
    run.execution.cancel(context, run.getOwner(), getId(), reason);
    getToolJournal().cancelCalls(getId(), reason, false);
  }

  @Override
  void resetExecution() {
    run.execution = run.execution.createRedrive();
  }

  @Override
  void approve(
      @Nullable String task,
      @Nullable JsonNode edited,
      @Nullable String by,
      @Nullable String tokenName) {
    checkNoTask(task);
    if (run.status == Run.Status.AWAITING_HUMAN_REVIEW) {
      releaseOutput(edited);
      run.recordReview(RunEvent.Type.APPROVED, context.getTimeMs(), by, tokenName);
      transitionAndNotify(Run.Status.SUCCEEDED);
    } else if (run.draft == null || run.output == null) {
      throw run.newReviewConflict("not awaiting review");
    } else if (!JsonNodes.areEqual(run.output, edited != null ? edited : run.draft)
        || (edited != null && run.toolCalls != null)) {
      throw run.newReviewConflict("and was already approved with a different output");
    }
  }

  /** Validates even an unedited draft, since the step may have changed while it waited. */
  private void releaseOutput(@Nullable JsonNode edited) {
    if (edited == null && run.toolCalls != null) {
      run.toolCalls = getValidator().validateToolCalls(run.toolCalls);
      run.output = run.draft;
    } else {
      // An edit replaces the whole draft, including its tool calls.
      run.output =
          getValidator().validateOutput(edited != null ? edited : requireNonNull(run.draft));
      run.toolCalls = null;
      run.reasoning = null;
    }
  }

  @Override
  boolean rejectDraft(@Nullable String task, String reason, @Nullable String by) {
    checkNoTask(task);
    return run.status == Run.Status.AWAITING_HUMAN_REVIEW;
  }

  private static void checkNoTask(@Nullable String task) {
    Preconditions.checkArgument(task == null, "task applies only to the run of a workflow");
  }

  @Override
  Run toView() {
    return run.toView(getId(), run.input, null);
  }

  @Override
  public StepConfig getConfig() {
    return (StepConfig) subject.getConfig();
  }

  @Override
  public Prompt buildPrompt(String model) {
    return new StepPrompt(
        getId(),
        getConfig(),
        run.input,
        run.chat,
        getValidator().getRequestedSchema(),
        run.expandedPromptChars,
        getToolJournal().listEarlierWrites(getId()));
  }

  @Override
  public ToolJournal getToolJournal() {
    return subject.getToolJournal();
  }

  /** A caller cannot retract text, which a tool round or a schema violation would require. */
  @Override
  public boolean isStreaming() {
    Step<?, ?> step = getConfig().getStep();
    return step.streaming() && step.tools().isEmpty() && run.schema == null;
  }

  @Override
  public StepOutputValidator getValidator() {
    return getConfig().createValidator(run.schema, run.input, run.chat);
  }

  @Override
  public Optional<JsonNode> findFallbackOutput() {
    return getToolJournal().hasUnreportedWrite(getId())
        ? Optional.empty()
        : getConfig().findFallbackOutput(run.input, run.chat, getValidator());
  }

  @Override
  public Duration getFallbackDelay(boolean isThrottled) {
    return getConfig().getFallbackDelay(isThrottled || run.execution.getCall().wasQueued());
  }

  @Override
  public void onSuccess(Answer answer, String source, @Nullable String fallbackReason) {
    run.source = source;
    run.reason = fallbackReason;
    run.toolCalls = answer.toolCalls();
    run.reasoning = answer.reasoning();
    if (getConfig().needsReview(source)) {
      run.draft = answer.output();
      transitionAndNotify(Run.Status.AWAITING_HUMAN_REVIEW);
    } else {
      run.output = answer.output();
      transitionAndNotify(Run.Status.SUCCEEDED);
    }
  }

  @Override
  public void onFailure(String reason, boolean retryable) {
    fail(reason, retryable, run.execution.getCall().getAttempts());
  }
}
