package dev.lull;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolUse;
import dev.lull.testing.HeldTool;
import dev.lull.view.ToolCall;
import java.util.ArrayList;
import java.util.List;

/** Base class for tests of a bot that has a write and a read. */
abstract class AbstractToolTurnTest extends AbstractConversationTest {
  static final String ORDER_1 = "{\"order\":1001}";
  static final String ORDER_2 = "{\"order\":1002}";

  final HeldTool refund = HeldTool.named("refund");
  final HeldTool lookup = HeldTool.named("lookup");
  final Tool lookupTool = lookup.tool().effect(Tool.Effect.READ);
  final Bot refundBot = bot.tool(refund.tool()).tool(lookupTool);

  /** Answers the last model call with one request for each pair of a name and arguments. */
  void requestTools(String... namesAndArguments) {
    List<ToolUse> uses = new ArrayList<>();
    for (int index = 0; index < namesAndArguments.length; index += 2) {
      uses.add(
          ToolUse.of(namesAndArguments[index], TextNode.valueOf(namesAndArguments[index + 1])));
    }
    primary.lastCall().answer(Answer.silence().withToolUses(uses));
  }

  void postAndRequestRefund(String messageId, String arguments) {
    postAndGetCall(messageId).callTool("refund", arguments);
  }

  List<String> getRefundedOrders() {
    return refund.calls().stream()
        .map(call -> call.request().arguments().path("order").asText())
        .collect(toList());
  }

  List<String> getToolResults() {
    return primary.lastCall().request().messages().stream()
        .filter(message -> message.role() == ChatMessage.Role.TOOL)
        .map(ChatMessage::content)
        .collect(toList());
  }

  String getRoles() {
    return primary.lastCall().request().messages().stream()
        .map(message -> message.role().name())
        .collect(joining(" "));
  }

  /** The conversation's calls, in request order. */
  List<ToolCall> listToolCalls() {
    return getCompleted(
        lull.toolCalls()
            .getAll(
                getView().turns().stream()
                    .flatMap(turn -> turn.toolCallIds().stream())
                    .distinct()
                    .collect(toList())));
  }

  List<ToolCall.Status> getStatuses() {
    return listToolCalls().stream().map(ToolCall::status).collect(toList());
  }
}
