package dev.lull.internal.execution.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.execution.DeadLetterRecord;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.execution.tool.ToolCallRecord.Approval;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.DeadLetter;
import dev.lull.view.ToolCall;
import dev.lull.view.ToolCall.Status;
import java.util.Objects;
import javax.annotation.Nullable;

/** A person's decisions on one tool call. Repeating a decision changes nothing. */
public final class ToolReview {
  private final ToolJournal journal;
  private final ToolCallRecord call;

  /**
   * @throws LullException if there is no such call
   */
  public ToolReview(ToolJournal journal, PublicId id) {
    this.journal = journal;
    this.call =
        journal.find(id.getNumber()).orElseThrow(() -> LullException.notFound("tool call " + id));
  }

  /** Queues the call. {@link ToolCallGuard} compares the version again before each attempt. */
  public void approve(@Nullable Long seenVersion, @Nullable String by) {
    Long version = journal.host.getVersion();
    Preconditions.checkArgument(
        version == null || seenVersion != null,
        "version is required: the conversation's version that the reviewer saw");
    if (call.approval == Approval.GRANTED && call.status != Status.CANCELLED) {
      return;
    }
    checkStatus(Status.AWAITING_APPROVAL);
    if (version != null && !version.equals(seenVersion)) {
      throw LullException.conflict(
          "the conversation is at version "
              + version
              + ", not "
              + seenVersion
              + "; read it again before you approve");
    }
    if (journal.context.getTimeMs() >= call.approvalExpiresAt) {
      throw LullException.conflict("the approval_timeout of tool call " + call.id + " has passed");
    }
    if (journal.machine.findConfig() == null || journal.findTool(call).isEmpty()) {
      throw LullException.conflict(
          call.owner + " or its tool " + call.tool + " is no longer configured");
    }
    if (journal.hasUnknownWrite(call.tool)) {
      throw LullException.conflict(
          "an earlier call of tool " + call.tool + " has an unknown outcome; resolve it first");
    }
    call.approval = Approval.GRANTED;
    call.approvedVersion = Objects.requireNonNullElse(version, 0L);
    call.reviewedBy = by;
    journal.transitionTo(call, Status.QUEUED);
  }

  /** Ends a call that awaits approval. */
  public void reject(@Nullable String reason, @Nullable String by) {
    Preconditions.checkMaxSize(
        "reason", reason == null ? 0 : reason.length(), Limits.MESSAGE_CHARS, "characters");
    if (call.status != Status.REJECTED) {
      checkStatus(Status.AWAITING_APPROVAL);
      call.reviewedBy = by;
      journal.settle(
          call, Status.REJECTED, Objects.requireNonNullElse(reason, "a reviewer rejected it"));
      scheduleOwnerIfMissing();
    }
  }

  /** Settles an unknown call, and closes its dead letter. */
  public void resolve(Status status, @Nullable JsonNode result, @Nullable String by) {
    Preconditions.checkArgument(
        status == Status.SUCCEEDED || status == Status.FAILED,
        "status must be SUCCEEDED or FAILED, not " + status);
    if (call.status == status && call.deadLetterNumber != 0) {
      return;
    }
    checkStatus(Status.UNKNOWN);
    if (status == Status.FAILED && call.lateResult != null) {
      throw LullException.conflict(
          "tool call " + call.id + " has a late result, so it has succeeded");
    }
    call.resolvedBy = by;
    requireNonNull(journal.context.getRecords().get(DeadLetterRecord.TABLE, call.deadLetterNumber))
        .close(journal.context, DeadLetter.Status.RESOLVED, by);
    JsonNode given =
        result == null || result.isNull()
            ? null
            : ToolResult.of(result, Limits.MESSAGE_CHARS).getValue();
    if (status == Status.FAILED) {
      journal.settle(
          call,
          status,
          given == null ? "a person confirmed that it had no effect" : ToolResult.toText(given));
    } else {
      journal.succeed(
          call,
          given != null
              ? given
              : Objects.requireNonNullElse(
                  call.lateResult, TextNode.valueOf("A person confirmed that it succeeded.")));
    }
    scheduleOwnerIfMissing();
  }

  /** Without its bot or step, this node cannot continue the run or open a turn. */
  private void scheduleOwnerIfMissing() {
    if (journal.context.getConfig().findOwner(call.owner) == null) {
      TimerSet.scheduleNow(journal.context, call.owner);
    }
  }

  private void checkStatus(Status expected) {
    if (call.status != expected) {
      throw LullException.conflict(
          "tool call " + call.id + " is " + call.status + ", not " + expected);
    }
  }

  /** The call in its current state. */
  public ToolCall toView() {
    return call.toView(journal.host.getVersion());
  }
}
