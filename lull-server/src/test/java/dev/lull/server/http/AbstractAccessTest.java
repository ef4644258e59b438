package dev.lull.server.http;

import static dev.lull.connectors.testing.Polling.waitUntil;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Server;
import dev.lull.server.http.support.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Starts a complete server with a bot, a step and a workflow called {@code own}, which are in the
 * partner's scope, and three called {@code hidden}. Each token's secret is its name.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AbstractAccessTest {
  static final String ALLOWED_ORIGIN = "https://shop.example";

  private static final List<String> CONFIG =
      List.of(
          "server: {port: 0, cors_origins: ['" + ALLOWED_ORIGIN + "']}",
          "stop_limit: 0s",
          "tokens:",
          "  operator: {secret: operator, role: operator}",
          "  partner: {secret: partner, role: operator, bots: own, steps: own, workflows: own}",
          "  metrics: {secret: metrics, role: metrics}",
          "models: {main: {provider: http, url: '${STUB_URL}'}}",
          "tools: {refund: {description: Refunds., url: '${STUB_URL}', approval: always}}",
          "bots:",
          "  own: &bot {models: main, tools: refund, window: 0s}",
          "  hidden: *bot",
          "steps:",
          "  own: &step {models: main, tools: refund, review: always}",
          "  hidden: *step",
          "workflows:",
          "  own: &workflow {tasks: {first: {step: own}}}",
          "  hidden: *workflow");

  Path configFile;
  Server server;
  TestHttpClient operator;
  TestHttpClient partner;

  private StubHttpServer model;

  @BeforeAll
  void startServer(@TempDir Path directory) throws IOException {
    model = new StubHttpServer().setHandler(AbstractAccessTest::answerModelRequest);
    configFile = Files.write(directory.resolve("lull.yaml"), CONFIG);
    server = Server.start(configFile, Map.of("STUB_URL", model.getUrl()));
    operator = createClient("operator");
    partner = createClient("partner");
  }

  @AfterAll
  void stopServer() {
    server.close();
    model.close();
  }

  TestHttpClient createClient(String secret) {
    return new TestHttpClient(server.getUrl().getPort())
        .withHeader("Authorization", "Bearer " + secret);
  }

  /** Posts {@code text} as the operator, and waits until its turn has ended. */
  void postAndWaitForTurn(String conversationPath, String text) {
    operator.post(conversationPath + "/messages", "{'text': '" + text + "'}").assertStatus(202);
    waitUntil(
        "the end of the turn",
        () -> operator.get(conversationPath).getTextAt("/state").equals("IDLE"));
  }

  /** Returns the endpoints of the server's route table that require a token. */
  List<Endpoint> listAuthenticatedEndpoints() {
    return server.getEndpoints().stream()
        .filter(endpoint -> endpoint.getRole() != null)
        .collect(Collectors.toList());
  }

  static String describeEndpoint(Endpoint endpoint) {
    return endpoint.getMethod() + " " + endpoint.getPath();
  }

  /** Replaces the variable {@code id} with {@code id}, and every other one with {@code name}. */
  static String expandPath(Endpoint endpoint, String name, String id) {
    return endpoint.getPath().toString().replace("{id}", id).replaceAll("\\{\\w+}", name);
  }

  /** Fails for the text "fail", requests the tool for "refund", and otherwise answers. */
  private static StubResponse answerModelRequest(RecordedRequest request) {
    JsonNode messages = request.parseJson().required("messages");
    JsonNode last = messages.get(messages.size() - 1);
    String text = last.path("role").asText().equals("user") ? last.path("content").asText() : "";
    if (text.endsWith("fail")) {
      return StubResponse.ofJson(400, "{'error': 'internal diagnosis'}");
    }
    return StubResponse.ofJson(
        200,
        text.endsWith("refund")
            ? "{'tool_calls': [{'name': 'refund', 'arguments': {}}]}"
            : "{'output': 'Noted.'}");
  }
}
