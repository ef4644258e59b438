package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ToolConfig;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.StateMachine;
import dev.lull.spi.Observation;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import javax.annotation.Nullable;

/** One key's tool calls during one command. Every status change passes through here. */
public final class ToolJournal {
  final CommandContext context;
  final StateMachine machine;
  final ToolHost host;

  public ToolJournal(CommandContext context, StateMachine machine, ToolHost host) {
    this.context = context;
    this.machine = machine;
    this.host = host;
  }

  Optional<ToolCallRecord> find(long number) {
    return Optional.ofNullable(context.getRecords().get(ToolCallRecord.TABLE, number));
  }

  /** For a call that the ledger or an unfinished execution refers to, which cannot have expired. */
  ToolCallRecord get(long number) {
    return find(number).orElseThrow();
  }

  void save(ToolCallRecord call) {
    context.getRecords().put(ToolCallRecord.TABLE, call.id.getNumber(), call);
  }

  void add(ToolCallRecord call) {
    host.getLedger().openCalls.add(call.id.getNumber());
    save(call);
  }

  public boolean hasOpenCalls() {
    return host.getLedger().hasOpenCalls();
  }

  List<ToolCallRecord> listOpenCalls() {
    List<ToolCallRecord> calls = new ArrayList<>();
    host.getLedger().openCalls.forEach(number -> calls.add(get(number)));
    return calls;
  }

  private boolean hasOpenWrite(Predicate<ToolCallRecord> condition) {
    return hasOpenCalls()
        && listOpenCalls().stream().anyMatch(call -> call.isWrite() && condition.test(call));
  }

  /** Whether a write is queued or in flight. A new turn or run waits for it, to see its result. */
  public boolean hasActiveWrite() {
    return hasOpenWrite(call -> call.status.isActive());
  }

  /** Like {@link #hasActiveWrite}, for the writes of other runs than {@code runId}. */
  public boolean hasActiveWriteOfOtherRun(PublicId runId) {
    return hasOpenWrite(call -> call.status.isActive() && !call.getParentId().equals(runId));
  }

  /** Whether a write may still be sent. */
  public boolean hasPendingWrite() {
    return hasOpenWrite(call -> call.status != Status.UNKNOWN);
  }

  boolean hasUnknownWrite(String tool) {
    return hasOpenWrite(call -> call.status == Status.UNKNOWN && call.tool.equals(tool));
  }

  /** Whether a fallback rule's answer would hide a write that has or may have an effect. */
  public boolean hasUnreportedWrite(PublicId executionId) {
    for (ToolLedger.Write write : host.getLedger().writes) {
      ToolCallRecord call = get(write.callNumber);
      boolean isRelevant = call.executionId.equals(executionId) || isEarlier(call, executionId);
      if (isRelevant && (call.status.isActive() || (!write.isReported() && call.mayTakeEffect()))) {
        return true;
      }
    }
    return false;
  }

  /** The other tasks of a workflow's run pass on their outputs, not their writes. */
  private boolean isEarlier(ToolCallRecord call, PublicId executionId) {
    // A run that is submitted again after its retention has the id of the expired one.
    return call.createdAt < host.getRunCreatedAt()
        || !call.getParentId().equals(host.findWorkflowRunId().orElse(executionId));
  }

  /** The configuration that has the tool of {@code call}, if this node has it. */
  Optional<OwnerConfig> findSettings(ToolCallRecord call) {
    EngineConfig config = context.getConfig();
    return Optional.ofNullable(
        call.step == null ? config.findOwner(call.owner) : config.findStep(call.step));
  }

  Optional<Tool> findTool(ToolCallRecord call) {
    return findSettings(call)
        .map(settings -> settings.findTool(call.tool))
        .map(ToolConfig::getTool);
  }

  /** The time that {@code call} may still take, or empty if its turn, run or task has ended. */
  Optional<Long> findRemainingMs(ToolCallRecord call) {
    return call.isTask()
        ? Optional.of(
                Math.min(
                    call.taskBudgetMs - call.spentMs,
                    call.hasDeadline() ? call.taskDeadline - context.getTimeMs() : Long.MAX_VALUE))
            .filter(remaining -> host.isCurrentTask(call.executionId))
        : machine
            .findExecution(call.executionId)
            .map(execution -> execution.getToolLoop().getRemainingMs());
  }

  /** The writes of other turns or runs than that of {@code executionId}, oldest first. */
  public List<EarlierWrite> listEarlierWrites(PublicId executionId) {
    List<EarlierWrite> earlier = new ArrayList<>();
    for (ToolLedger.Write write : host.getLedger().writes) {
      ToolCallRecord call = get(write.callNumber);
      if (isEarlier(call, executionId)) {
        earlier.add(new EarlierWrite(call, write));
      }
    }
    return EarlierWrite.limitSize(earlier);
  }

  /** Makes later prompts show only the tool and status of {@link #listEarlierWrites}. */
  public void compactEarlierWrites(PublicId executionId) {
    for (ToolLedger.Write write : host.getLedger().writes) {
      write.isCompact |= !get(write.callNumber).executionId.equals(executionId);
    }
  }

