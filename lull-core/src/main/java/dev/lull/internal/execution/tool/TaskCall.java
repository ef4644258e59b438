package dev.lull.internal.execution.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ToolConfig;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.ToolCall;
import java.util.List;

/** The tool call that a workflow's task consists of. */
public final class TaskCall {
  private final ToolJournal journal;
  private final ToolCallRecord call;

  public TaskCall(ToolJournal journal, long callNumber) {
    this.journal = journal;
    this.call = journal.get(callNumber);
  }

  /**
   * Queues a call, unless it repeats an earlier write, and returns the number of either.
   *
   * @param taskLabel identifies the task and its element in each version
   * @param deadline the time by which the call must start, or 0
   * @throws LullException if the tool is not configured, or {@code arguments} is not an object
   */
  public static long start(
      ToolJournal journal,
      PublicId taskId,
      String tool,
      JsonNode arguments,
      String taskLabel,
      long budgetMs,
      long deadline) {
    OwnerConfig workflow = requireNonNull(journal.machine.findConfig());
    ToolConfig config = workflow.findTool(tool);
    if (config == null) {
      throw LullException.invalid("tool " + tool + " is no longer configured");
    }
    Preconditions.checkArgument(
        arguments.isObject(),
        "the input of a tool must be an object, not " + ErrorMessages.describeValue(arguments));
    Preconditions.checkMaxSize(
        "the input", arguments.toString().length(), Limits.TOOL_ARGUMENT_CHARS, "characters");
    long number =
        new ToolCallFactory(journal, workflow, taskId)
            .addTaskCall(config, arguments.deepCopy(), taskLabel, budgetMs, deadline)
            .id
            .getNumber();
    new ToolCallPolicy(journal).advance();
    return number;
  }

  public ToolCall.Status getStatus() {
    return call.status;
  }

  /** Whether it needs a person, or another call of its tool must be resolved first. */
  public boolean isWaitingForPerson() {
    return call.status.needsPerson()
        || (call.status == ToolCall.Status.QUEUED
            && call.getState() == Call.State.READY
            && journal.hasUnknownWrite(call.tool));
  }

  /** The result of a call that has succeeded. Do not modify it. */
  public JsonNode getResult() {
    return requireNonNull(call.result);
  }

  /** Why a settled call has no result. */
  public String describeFailure() {
    return "tool " + call.tool + " is " + call.status + ": " + call.error;
  }

  public List<AttemptRecord> getAttempts() {
    return call.getAttempts();
  }

  /** Whether the task {@code taskId} only repeats the call. */
  public boolean isRepeatedBy(PublicId taskId) {
    return !call.executionId.equals(taskId);
  }

  /** Whether it certainly has not run, and no attempt is in flight. */
  public boolean isUnsent() {
    return call.isCancellable() && call.status != ToolCall.Status.RUNNING;
  }

  /** The time that is charged to the task {@code taskId}: none if it only repeats the call. */
  public long getSpentMs(PublicId taskId) {
    return isRepeatedBy(taskId) ? 0 : call.spentMs;
  }
}
