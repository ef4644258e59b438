package dev.lull.server.demo;

import static dev.lull.server.demo.DemoAssertionException.waitUntil;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;

/** The customer's side of one conversation with the demo's bot. */
final class DemoConversation {
  private static final String PATH_FORMAT = "/v1/bots/%s/conversations/%s";

  private final ApiClient client;
  private final String id;
  private final EventPrinter printer;
  private int messageCount;

  DemoConversation(ApiClient client, String id, EventPrinter printer) {
    this.client = client;
    this.id = id;
    this.printer = printer;
  }

  String getId() {
    return id;
  }

  void postMessage(String text) {
    messageCount++;
    JsonNode message = Json.object().put("id", "m" + messageCount).put("text", text);
    client.post(ApiPath.of(PATH_FORMAT + "/messages", Demo.BOT_NAME, id), message);
    printer.printEvent("customer", "writes \"%s\"", text);
  }

  /** Returns the conversation's view once it has a turn with {@code outcome}. */
  JsonNode waitForTurn(String outcome) throws InterruptedException {
    return waitUntil(
        "a turn that ends as " + outcome,
        () -> client.get(ApiPath.of(PATH_FORMAT, Demo.BOT_NAME, id)),
        view -> countTurns(view, outcome) > 0);
  }

  static int countTurns(JsonNode view, String outcome) {
    int count = 0;
    for (JsonNode turn : view.path("turns")) {
      count += turn.path("outcome").asText().equals(outcome) ? 1 : 0;
    }
    return count;
  }
}