  /** Lets the ledger evict the writes of a task that has succeeded, when it is full. */
  public void releaseWrites(List<String> callIds) {
    callIds.forEach(
        id ->
            host.getLedger()
                .findWrite(PublicId.parse(id).getNumber())
                .ifPresent(write -> write.isOfFinishedTask = true));
  }

  /** Changes the status, and for a write that has left the queue tells the host. */
  void transitionTo(ToolCallRecord call, Status status) {
    long number = call.id.getNumber();
    call.status = status;
    call.updatedAt = context.getTimeMs();
    save(call);
    if (status.isActive()) {
      return;
    }
    call.transitionTo(
        status == Status.SUCCEEDED
            ? Call.State.SUCCEEDED
            : status.isSettled() ? Call.State.FAILED : Call.State.READY);
    if (status.isSettled()) {
      call.retentionStart = context.getTimeMs();
      host.getLedger().openCalls.remove((Long) number);
    }
    host.getLedger().findWrite(number).ifPresent(write -> recordChange(call, write));
    call.isDeferred |= status.needsPerson();
    // An unknown tool's name is a model's text, which must not become a metric's label.
    boolean isConfigured = findTool(call).isPresent();
    context.emitObservation(
        Observation.builder(Observation.Kind.TOOL_CALL, call.owner.getName(), call.id.toString())
            .target(isConfigured ? call.tool : null)
            .outcome(status));
  }

  private void recordChange(ToolCallRecord call, ToolLedger.Write write) {
    if (call.isDeferred && call.status == Status.AWAITING_APPROVAL) {
      host.recordWriteChange(call.id, false); // For the user, it has been pending all along.
      return;
    }
    boolean hasOutlivedExecution =
        call.mayTakeEffect() && machine.findExecution(call.executionId).isEmpty();
    host.recordWriteChange(call.id, call.isDeferred || hasOutlivedExecution);
    write.changedAt = host.getPosition();
    write.position = call.isDeferred ? write.changedAt : write.position;
    write.reportedAt = 0;
    write.isCompact = false;
  }

  void succeed(ToolCallRecord call, JsonNode result) {
    call.result = result;
    call.error = null;
    transitionTo(call, Status.SUCCEEDED);
    if (call.isTask()) {
      host.onTaskCallSucceeded(call.executionId, result);
    }
  }

  /** Ends a call that had no effect. */
  void settle(ToolCallRecord call, Status status, String error) {
    call.error = error;
    transitionTo(call, status);
  }

  /** Ends a call without a result: as unknown if it may have run, or else as failed. */
  void fail(ToolCallRecord call, String error) {
    if (call.mayHaveRun) {
      JsonNode input =
          Json.object().put("tool", call.tool).set("arguments", call.toView(null).arguments());
      call.deadLetterNumber =
          DeadLetterRecord.ofToolCall(
                  call.id, "tool " + call.tool + " may have run: " + error, call, input)
              .open(context, call.owner, call.entityName);
    }
    settle(call, call.mayHaveRun ? Status.UNKNOWN : Status.FAILED, error);
  }

  /** Cancels a call without a notice to the user. */
  void withdraw(ToolCallRecord call, String reason) {
    if (call.status == Status.RUNNING) {
      endAttempt(call, Outcome.CANCELLED, reason);
    }
    call.isDeferred = false;
    settle(call, Status.CANCELLED, reason);
  }

  AttemptRecord endAttempt(ToolCallRecord call, Outcome outcome, @Nullable String error) {
    AttemptRecord attempt =
        call.endAttempt(started -> started.withOutcome(outcome, error, context.getTimeMs()));
    context.emitObservation(
        attempt
            .toObservation(Observation.Kind.TOOL_ATTEMPT, call.owner, call.id)
            .target(call.tool));
    return attempt;
  }

  /**
   * Cancels the calls of an execution that has ended, except a write that may have run.
   *
   * @param keepsApprovals whether calls that have gone to a reviewer stay
   */
  public void cancelCalls(PublicId executionId, String reason, boolean keepsApprovals) {
    for (ToolCallRecord call : listOpenCalls()) {
      if (call.executionId.equals(executionId)
          && call.isCancellable()
          && !(keepsApprovals && call.isDeferred)) {
        withdraw(call, reason);
        host.getLedger().removeWrite(call.id.getNumber()); // No user was told of it.
      }
    }
  }

  /** Deletes a call that settled longer ago than the retention, unless it may still be read. */
  public void deleteIfExpired(long number) {
    ToolCallRecord call = find(number).orElse(null);
    long retentionMs = context.getConfig().getRetentionMs();
    long cutoff = context.getTimeMs() - retentionMs;
    if (call == null || call.retentionStart == null || call.retentionStart >= cutoff) {
      return;
    }
    if (host.hasUnfinishedWork()) {
      call.retentionStart = cutoff + retentionMs / EngineConfig.EXPIRY_CHECKS_PER_RETENTION;
      save(call);
    } else {
      host.getLedger().removeWrite(number);
      context.getRecords().delete(ToolCallRecord.TABLE, number);
    }
  }
}
