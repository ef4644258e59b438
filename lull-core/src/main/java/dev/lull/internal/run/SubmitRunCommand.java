package dev.lull.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.RunRequest;
import dev.lull.Task;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.config.StepConfig;
import dev.lull.internal.config.TaskGraph;
import dev.lull.internal.config.WorkflowConfig;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.run.workflow.StoredGraph;
import dev.lull.internal.run.workflow.StoredTasks;
import dev.lull.internal.run.workflow.WorkflowProgress;
import dev.lull.internal.util.JsonNodes;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Observation;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/** Starts a run, or returns the existing run of the same step or workflow, subject and version. */
public final class SubmitRunCommand extends RunCommand<Submission> {
  /** A template usually adds less than this to the input, which is not worth storing. */
  private static final int MAX_UNCOUNTED_PROMPT_CHARS = 16_384;

  private final ResourceName owner;
  private final RunRequest request;
  private final JsonNode input;
  private final @Nullable JsonNode schema;
  private final int inputBytes;
  private final long promptChars;

  /**
   * Validates the request on the caller's thread, so that an invalid one takes no lock.
   *
   * @throws LullException if the input is too large or lacks a value that the prompt needs
   */
  public SubmitRunCommand(EngineConfig config, RunRequest request) {
    super(RunState.getId(request));
    this.owner = RunState.getOwner(request.name(), request.isWorkflow());
    if (config.findOwner(owner) == null) {
      throw LullException.notFound(
          (request.isWorkflow() ? "workflow" : "step") + " named " + request.name());
    }
    this.request = request;
    this.inputBytes = JsonNodes.checkStorable("the input", request.input());
    this.input = request.input().deepCopy(); // The caller may mutate its node later.
    this.schema = JsonNodes.copyNullable(request.schema());
    this.promptChars =
        request.isWorkflow()
            ? 0
            : checkStepRequest(requireNonNull(config.findStep(request.name())));
    if (request.isWorkflow()) {
      checkWorkflowRequest(config);
    }
  }

  /** Returns the size of the prompt. */
  private long checkStepRequest(StepConfig step) {
    Preconditions.checkArgument(
        !request.isChat() || step.getTools().isEmpty() || input.path("tools").isEmpty(),
        "step " + request.name() + " has its own tools, so the request cannot have any");
    long sizeChars =
        step.renderPrompt(input, request.isChat()).stream()
            .mapToLong(message -> message.content().length())
            .sum();
    step.createValidator(schema, input, request.isChat()).compileSchemas();
    return sizeChars;
  }

  /** Refuses an input on which a first task would fail. */
  private void checkWorkflowRequest(EngineConfig config) {
    Preconditions.checkArgument(schema == null, "schema applies only to the run of a step");
    WorkflowConfig workflow = requireNonNull(config.findWorkflow(request.name()));
    for (Task task : workflow.getWorkflow().tasks()) {
      if (task.when() != null || !TaskGraph.listDependencies(task).isEmpty()) {
        continue;
      }
      String forEach = task.forEach();
      if (forEach != null) {
        JsonNode scope = Json.object().put("subject", request.subject()).set("input", input);
        TaskGraph.checkElements(workflow.getExpression(forEach).evaluate(scope));
      } else if (task.kind() == Task.Kind.STEP && task.input() == null) {
        requireNonNull(config.findStep(task.target())).renderPrompt(input, false);
      }
    }
  }

  /** The id that the run has or will have. */
  public PublicId getRunId() {
    return id;
  }

  @Override
  Supplier<Submission> apply(SubjectStateMachine machine) {
    RunState existing = machine.findRun(id.getNumber()).orElse(null);
    if (existing != null && !JsonNodes.areEqual(machine.openRun(existing).getInput(), input)) {
      throw LullException.invalid(
          "run "
              + existing.getLabel()
              + " already exists with different input. Submit a higher version instead");
    }
    machine.setSubject(owner, request.subject());
    machine.checkConfigured();
    RunStateMachine runMachine = existing != null ? machine.openRun(existing) : startRun(machine);
    Observation.Kind kind =
        existing != null ? Observation.Kind.REPEAT : Observation.Kind.RUN_ACCEPTED;
    machine.getContext().emitObservation(Observation.builder(kind, request.name(), id.toString()));
    return () -> Submission.of(runMachine.toView(), existing != null);
  }

  private RunStateMachine startRun(SubjectStateMachine machine) {
    SubjectState subject = machine.getState();
    RunState older = machine.findLatestRun().orElse(null);
    boolean isLatest = request.version() >= subject.latestVersion;
    if (isLatest && older != null) {
      machine.openRun(older).supersede(request.version());
    }
    long now = machine.getContext().getTimeMs();
    RunState run = createRun(now);
    // Half of the caller's time is for the models. Low-priority work is not charged for queueing.
    long callerMs = Objects.requireNonNullElse(request.workflowBudget(), Duration.ZERO).toMillis();
    long limitMs =
        callerMs != 0 && run.priority == Run.Priority.LOW ? Math.max(1, callerMs / 2) : 0;
    long deadline = callerMs != 0 && run.priority != Run.Priority.LOW ? now + callerMs / 2 : 0;
    if (request.isWorkflow()) {
      run.graph = new StoredGraph();
      StoredTasks tasks = new WorkflowRun(machine, run).getTasks();
      WorkflowProgress progress = tasks.create(getFirstVersion(older), limitMs, deadline);
      run.input = tasks.detachInput(input, inputBytes) ? NullNode.getInstance() : input;
      subject.progress = isLatest ? progress : subject.progress;
    } else {
      run.execution.limit(limitMs, deadline);
    }
    RunStateMachine runMachine = machine.openRun(run);
    if (isLatest) {
      subject.latestVersion = request.version();
      runMachine.save();
    } else {
      runMachine.supersede(subject.latestVersion);
    }
    return runMachine;
  }

  /** The writes of a run that never gave a result are not repeated by the next. */
  private long getFirstVersion(@Nullable RunState older) {
    boolean continuesOlder =
        older != null
            && (older.status == Run.Status.SUPERSEDED || older.status == Run.Status.CANCELLED);
    return continuesOlder
        ? requireNonNull(requireNonNull(older).graph).getFirstVersion()
        : request.version();
  }

  private RunState createRun(long now) {
    RunState run = new RunState();
    run.step = request.name();
    run.priority = request.priority();
    run.notifies = request.notifies();
    run.subject = request.subject();
    run.version = request.version();
    run.input = input;
    run.chat = request.isChat();
    run.schema = schema;
    run.expandedPromptChars =
        promptChars > inputBytes + MAX_UNCOUNTED_PROMPT_CHARS ? promptChars : 0;
    run.createdAt = now;
    run.updatedAt = now;

    return run;
  }

  @Override
  public int getSizeChars() {
    return inputBytes;
  }
}
