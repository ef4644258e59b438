package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.command.ReviewToolCallCommand;
import dev.lull.view.ToolCall;
import java.util.Map;
import java.util.Optional;

/** The people who approve and reject pending tool calls, and resolve unknown ones. */
final class ToolCallReviewer {
  private static final int POLL_INTERVAL_MS = 500;

  private final SimulationContext context;
  private final SimulatedClient client;
  private final Map<String, ConversationWorkload> conversations;
  private final int decisionPercent;

  ToolCallReviewer(
      SimulationContext context,
      SimulatedClient client,
      Map<String, ConversationWorkload> conversations) {
    this.conversations = conversations;
    this.context = context;
    this.client = client;
    this.decisionPercent = context.random.pickValue(5, 20, 70);
  }

  /** Polls until the simulation ends, since only a person settles an unknown call. */
  void pollCalls() {
    for (ToolCallLog call : context.history.toolCalls) {
      if (call.needsPerson()
          && context.random.isWithinPercent(context.isFaultPhase() ? decisionPercent : 70)) {
        Runnable decision =
            call.getLastState().status() == ToolCall.Status.UNKNOWN
                ? createResolution(call)
                : createReview(call);
        // The call and its conversation can change while the person reads them.
        int delayMs = context.random.pickValue(0, 300, 1500);
        context.scheduleTask(delayMs, decision);
        if (call.conversation != null && context.isFaultPhase() && context.random.isOneIn(2)) {
          context.scheduleTask(
              delayMs + context.random.nextInt(0, 500),
              conversations.get(call.getLastState().conversation())::sendRandomRequest);
        }
      }
    }
    context.eventQueue.scheduleTask(POLL_INTERVAL_MS, this::pollCalls);
  }

  private Runnable createReview(ToolCallLog call) {
    PublicId id = PublicId.parse(call.getId());
    if (context.random.isOneIn(5)) {
      return () ->
          client.submitCommand(
              Request.Action.REJECT_TOOL_CALL,
              call.getId(),
              "",
              new ReviewToolCallCommand(id, review -> review.reject(null, "reviewer")));
    }
    Long version = call.conversation == null ? null : call.conversation.version;
    String readAt = String.valueOf(context.getTimeMs());
    return () ->
        client.submitCommand(
            Request.Action.APPROVE_TOOL_CALL,
            call.getId(),
            readAt,
            new ReviewToolCallCommand(id, review -> review.approve(version, "reviewer")));
  }

  /** The operator looks the call up in the receiver's ledger. */
  private Runnable createResolution(ToolCallLog call) {
    PublicId id = PublicId.parse(call.getId());
    Optional<LedgerEntry> executed =
        context.history.findLedgerEntries(call).filter(LedgerEntry::isExecuted).findFirst();
    ToolCall.Status status =
        executed.isPresent() ? ToolCall.Status.SUCCEEDED : ToolCall.Status.FAILED;
    JsonNode result = executed.map(entry -> TextNode.valueOf(entry.result)).orElse(null);
    return () ->
        client.submitCommand(
            Request.Action.RESOLVE_TOOL_CALL,
            call.getId(),
            "",
            new ReviewToolCallCommand(id, review -> review.resolve(status, result, "operator")));
  }
}
