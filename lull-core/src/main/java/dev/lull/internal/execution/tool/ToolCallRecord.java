package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.value.AutoValue;
import dev.lull.Person;
import dev.lull.Tool;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ToolRequest;
import dev.lull.view.ToolCall;
import dev.lull.view.ToolCall.Status;
import java.time.Instant;
import java.util.List;
import javax.annotation.Nullable;

/** One tool call in the journal. Its JSON trees are never mutated. */
@StoredDocument
public final class ToolCallRecord extends Call {
  /** Only settled calls expire. A write that must not be repeated has a name. */
  public static final Table<ToolCallRecord> TABLE =
      Table.ofDocuments(
          "lull_tool_calls",
          ToolCallRecord.class,
          List.of(
              Column.ofText("flow", call -> call.owner.toString()),
              Column.ofText("status", call -> call.status.name()),
              Column.ofNumber("at", call -> call.createdAt),
              Column.ofText(
                  RowQuery.NAME_COLUMN, call -> call.mayTakeEffect() ? call.getUniqueName() : null),
              Column.ofNumber("kept_since", call -> call.retentionStart)));

  PublicId id;

  /** The turn, run or task that requested it. */
  PublicId executionId;

  /** The run of a task's call, or null. */
  @Nullable PublicId runId;

  ResourceName owner;

  /** The step whose tool a task's model called, or null if the owner has the tool. */
  @Nullable String step;

  /** The time that the call may take if it is a task of its own, or else 0. */
  long taskBudgetMs;

  /** The time by which such a task must start, or 0. */
  long taskDeadline;

  boolean isLowPriority;

  /** Identifies the repeats of a task's write in later versions of its subject, or null. */
  @Nullable String taskDigest;

  /** The conversation's id or the subject. */
  String entityName = "";

  String tool = "";
  Tool.Effect effect = Tool.Effect.READ;

  /** As the model supplied them: an object, or else text. */
  JsonNode arguments = NullNode.getInstance();

  @Nullable ObjectNode boundArguments;
  @Nullable JsonNode sender;
  @Nullable String oncePerDigest;

  /** Whether the result is for the system template, which needs all of it. */
  boolean isContext;

  Status status = Status.QUEUED;
  @Nullable JsonNode result;
  @Nullable String error;
  @Nullable JsonNode lateResult;

  /** Whether an attempt of this write may have run, so that every ending but success is unknown. */
  boolean mayHaveRun;

  /** Whether it has waited for a person, so that its turn may have ended without its outcome. */
  boolean isDeferred;

  Approval approval = Approval.NOT_REQUIRED;

  /** The conversation's version that the reviewer saw, or 0 for a run. */
  long approvedVersion;

  long approvalExpiresAt;
  @Nullable String reviewedBy;
  @Nullable String resolvedBy;

  /** The number of the dead letter that it got as an unknown call, or 0. */
  long deadLetterNumber;

  /** The time of its attempts and backoff, which is charged to its execution's budget. */
  long spentMs;

  long createdAt;
  long updatedAt;
  @Nullable Long retentionStart;

  enum Approval {
    NOT_REQUIRED,
    REQUIRED,
    GRANTED
  }

  @AutoValue
  abstract static class View implements ToolCall {}

  @SuppressWarnings("NullAway.Init") // Jackson or ToolCallFactory sets the fields.
  ToolCallRecord() {}

  @Nullable
  String getUniqueName() {
    return oncePerDigest != null ? oncePerDigest : taskDigest;
  }

  boolean isTask() {
    return taskBudgetMs != 0;
  }

  /** A deadline ends once the call may have run, or has waited for a person. */
  boolean hasDeadline() {
    return taskDeadline != 0 && !mayHaveRun && !isDeferred;
  }

  /** The id of the turn or run. */
  PublicId getParentId() {
    return runId != null ? runId : executionId;
  }

  boolean isWrite() {
    return effect != Tool.Effect.READ;
  }

  /** Whether it has taken effect, may have, or still can. */
  boolean mayTakeEffect() {
    return !status.isSettled() || status == Status.SUCCEEDED;
  }

  /** Whether it certainly has not run, and no attempt of a write is in flight. */
  boolean isCancellable() {
    return !status.isSettled() && !mayHaveRun && !(isWrite() && status == Status.RUNNING);
  }

  private boolean isForBot() {
    return owner.getKind() == ResourceName.Kind.BOT;
  }

  private JsonNode copyEffectiveArguments() {
    JsonNode copy = arguments.deepCopy();
    return boundArguments == null ? copy : ((ObjectNode) copy).setAll(boundArguments.deepCopy());
  }

  private @Nullable Person toSender() {
    return sender == null
        ? null
        : Person.of(
            sender.path("id").textValue(), sender.path("name").textValue(), sender.get("metadata"));
  }

  /** Only for a call whose arguments are valid. */
  ToolRequest.Builder toRequest() {
    ToolRequest.Builder request =
        ToolRequest.builder(id.toString(), tool)
            .effect(effect)
            .arguments((ObjectNode) copyEffectiveArguments());
    if (oncePerDigest != null) {
      request.idempotencyKey("once_" + oncePerDigest);
    }
    return isForBot()
        ? request.bot(owner.getName()).conversation(entityName).sender(toSender())
        : request.run(getParentId().toString()).subject(entityName);
  }

  void declareTimers(TimerSet timers, long now) {
    if (status == Status.QUEUED && hasDeadline() && now < taskDeadline) {
      timers.scheduleAt(taskDeadline);
    }
    declareAttemptTimers(timers);
    if (status == Status.AWAITING_APPROVAL) {
      timers.scheduleAt(approvalExpiresAt);
    } else if (isQueued()) {
      timers.scheduleOnResource(
          isLowPriority ? TimerQueueName.Kind.SPARE : TimerQueueName.Kind.SLOT,
          ResourceName.of(ResourceName.Kind.TOOL, tool),
          getQueuedSince());
    }
  }

  public PublicId getId() {
    return id;
  }

  /**
   * @param version the conversation's current version, or null for a run
   */
  public ToolCall toView(@Nullable Long version) {
    boolean isBot = isForBot();
    return new AutoValue_ToolCallRecord_View(
        id.toString(),
        tool,
        effect,
        copyEffectiveArguments(),
        status,
        JsonNodes.copyNullable(result),
        error,
        JsonNodes.copyNullable(lateResult),
        AttemptRecord.toViews(attempts),
        owner.getNameIf(ResourceName.Kind.BOT),
        isBot ? entityName : null,
        version,
        isBot ? executionId.toString() : null,
        toSender(),
        owner.getNameIf(ResourceName.Kind.STEP),
        owner.getNameIf(ResourceName.Kind.WORKFLOW),
        isBot ? null : entityName,
        isBot ? null : getParentId().toString(),
        reviewedBy,
        resolvedBy,
        status == Status.AWAITING_APPROVAL ? Instant.ofEpochMilli(approvalExpiresAt) : null,
        Instant.ofEpochMilli(createdAt),
        Instant.ofEpochMilli(updatedAt));
  }
}
