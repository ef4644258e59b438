package dev.lull.internal.execution.tool;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.Tool;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ToolConfig;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.tool.ToolCallRecord.Approval;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.JsonNodes;
import dev.lull.view.ToolCall.Status;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Turns an execution's requests into journal records, unless an earlier write answers them. */
final class ToolCallFactory {
  private final ToolJournal journal;
  private final ToolHost host;
  private final OwnerConfig flow;
  private final PublicId executionId;

  ToolCallFactory(ToolJournal journal, OwnerConfig flow, PublicId executionId) {
    this.journal = journal;
    this.host = journal.host;
    this.flow = flow;
    this.executionId = executionId;
  }

  /** Returns a new call, or the earlier write that {@code request} repeats. */
  ToolRound.Entry addCall(ToolResponse.Request request) {
    ToolCallRecord call = createRecord(request.getTool(), request.getArguments());
    String error = request.getError() != null ? request.getError() : prepare(call);
    Optional<ToolCallRecord> earlier =
        error == null && call.isWrite() ? findEarlierWrite(call) : Optional.empty();
    if (earlier.isPresent()) {
      return ToolRound.Entry.ofRepeat(earlier.get(), call.arguments);
    }
    store(call, error);
    return ToolRound.Entry.of(call);
  }

  /** Returns the number of a new call whose result is for the system template. */
  long addContextCall(Tool tool) {
    ToolCallRecord call = createRecord(tool.name(), Json.object());
    call.isContext = true;
    store(call, prepare(call));
    return call.id.getNumber();
  }

  /**
   * Returns the call of a workflow's task: a new one, or the earlier write that it repeats.
   *
   * @param taskLabel identifies the task and its element in each version
   */
  ToolCallRecord addTaskCall(
      ToolConfig config, ObjectNode arguments, String taskLabel, long budgetMs, long deadline) {
    List<String> errors = config.getKnownSignature().validate(arguments);
    ToolCallRecord call = createRecord(config.getTool().name(), arguments);
    call.taskBudgetMs = budgetMs;
    call.taskDeadline = deadline;
    setTaskDigest(call, config, taskLabel);
    String error =
        errors.isEmpty() ? prepare(call) : "invalid arguments: " + String.join("; ", errors);
    ToolCallRecord earlier = error == null ? findByUniqueName(call) : null;
    if (earlier == null) {
      store(call, error);
    }
    return earlier != null ? earlier : call;
  }

  /** The writes of a workflow can outnumber the ledger, so their repeats are found by name. */
  private void setTaskDigest(ToolCallRecord call, ToolConfig config, String taskLabel) {
    if (call.isWrite() && config.getTool().deduplicate()) {
      host.findWriteScope()
          .ifPresent(
              scope ->
                  call.taskDigest =
                      EntityKey.computeDigest(
                          scope
                              + " "
                              + taskLabel
                              + " "
                              + call.tool
                              + JsonNodes.toCanonicalString(call.arguments)));
    }
  }

  private @Nullable ToolCallRecord findByUniqueName(ToolCallRecord call) {
    String name = call.getUniqueName();
    return name == null
        ? null
        : journal.context.getRecords().findByName(ToolCallRecord.TABLE, name);
  }

  private ToolCallRecord createRecord(String tool, JsonNode arguments) {
    CommandContext context = journal.context;
    ToolConfig config = flow.findTool(tool);
    ToolCallRecord call = new ToolCallRecord();
    call.id = new PublicId(PublicId.Kind.TOOL, context.getKey(), context.nextRandomId());
    call.executionId = executionId;
    call.runId = host.findWorkflowRunId().orElse(null);
    call.owner = requireNonNull(journal.machine.findConfig()).getName();
    call.step = call.owner.equals(flow.getName()) ? null : flow.getName().getName();
    call.entityName = requireNonNull(journal.machine.getEntityName());
    call.isLowPriority = host.isLowPriority();
    call.tool = tool;
    call.effect = config == null ? Tool.Effect.READ : config.getTool().effect();
    call.arguments = arguments;
    call.sender =
        host.hasSeveralSenders() ? null : host.findSender().map(JsonCodec::toTree).orElse(null);
    call.createdAt = context.getTimeMs();
    call.updatedAt = context.getTimeMs();
    return call;
  }

