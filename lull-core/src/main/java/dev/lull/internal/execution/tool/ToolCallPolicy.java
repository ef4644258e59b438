package dev.lull.internal.execution.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.Tool;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Backoff;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Lease;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.PermitSource;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.model.ModelCaller;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall.Status;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Advances a key's open tool calls: decides which may start, and what follows a failed attempt. */
public final class ToolCallPolicy {
  private static final int MAX_ATTEMPT_ERROR_CHARS = 2000;

  /** With the tasks of a workflow, a key's leases then fit in one page of timers. */
  private static final int MAX_ATTEMPTS_IN_FLIGHT = 128;

  private final ToolJournal journal;
  private final CommandContext context;
  private final ToolHost host;

  private final long now;

  public ToolCallPolicy(ToolJournal journal) {
    this.journal = journal;
    this.context = journal.context;
    this.host = journal.host;

    this.now = context.getTimeMs();
  }

  /**
   * Starts the attempts that are due. Reads run concurrently. The writes of a conversation, run or
   * task run one at a time.
   */
  public void advance() {
    List<ToolCallRecord> calls = journal.listOpenCalls();
    // A write that has begun stays first, even if an older one is approved meanwhile.
    calls.sort(Comparator.comparing(call -> call.getState() == Call.State.READY));
    long startedCount = calls.stream().filter(call -> call.getState() != Call.State.READY).count();
    Set<Object> busySequences = new HashSet<>();
    for (ToolCallRecord call : calls) {
      Object sequence = host.waitsForPerson() ? call.executionId : context.getKey();
      boolean isNew = call.getState() == Call.State.READY;
      boolean isBlocked =
          (call.isWrite() && busySequences.contains(sequence))
              || (isNew && startedCount >= MAX_ATTEMPTS_IN_FLIGHT);
      advanceCall(call, isBlocked);
      startedCount +=
          isNew && call.getState() != Call.State.READY && call.status.isActive() ? 1 : 0;
      if (blocksLaterWrites(call)) {
        busySequences.add(sequence);
      }
    }
  }

  private boolean blocksLaterWrites(ToolCallRecord call) {
    return call.isWrite()
        && (call.status.isActive() || (call.status.needsPerson() && host.waitsForPerson()));
  }

  private void advanceCall(ToolCallRecord call, boolean isBlocked) {
    if (call.status == Status.QUEUED && !isBlocked) {
      advanceQueuedCall(call);
    } else if (call.status == Status.AWAITING_APPROVAL && now >= call.approvalExpiresAt) {
      journal.settle(call, Status.CANCELLED, "nobody approved it within approval_timeout");
    }
  }

  private void advanceQueuedCall(ToolCallRecord call) {
    Tool tool = journal.findTool(call).orElse(null);
    if (tool == null || tool.effect() != call.effect) {
      journal.fail(call, "the tool is no longer configured with effect " + call.effect);
      return;
    }
    // Once a write may have run, only another attempt can establish its outcome.
    if ((call.mayHaveRun || new ToolCallGuard(journal).tryPass(call, tool)) && call.isDue(now)) {
      startOrEnqueue(call, tool);
    }
  }

  private void startOrEnqueue(ToolCallRecord call, Tool tool) {
    ResourceName resource = ResourceName.of(tool);
    ModelCaller caller =
        call.isLowPriority
            ? ModelCaller.of(requireNonNull(journal.machine.findConfig()), resource, false, true)
            : null;
    Permit permit = Permit.of(resource, JsonNodes.estimateSizeChars(call.arguments), caller);
    if (context.tryAcquirePermit(permit, call.isQueued()) != PermitSource.Admission.GRANTED) {
      call.enqueue(Call.State.QUEUED, now);
      journal.save(call);
      return;
    }
    // The budget never interrupts a write, since that would leave its outcome unknown.
    long timeoutMs =
        Math.min(tool.timeout().toMillis(), call.isWrite() ? Long.MAX_VALUE : getRemainingMs(call));
    Lease lease = Lease.acquire(context, call.owner);
    call.startAttempt(AttemptRecord.start(now, null, false), lease);
    journal.transitionTo(call, Status.RUNNING);
    int maxResultChars =
        call.isContext || call.isTask() ? Limits.TOOL_RESULT_CHARS : tool.maxResultChars();
    context
        .getActions()
        .getToolCalls()
        .add(
            ToolCallTask.of(
                call.id,
                lease.getToken(),
                now,
                permit,
                tool,
                call.toRequest(),
                timeoutMs,
                maxResultChars));
  }

