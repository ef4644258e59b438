package dev.lull.internal.execution;

import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.model.ModelCall;
import dev.lull.internal.execution.tool.ToolLoop;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.StoredDocument;
import java.util.List;
import javax.annotation.Nullable;

/**
 * The stored progress of one turn or run: its budget, its model call and its tool rounds. {@link
 * ExecutionDriver} advances it.
 */
@StoredDocument
public final class Execution {
  /** The states of an execution. */
  public enum Status {
    /** Created or redriven. The planner has not run yet. */
    NEW,
    /** Its model call is in progress. */
    RUNNING,
    /** It waits for the calls of a tool round. */
    CALLING_TOOLS,
    SUCCEEDED,
    FAILED,
    /** Its result is no longer needed. */
    CANCELLED
  }

  Status status = Status.NEW;
  TimeBudget budget = new TimeBudget();
  ModelCall call = new ModelCall();

  /** Null unless the bot or step has tools. */
  @Nullable ToolLoop tools;

  /**
   * Limits a new execution.
   *
   * @param limitMs a budget below its flow's, or 0
   * @param deadline the time by which it must end, including the time that it is queued, or 0
   */
  public void limit(long limitMs, long deadline) {
    budget = TimeBudget.of(limitMs, deadline);
  }

  /** The time by which it must end, or 0. */
  public long getDeadline() {
    return budget.getDeadline();
  }

  /** The charged time. After the end it is known only for an execution that had a limit. */
  public long getSpentMs() {
    return budget.getSpentMs();
  }

  /**
   * Returns a new execution with a full budget and attempt limits, which keeps this one's attempts
   * as history.
   */
  public Execution createRedrive() {
    Execution redrive = new Execution();
    redrive.call = call.createRedrive();
    redrive.tools = tools;
    if (tools != null) {
      tools.resetForRedrive();
    }
    return redrive;
  }

  /** Also clears what is no longer needed, to keep the stored row small. */
  void end(Status finalStatus) {
    status = finalStatus;
    budget = budget.toFinal();
    if (tools != null && finalStatus != Status.FAILED) {
      tools.clearRounds();
    }
  }

  public boolean isNew() {
    return status == Status.NEW;
  }

  public boolean isCallingTools() {
    return status == Status.CALLING_TOOLS;
  }

  /** The ids of the execution's tool calls, in order. */
  public List<String> listToolCallIds(EntityKey key) {
    return tools == null ? List.of() : tools.listCallIds(key);
  }

  public ModelCall getCall() {
    return call;
  }

  /** Ends the execution, and its attempt in flight with {@code reason} as the error. */
  public void cancel(CommandContext context, ResourceName flow, PublicId id, String reason) {
    abort(Status.CANCELLED, context, flow, id, reason);
  }

  /** Like {@link #cancel}, but a redrive can continue from its tool rounds. */
  public void suspend(CommandContext context, ResourceName flow, PublicId id, String reason) {
    abort(Status.FAILED, context, flow, id, reason);
  }

  private void abort(
      Status finalStatus, CommandContext context, ResourceName flow, PublicId id, String reason) {
    if (isNew() || status == Status.RUNNING || isCallingTools()) {
      end(finalStatus);
      call.cancelAttempt(context, flow, id, reason);
      call.transitionTo(Call.State.FAILED);
    }
  }
}
