package dev.lull.internal.execution;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.execution.model.AttemptToken;
import dev.lull.internal.execution.model.ModelCallPolicy;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.tool.ToolLoop;
import dev.lull.internal.execution.tool.ToolLoopDriver;
import dev.lull.internal.execution.tool.ToolPrompt;
import dev.lull.spi.Observation;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Advances an {@link Execution} during one command: gets the next action from the planner, runs the
 * call through its policy, and passes the result to the owner.
 */
public final class ExecutionDriver {
  /** How an attempt's result was handled. */
  public enum ResultDisposition {
    /** It ended the attempt in flight. */
    ACCEPTED,
    /** Its attempt had timed out, but it is the first valid answer. */
    ACCEPTED_LATE,
    IGNORED
  }

  private final CommandContext context;
  private final Execution execution;
  private final ExecutionOwner owner;

  public ExecutionDriver(CommandContext context, Execution execution, ExecutionOwner owner) {
    this.context = context;
    this.execution = execution;
    this.owner = owner;
  }

  /** Performs the action that is due: starts an attempt, waits, or ends the execution. */
  public void advance() {
    if (execution.status == Execution.Status.NEW) {
      start();
    }
    if (execution.isCallingTools() && getToolLoop().advance()) {
      execution.status = Execution.Status.RUNNING;
      execution.call.startNextRound();
      execution.budget.releaseModelBudget();
    }
    if (isRunning()) {
      createPolicy().advance().ifPresent(this::onCallFinished);
    }
  }

  /** Whether it cannot continue without an approval or a resolution. */
  public boolean isWaitingForPerson() {
    return execution.isCallingTools() && getToolLoop().isWaitingForPerson();
  }

  /** Whether it waits for a model without using its budget. */
  public boolean isQueued() {
    return !execution.isCallingTools() && execution.call.isWaiting();
  }

  private void start() {
    FlowConfig flow = owner.getConfig();
    if (flow.getContextTools().isEmpty()) {
      applyPlan(List.of());
    } else {
      execution.status = Execution.Status.CALLING_TOOLS;
      getToolLoop().startContextCalls();
    }
  }

  public PublicId getId() {
    return owner.getId();
  }

  /** The execution's tool rounds, which are stored from now on. */
  public ToolLoopDriver getToolLoop() {
    ToolLoop loop = Objects.requireNonNullElseGet(execution.tools, ToolLoop::new);
    execution.tools = loop;
    return new ToolLoopDriver(loop, execution.budget, owner);
  }

  private Optional<ToolPrompt> buildToolPrompt() {
    boolean usesTools = execution.tools != null || !owner.getConfig().getFlow().tools().isEmpty();
    return usesTools ? Optional.of(getToolLoop().buildPrompt()) : Optional.empty();
  }

  /** Handles the result of an attempt. */
  public ResultDisposition onCallResult(AttemptToken token, ModelCallResult result) {
    boolean isInFlight = execution.call.findLease(token.getLeaseToken()).isPresent();
    boolean isLateAnswer =
        result.getOutcome() == Outcome.OK && execution.call.acceptsLateAnswer(token);
    if (!isRunning() || !(isInFlight || isLateAnswer)) {
      return ResultDisposition.IGNORED;
    }
    createPolicy().onResult(token, result).ifPresent(this::onCallFinished);
    return isInFlight ? ResultDisposition.ACCEPTED : ResultDisposition.ACCEPTED_LATE;
  }

  void recoverExpiredLease() {
    execution
        .call
        .findExpiredLease(context)
        .flatMap(lease -> createPolicy().onLeaseExpired(lease))
        .ifPresent(this::onCallFinished);
  }

  /** Declares what the execution waits for. */
  public void declareTimers(TimerSet timers) {
    if (isRunning()) {
      execution.call.declareTimers(timers, owner, execution.budget.getDeadline());
    } else if (execution.isCallingTools() && context.getTimeMs() < execution.budget.getDeadline()) {
      timers.scheduleAt(execution.budget.getDeadline());
    }
  }

  private boolean isRunning() {
    return execution.status == Execution.Status.RUNNING;
  }

  private ModelCallPolicy createPolicy() {
    return new ModelCallPolicy(
        context, execution.call, execution.budget, owner, this::buildToolPrompt);
  }

  private void onCallFinished(FinishedCall call) {
    applyPlan(List.of(call));
  }

  private void applyPlan(List<FinishedCall> finishedCalls) {
    Plan plan = Planner.planNext(finishedCalls, owner::findFallbackOutput);
    switch (plan.getAction()) {
      case CALL_MODEL:
        execution.status = Execution.Status.RUNNING;
        break;
      case CALL_TOOLS:
        execution.status = Execution.Status.CALLING_TOOLS;
        getToolLoop().startRound(requireNonNull(plan.getToolResponse()));
        break;
      case COMPLETE:
        execution.end(Execution.Status.SUCCEEDED);
        if (Run.FALLBACK.equals(plan.getSource())) {
          context.emitObservation(
              Observation.builder(
                  Observation.Kind.FALLBACK,
                  owner.getOwnerConfig().getName().getName(),
                  owner.getId().toString()));
        }
        owner.onSuccess(
            requireNonNull(plan.getAnswer()), requireNonNull(plan.getSource()), plan.getReason());
        break;
      case FAIL:
        execution.end(Execution.Status.FAILED);
        owner.onFailure(requireNonNull(plan.getReason()), plan.isRetryable());
        break;
    }
  }
}