  /**
   * The time that {@code call} may still take. One that has outlived its execution gets a new
   * budget.
   */
  private long getRemainingMs(ToolCallRecord call) {
    return journal
        .findRemainingMs(call)
        .filter(remaining -> !call.mayHaveRun && (host.waitsForPerson() || !call.isDeferred))
        .orElseGet(() -> journal.findSettings(call).orElseThrow().getBudget().toMillis());
  }

  /** Handles the result of an attempt, which is late unless its lease is still held. */
  public void onResult(PublicId callId, long leaseToken, ToolResult result) {
    ToolCallRecord call = journal.find(callId.getNumber()).orElse(null);
    if (call != null && call.findLease(leaseToken).isPresent()) {
      call.spentMs += endAttempt(call, result).getDurationMs();
      applyResult(call, result);
    } else if (call != null
        && call.isWrite()
        && result.getOutcome() == Outcome.OK
        && call.status != Status.SUCCEEDED) {
      applyLateSuccess(call, result.getValue());
    }
  }

  /** Only a person settles an unknown call. In any other state, the success is its result. */
  private void applyLateSuccess(ToolCallRecord call, JsonNode value) {
    if (!call.status.isActive()) {
      context.raiseAlert(
          "Late result from tool " + call.tool,
          call.id + " succeeded, but its status was " + call.status);
      call.lateResult = value;
      journal.save(call);
    } else if (call.status == Status.RUNNING) {
      journal.endAttempt(call, Outcome.CANCELLED, "an earlier attempt succeeded first");
    }
    if (call.status != Status.UNKNOWN) {
      if (!call.isTask()) {
        host.getLedger().tryAddWrite(call.id.getNumber(), host.getPosition());
      }
      journal.succeed(call, value);
    }
  }

  /** Ends each attempt whose node has crashed or frozen. */
  public void recoverExpiredLeases() {
    for (ToolCallRecord call : journal.listOpenCalls()) {
      call.findExpiredLease(context)
          .ifPresent(
              lease -> {
                ToolResult result = ToolResult.ofUnsure(lease.describeExpiry());
                endAttempt(call, result);
                applyResult(call, result);
              });
    }
  }

  private AttemptRecord endAttempt(ToolCallRecord call, ToolResult result) {
    String error =
        result.getOutcome() == Outcome.OK
            ? null
            : ErrorMessages.truncate(result.getError(), MAX_ATTEMPT_ERROR_CHARS);
    return journal.endAttempt(call, result.getOutcome(), error);
  }

  private void applyResult(ToolCallRecord call, ToolResult result) {
    call.mayHaveRun |= call.isWrite() && result.getOutcome() == Outcome.UNSURE;
    if (result.getOutcome() == Outcome.OK) {
      journal.succeed(call, result.getValue());
    } else if (result.getOutcome() == Outcome.REJECTED || !scheduleRetry(call, result)) {
      journal.fail(call, result.getError());
    }
  }

  private boolean scheduleRetry(ToolCallRecord call, ToolResult result) {
    Tool tool = journal.findTool(call).orElse(null);
    int attemptCount = call.getAttempts().size();
    if (tool == null
        || attemptCount > tool.retries()
        || (call.mayHaveRun && call.effect == Tool.Effect.WRITE)) {
      return false;
    }
    long delayMs =
        Math.max(
            Backoff.calculateDelayMs(
                attemptCount,
                journal.findSettings(call).orElseThrow().getBackoff().toMillis(),
                context.getRandom()),
            Backoff.toRetryAfterMs(result.getRetryAfter()));
    if (delayMs + FlowConfig.MIN_CALL_DURATION_MS > getRemainingMs(call)) {
      return false;
    }
    call.spentMs += delayMs;
    call.delayUntil(Call.State.BACKOFF, now + delayMs);
    journal.transitionTo(call, Status.QUEUED);
    return true;
  }

  /** Declares what the open calls wait for. */
  public void declareTimers(TimerSet timers) {
    for (ToolCallRecord call : journal.listOpenCalls()) {
      call.declareTimers(timers, now);
    }
  }
}
