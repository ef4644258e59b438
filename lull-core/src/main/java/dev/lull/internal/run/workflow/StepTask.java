package dev.lull.internal.run.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.StepConfig;
import dev.lull.internal.config.StepOutputValidator;
import dev.lull.internal.execution.Execution;
import dev.lull.internal.execution.ExecutionDriver;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.model.Prompt;
import dev.lull.internal.execution.tool.ToolJournal;
import dev.lull.internal.run.StepPrompt;
import dev.lull.spi.Answer;
import dev.lull.view.Run;
import dev.lull.view.TaskRun.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** A task that runs a step. */
final class StepTask implements ExecutionOwner {
  private final TaskScheduler scheduler;
  private final TaskTable tasks;
  private final TaskRecord task;
  private final StepConfig step;

  private StepTask(TaskScheduler scheduler, TaskRecord task, StepConfig step) {
    this.scheduler = scheduler;
    this.tasks = scheduler.tasks;
    this.task = task;
    this.step = step;
  }

  /** Returns empty if the step is no longer configured. */
  static Optional<StepTask> open(TaskScheduler scheduler, TaskRecord task) {
    String name = scheduler.tasks.getDefinition(task).target;
    return Optional.ofNullable(scheduler.tasks.context.getConfig().findStep(name))
        .map(step -> new StepTask(scheduler, task, step));
  }

  /** Creates the execution. After a redrive, it continues from its tool rounds. */
  static void start(TaskTable tasks, TaskRecord task) {
    task.input = tasks.evaluateInput(task);
    Execution execution = task.execution == null ? new Execution() : task.execution.createRedrive();
    execution.limit(task.budgetMs, task.deadline);
    task.execution = execution;
  }

  private Execution getExecution() {
    return requireNonNull(task.execution);
  }

  private JsonNode getInput() {
    return task.input != null ? task.input : tasks.getDefaultInput(task);
  }

  ExecutionDriver createDriver() {
    return new ExecutionDriver(tasks.context, getExecution(), this);
  }

  void advance() {
    ExecutionDriver driver = createDriver();
    driver.advance();
    if (scheduler.progress.executing.contains(task.index)) {
      scheduler.transitionTo(
          task,
          driver.isWaitingForPerson()
              ? Status.WAITING
              : driver.isQueued() ? Status.QUEUED : Status.RUNNING);
    }
  }

  /** Releases the draft or {@code edited}, which is validated against the current step. */
  void approve(@Nullable JsonNode edited) {
    JsonNode output =
        getValidator().validateOutput(edited != null ? edited : requireNonNull(task.draft));
    scheduler.succeed(task, output, getExecution().getSpentMs());
  }

  @Override
  public PublicId getId() {
    return tasks.getId(PublicId.Kind.TASK, task);
  }

  @Override
  public StepConfig getConfig() {
    return step;
  }

  @Override
  public OwnerConfig getOwnerConfig() {
    return tasks.getConfig();
  }

  @Override
  public boolean isLowPriority() {
    return tasks.run.isLowPriority();
  }

  @Override
  public ToolJournal getToolJournal() {
    return tasks.run.getSubjectMachine().getToolJournal();
  }

  /** A step without tools cannot repeat or report a write. */
  private boolean hasTools() {
    return !step.getTools().isEmpty()
        || !getExecution().listToolCallIds(tasks.context.getKey()).isEmpty();
  }

  @Override
  public Prompt buildPrompt(String model) {
    return new StepPrompt(
        tasks.run.getId(),
        step,
        getInput(),
        false,
        getValidator().getRequestedSchema(),
        0,
        hasTools() ? getToolJournal().listEarlierWrites(getId()) : List.of());
  }

  @Override
  public StepOutputValidator getValidator() {
    return step.createValidator(null, getInput(), false);
  }

  @Override
  public Optional<JsonNode> findFallbackOutput() {
    return hasTools() && getToolJournal().hasUnreportedWrite(getId())
        ? Optional.empty()
        : step.findFallbackOutput(getInput(), false, getValidator());
  }

  @Override
  public Duration getFallbackDelay(boolean isThrottled) {
    return step.getFallbackDelay(isThrottled || getExecution().getCall().wasQueued());
  }

  @Override
  public void onSuccess(Answer answer, String source, @Nullable String fallbackReason) {
    JsonNode output = requireNonNull(answer.output());
    getToolJournal().releaseWrites(getExecution().listToolCallIds(tasks.context.getKey()));
    task.source = source;
    task.reason = fallbackReason;
    scheduler.progress.usedFallback |= source.equals(Run.FALLBACK);
    if (step.needsReview(source)) {
      task.draft = output;
      scheduler.progress.executing.remove((Integer) task.index);
      scheduler.progress.inReview.add(task.index);
      scheduler.progress.hasNewDraft = true;
      scheduler.transitionTo(task, Status.AWAITING_HUMAN_REVIEW);
    } else {
      scheduler.succeed(task, output, getExecution().getSpentMs());
    }
  }

  @Override
  public void onFailure(String reason, boolean retryable) {
    scheduler.progress.isRetryable =
        retryable && (scheduler.progress.dead.isEmpty() || scheduler.progress.isRetryable);
    scheduler.fail(task, reason, getExecution().getSpentMs());
  }
}
