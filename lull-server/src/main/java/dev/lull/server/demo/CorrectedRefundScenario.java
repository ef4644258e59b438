package dev.lull.server.demo;

import static dev.lull.server.demo.DemoAssertionException.checkCondition;
import static dev.lull.server.demo.DemoAssertionException.waitUntil;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.server.client.ApiClient;
import java.util.List;
import java.util.stream.Collectors;

/** The third scenario: a correction arrives while the model is about to request a write. */
final class CorrectedRefundScenario {
  private static final String WRONG_ORDER = "1001";
  private static final String CORRECT_ORDER = "1010";
  private static final String REQUEST = "please refund order " + WRONG_ORDER;
  private static final String CORRECTION = "wait, it is order " + CORRECT_ORDER;
  private static final long MODEL_LATENCY_MS = 500;

  private final DemoConversation conversation;
  private final StubServer stubServer;
  private final EventPrinter printer;

  CorrectedRefundScenario(ApiClient client, StubServer stubServer, EventPrinter printer) {
    this.conversation = new DemoConversation(client, "corrected-refund", printer);
    this.stubServer = stubServer;
    this.printer = printer;
  }

  void run() throws InterruptedException {
    printer.printHeading(
        "3. The corrected refund",
        "The order number changes while the model works. A plain agent would refund both orders.");
    conversation.postMessage(REQUEST);
    callTool(stubServer.waitForModelRequest(REQUEST), "get_order", WRONG_ORDER);
    StubModelRequest staleRequest = stubServer.waitForRequestWithToolResult();
    printer.printEvent("Lull", "looks the order up, and asks the model again");

    Thread.sleep(MODEL_LATENCY_MS);
    conversation.postMessage(CORRECTION);
    conversation.waitForTurn("DISCARDED");
    callTool(staleRequest, "refund", WRONG_ORDER);
    printer.printEvent("Lull", "has discarded that turn, so it sends no refund");

    callTool(stubServer.waitForModelRequest(CORRECTION), "refund", CORRECT_ORDER);
    JsonNode refund = waitUntil("a refund", () -> stubServer.getRefunds().stream().findFirst());
    printer.printEvent("shop", "refunds order %s", refund.at("/arguments/order").asText());

    callTool(stubServer.waitForRequestWithToolResult(), "refund", CORRECT_ORDER);
    StubModelRequest finalRequest = stubServer.waitForRequestWithToolResult();
    printer.printEvent("Lull", "gives the model the recorded result, and sends nothing");
    Thread.sleep(MODEL_LATENCY_MS);
    finalRequest.respondWithText("I have refunded order " + CORRECT_ORDER + ".");
    verifyResult(conversation.waitForTurn("REPLIED"));
  }

  private void callTool(StubModelRequest request, String tool, String order)
      throws InterruptedException {
    JsonNode arguments = Json.object().put("order", order);
    Thread.sleep(MODEL_LATENCY_MS);
    request.respondWithToolCall(tool, arguments);
    printer.printEvent("model", "requests %s %s", tool, arguments);
  }

  private void verifyResult(JsonNode view) {
    List<JsonNode> replies = stubServer.getReplies(conversation.getId());
    checkCondition(replies.size() == 1, "one reply: " + replies);
    printer.printEvent("customer", "gets %s", replies.get(0).path("text"));
    List<String> refundedOrders =
        stubServer.getRefunds().stream()
            .map(refund -> refund.at("/arguments/order").asText())
            .collect(Collectors.toList());
    checkCondition(
        refundedOrders.equals(List.of(CORRECT_ORDER)),
        "one refund, of order " + CORRECT_ORDER + ": " + refundedOrders);
    printer.printResult(
        "%d refund, of order %s. %d turn discarded, %d reply.",
        refundedOrders.size(),
        refundedOrders.get(0),
        DemoConversation.countTurns(view, "DISCARDED"),
        replies.size());
  }
}