  /** Evaluates the tool's expressions. Returns why the call cannot be sent, or null. */
  private @Nullable String prepare(ToolCallRecord call) {
    ToolConfig config = flow.findTool(call.tool);
    if (config == null) {
      return call.tool.equals(Tool.CANCEL_TOOL_NAME) ? null : "the tool is no longer configured";
    }
    if (config.usesSender() && host.hasSeveralSenders()) {
      return "the tool acts for the sender, but several people wrote the unanswered messages";
    }
    try {
      call.boundArguments = config.evaluateBindings(call.toRequest().build().toEnvelope());
      JsonNode envelope = call.toRequest().build().toEnvelope();
      String oncePer = config.evaluateOncePer(envelope);
      call.oncePerDigest =
          oncePer == null ? null : EntityKey.computeDigest(call.tool + '\0' + oncePer);
      call.approval = config.needsApproval(envelope) ? Approval.REQUIRED : Approval.NOT_REQUIRED;
      return null;
    } catch (LullException e) {
      return e.getMessage();
    }
  }

  private void store(ToolCallRecord call, @Nullable String error) {
    journal.add(call);
    if (error != null) {
      journal.fail(call, error);
    } else if (call.tool.equals(Tool.CANCEL_TOOL_NAME)) {
      cancelPendingCall(call);
    }
  }

  private void cancelPendingCall(ToolCallRecord cancellation) {
    String id = cancellation.arguments.path("id").asText();
    Optional<ToolCallRecord> pending =
        journal.listOpenCalls().stream()
            .filter(
                call -> call.status == Status.AWAITING_APPROVAL && call.id.toString().equals(id))
            .findFirst();
    if (pending.isPresent()) {
      journal.withdraw(pending.get(), "the model cancelled it");
      journal.succeed(
          cancellation, TextNode.valueOf("The call is cancelled, and will not be executed."));
    } else {
      journal.fail(cancellation, "no call with this id awaits approval");
    }
  }

  private Optional<ToolCallRecord> findEarlierWrite(ToolCallRecord call) {
    ToolConfig config = requireNonNull(flow.findTool(call.tool));
    setTaskDigest(call, config, "");
    Stream<ToolCallRecord> sameValue = Stream.ofNullable(findByUniqueName(call));
    Stream<ToolCallRecord> sameArguments =
        Stream.concat(streamOpenWrites(config.getTool()), streamRecentWrites(config.getTool()))
            .filter(earlier -> isSameWrite(config, earlier, call));
    return Stream.concat(sameValue, sameArguments).findFirst();
  }

  /** Without deduplication, only a write that has been to a person is joined. */
  private Stream<ToolCallRecord> streamOpenWrites(Tool tool) {
    return journal.listOpenCalls().stream()
        .filter(
            open -> tool.deduplicate() || open.isDeferred || open.approval == Approval.REQUIRED);
  }

  /** The settled writes that no user can have asked to repeat, not having been told of them. */
  private Stream<ToolCallRecord> streamRecentWrites(Tool tool) {
    return host.getLedger().writes.stream()
        .filter(
            write ->
                tool.deduplicate()
                    && !(write.isReported() && host.hasRequestSince(write.reportedAt)))
        .map(write -> journal.get(write.callNumber))
        .filter(call -> call.status == Status.SUCCEEDED || call.status == Status.REJECTED);
  }

  /** Other bound values are ignored, since one such as the call's id differs every time. */
  private static boolean isSameWrite(
      ToolConfig config, ToolCallRecord earlier, ToolCallRecord call) {
    return earlier.tool.equals(call.tool)
        && JsonNodes.areEqual(earlier.arguments, call.arguments)
        && (!config.bindsSender() || getSenderId(earlier).equals(getSenderId(call)));
  }

  private static String getSenderId(ToolCallRecord call) {
    return call.sender == null ? "" : call.sender.path("id").asText();
  }
}
