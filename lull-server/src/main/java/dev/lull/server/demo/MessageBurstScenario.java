package dev.lull.server.demo;

import static dev.lull.server.demo.DemoAssertionException.checkCondition;
import static dev.lull.server.demo.DemoAssertionException.waitUntil;
import static dev.lull.server.demo.DemoConversation.countTurns;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.server.client.ApiClient;
import java.util.List;

/** The first scenario: a message arrives while a model call is in flight. */
final class MessageBurstScenario {
  private static final List<String> MESSAGES =
      List.of("hi", "where is my order?", "sorry, I mean order 8472");
  private static final long MESSAGE_INTERVAL_MS = 600;
  private static final long MODEL_LATENCY_MS = 1000;

  private final DemoConversation conversation;
  private final StubServer stubServer;
  private final EventPrinter printer;

  MessageBurstScenario(ApiClient client, StubServer stubServer, EventPrinter printer) {
    this.conversation = new DemoConversation(client, "fast-typist", printer);
    this.stubServer = stubServer;
    this.printer = printer;
  }

  void run() throws InterruptedException {
    printer.printHeading(
        "1. The fast typist", "Three quick messages. A plain bot would answer two or three times.");
    conversation.postMessage(MESSAGES.get(0));
    Thread.sleep(MESSAGE_INTERVAL_MS);
    conversation.postMessage(MESSAGES.get(1));
    waitForModelRequest(1);
    Thread.sleep(MESSAGE_INTERVAL_MS);
    conversation.postMessage(MESSAGES.get(2));
    conversation.waitForTurn("DISCARDED");
    printer.printEvent("Lull", "discards the unfinished draft, which that message made stale");

    StubModelRequest secondRequest = waitForModelRequest(2);
    Thread.sleep(MODEL_LATENCY_MS);
    secondRequest.respondWithText("Order 8472 left us today and arrives on Friday.");
    printer.printEvent("model", "answers");
    JsonNode reply =
        waitUntil(
            "a reply", () -> stubServer.getReplies(conversation.getId()).stream().findFirst());
    printer.printEvent("customer", "gets %s", reply.path("text"));
    verifyResult(reply);
  }

  private StubModelRequest waitForModelRequest(int lastMessageIndex) throws InterruptedException {
    StubModelRequest request = stubServer.waitForModelRequest(MESSAGES.get(lastMessageIndex));
    printer.printEvent(
        "Lull",
        "sees the typing stop, and asks the model about %d messages",
        request.getPendingUserLines().size());
    return request;
  }

  private void verifyResult(JsonNode reply) throws InterruptedException {
    JsonNode view = conversation.waitForTurn("REPLIED");
    int coveredCount = reply.path("covers").size();
    int replyCount = stubServer.getReplies(conversation.getId()).size();
    checkCondition(coveredCount == MESSAGES.size(), "the reply to cover every message: " + reply);
    checkCondition(
        replyCount == 1 && countTurns(view, "OPEN") == 0, "one reply and no more: " + view);
    printer.printResult(
        "%d messages, %d draft discarded, %d reply.",
        coveredCount, countTurns(view, "DISCARDED"), replyCount);
  }
}
