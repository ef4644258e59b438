package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.Query;
import dev.lull.ToolCalls;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Server;
import dev.lull.view.ToolCall;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  private static final Path EXAMPLES = Path.of("..", "examples");

  @TempDir Path directory;

  @Test
  void runsOwnBotExampleUntilHandoff() throws Exception {
    Process bot = startScript("own-bot/bot.js");
    try (BufferedReader output =
            new BufferedReader(new InputStreamReader(bot.getInputStream(), UTF_8));
        Server server = startExample("own-bot", Map.of("BOT_URL", output.readLine()))) {
      Conversation conversation = server.getLull().conversation("support", "me");
      StubHttpServer.awaitResult(conversation.post(Message.of("a human, please")));

      waitUntil("the handoff", () -> conversation.view(10).join().summary().paused());
      assertThat(conversation.view(10).join().messages())
          .map(Message::text)
          .contains("A colleague will take over.");
    } finally {
      bot.destroyForcibly().waitFor();
    }
  }

  @Test
  @Timeout(120)
  void runsTriageExampleWithFallbackAndReview() throws Exception {
    Process helpdesk = startScript("ticket-triage/fake-helpdesk.mjs");
    try (BufferedReader output =
            new BufferedReader(new InputStreamReader(helpdesk.getInputStream(), UTF_8));
        StubHttpServer model = new StubHttpServer().respondWith(StubResponse.ofStatus(401));
        Server server =
            startExample(
                "ticket-triage",
                Map.of("MODEL_URL", model.getUrl(), "HELPDESK_URL", output.readLine()))) {
      JsonNode ticket =
          formatJson("{'subject':'t1','input':{'title':'Checkout is down','body':'Help'}}");
      JsonNode run = postJson(model, server.getUrl() + "/v1/workflows/ticket/runs", ticket);
      assertThat(run.path("status").asText()).isEqualTo("AWAITING_HUMAN_REVIEW");
      assertThat(output.readLine()).startsWith("/pages").contains("Urgent: Checkout is down");

      String approve = server.getUrl() + "/v1/runs/" + run.path("id").asText() + "/approve";
      postJson(model, approve, formatJson("{'task':'draft','output':'Fixed.'}"));
      assertThat(output.readLine()).startsWith("/replies").contains("t1", "Fixed.");
      assertThat(
              postJson(model, server.getUrl() + "/v1/workflows/ticket/runs", ticket).get("output"))
          .isEqualTo(formatJson("{'priority':'urgent','reply':'Fixed.'}"));
    } finally {
      helpdesk.destroyForcibly().waitFor();
    }
  }

  @Test
  @Timeout(120)
  void runsShopExampleWithRefundsAndHandoff() throws Exception {
    Process shop = startScript("shop-support/fake-shop.mjs");
    try (BufferedReader output =
            new BufferedReader(new InputStreamReader(shop.getInputStream(), UTF_8));
        StubHttpServer model = new StubHttpServer();
        Server server =
            startExample(
                "shop-support",
                Map.of("MODEL_URL", model.getUrl(), "SHOP_URL", output.readLine()))) {
      model.respondWith(
          createToolCallResponse("get_order", "{'order': '1003'}"),
          createToolCallResponse("refund", "{'order': '1001', 'amount': 40}"),
          createToolCallResponse("refund", "{'order': '1001', 'amount': 1}"),
          createToolCallResponse("refund", "{'order': '1002', 'amount': 250}"),
          createToolCallResponse("handoff", "{}"),
          StubResponse.ofJson(
              200, "{'choices': [{'message': {'content': 'Done'}, 'finish_reason': 'stop'}]}"));
      Conversation conversation = server.getLull().conversation("support", "me");
      conversation.post(Message.of("Both arrived broken").from(Person.of("ann", null))).join();
      waitUntil("the handoff", () -> conversation.view(10).join().summary().paused());

      assertThat(model.awaitRequest(1).getText()).contains("Shipping is free", "has no order 1003");
      assertThat(output.readLine()).isEqualTo("Refunded 40 for order 1001");
      ToolCalls toolCalls = server.getLull().toolCalls();
      ToolCall pending =
          toolCalls.list(ToolCall.Status.AWAITING_APPROVAL, Query.all()).join().items().get(0);
      toolCalls.approve(pending.id(), pending.version(), "me").join();
      assertThat(output.readLine()).isEqualTo("Refunded 250 for order 1002");
    } finally {
      shop.destroyForcibly().waitFor();
    }
  }

  private static StubResponse createToolCallResponse(String name, String arguments) {
    ObjectNode message = Json.object();
    ObjectNode call =
        message.putArray("tool_calls").addObject().put("id", "call_1").put("type", "function");
    call.putObject("function").put("name", name).put("arguments", arguments.replace('\'', '"'));
    ObjectNode completion = Json.object();
    completion
        .putArray("choices")
        .addObject()
        .put("finish_reason", "tool_calls")
        .set("message", message);
    return FakeChatServer.createJsonResponse(completion);
  }

  /** Starts a script that listens on an ephemeral port, and prints its URL on the first line. */
  private static Process startScript(String path) throws IOException {
    assumeTrue(hasNode(), "the example needs Node.js");
    ProcessBuilder command = new ProcessBuilder("node", EXAMPLES.resolve(path).toString());
    command.environment().put("PORT", "0");
    return command.start();
  }

  /** Serves a copy, since an example keeps its database beside its configuration. */
  private Server startExample(String example, Map<String, String> variables) throws IOException {
    for (Path file : listFiles(EXAMPLES.resolve(example))) {
      if (file.toString().matches(".*\\.(yaml|json|md)")) {
        Files.copy(file, directory.resolve(file.getFileName()));
      }
    }
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("LULL_PORT", "0");
    return Server.start(directory.resolve("lull.yaml"), environment);
  }

  private JsonNode postJson(StubHttpServer client, String url, JsonNode body) throws IOException {
    String token = Files.readString(directory.resolve("lull.token")).strip();
    HttpRequestSpec request =
        HttpRequestSpec.post(HttpUrl.parse(url)).setBearerToken(token).setJsonBody(body);
    return StubHttpServer.awaitResult(client.getTransport().send(request)).parseJson();
  }

  private static boolean hasNode() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, "node")));
  }

  private static List<Path> listFiles(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().collect(toList());
    }
  }
}
