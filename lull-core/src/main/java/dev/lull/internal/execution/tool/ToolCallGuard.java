package dev.lull.internal.execution.tool;

import static java.util.Objects.requireNonNull;

import dev.lull.Limits;
import dev.lull.Notification;
import dev.lull.Tool;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.tool.ToolCallRecord.Approval;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.ToolCall.Status;

/**
 * The checks before an attempt. They run in the transaction that records the attempt, so no
 * message, pause or version can arrive between the two.
 */
final class ToolCallGuard {
  private final ToolJournal journal;
  private final ToolHost host;

  ToolCallGuard(ToolJournal journal) {
    this.journal = journal;
    this.host = journal.host;
  }

  /**
   * Returns whether {@code call} may be sent. If not, it waits, is settled, or goes to a reviewer.
   */
  boolean tryPass(ToolCallRecord call, Tool tool) {
    Long version = host.getVersion();
    if (call.approval != Approval.GRANTED || version == null) {
      return isExecutionCurrent(call)
          && (!call.isWrite() || (isInputCurrent(call) && admitWrite(call, tool)));
    }
    if (call.approvedVersion != version) {
      call.approval = Approval.REQUIRED;
      call.reviewedBy = null;
    }
    return admitWrite(call, tool);
  }

  private boolean isExecutionCurrent(ToolCallRecord call) {
    Long remainingMs = journal.findRemainingMs(call).orElse(null);
    if (remainingMs == null) {
      return cancel(call, "its turn or run has ended");
    }
    return remainingMs >= FlowConfig.MIN_CALL_DURATION_MS
        || cancel(call, "the time budget is spent");
  }

  private boolean isInputCurrent(ToolCallRecord call) {
    switch (host.checkWrite()) {
      case STALE:
        return cancel(
            call, "a newer message or an edit has arrived; ask the user whether to proceed");
      case UNREQUESTED:
        return cancel(call, "a write needs a new message from the user");
      case WAIT:
        return false;
      default:
        return true;
    }
  }

  private boolean cancel(ToolCallRecord call, String reason) {
    journal.withdraw(call, reason);
    return false;
  }

  private boolean admitWrite(ToolCallRecord call, Tool tool) {
    if (journal.hasUnknownWrite(call.tool) && call.isTask()) {
      // No model can be told, so the task waits for the resolution.
      call.transitionTo(Call.State.READY);
      call.taskDeadline = 0;
      journal.save(call);
      return false;
    }
    if (journal.hasUnknownWrite(call.tool)) {
      journal.fail(
          call,
          "an earlier call of this tool has an unknown outcome, which a person must resolve first");
    } else if (!call.isTask()
        && !host.getLedger().tryAddWrite(call.id.getNumber(), host.getPosition())) {
      journal.fail(
          call,
          "too many writes are unsettled or unreported; the limit is " + Limits.UNREPORTED_WRITES);
    } else if (call.approval == Approval.REQUIRED) {
      requestApproval(call, tool);
    }
    return call.status == Status.QUEUED;
  }

  private void requestApproval(ToolCallRecord call, Tool tool) {
    call.approvalExpiresAt = journal.context.getTimeMs() + tool.approvalTimeout().toMillis();
    journal.transitionTo(call, Status.AWAITING_APPROVAL);
    if (host.sendsNotifications()) {
      journal.machine.enqueueNotifications(
          requireNonNull(journal.machine.findConfig()),
          Notification.Topic.TOOL_CALL_AWAITING_APPROVAL,
          call.tool + " for " + call.entityName,
          () -> JsonCodec.toTree(call.toView(host.getVersion())));
    }
  }
}
