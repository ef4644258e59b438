package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Bot;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.RequestLimits;
import dev.lull.spi.Answer;
import io.vertx.core.Context;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bot's or step's requests must not exhaust the node's capacity for the others. */
class IsolationTest {
  private static final String CHAT_PATH = "/v1/chat/completions";
  private static final String STALLED_PATH = "/v1/steps/stalled/runs?wait=5m";

  private final List<RawHttpConnection> connections = new ArrayList<>();
  private TestNode node;
  private TestHttpClient client;

  @BeforeEach
  void startNode(@TempDir Path directory) {
    Model healthy = StubModels.createSucceeding("healthy", Answer.of("ok"));
    List<Step<?, ?>> steps =
        List.of(
            Step.named("stalled").model(StubModels.createHanging()).budget(Duration.ofHours(1)),
            Step.named("healthy").model(healthy),
            Step.named("repeating").model(healthy).prompt("{{#comments}}{{title}}{{/comments}}"));
    List<Bot> bots = List.of(Bot.named("first").model(healthy), Bot.named("second").model(healthy));
    node =
        new TestNode(
            directory, bots, steps, new RequestLimits(1_200_000, 6, 3, Duration.ofHours(1)));
    client = node.createClient(CLIENT);
  }

  @AfterEach
  void stopNode() throws IOException {
    for (RawHttpConnection connection : connections) {
      connection.close();
    }
    node.close();
  }

  @Test
  void servesOtherStepWhenWaitingCallersReachLimit() throws Exception {
    for (int i = 0; i < 4; i++) {
      submitWithoutReading(STALLED_PATH, createRunBody(i, 1));
    }
    String runPath = "/v1/runs/" + client.get("/v1/runs").getTextAt("/items/0/id");

    client.post(STALLED_PATH, createRunBody(4, 1)).assertProblem(429, "step stalled");
    client.get(runPath + "?wait=1m").assertProblem(429, "step stalled");
    client.post(CHAT_PATH, createChatBody("stalled", 1)).assertStatus(429);
    client.post("/v1/steps/healthy/runs", createRunBody(0, 1)).assertStatus(200);
    client.post(CHAT_PATH, createChatBody("healthy", 1)).assertStatus(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {STALLED_PATH, CHAT_PATH})
  void servesOtherBotAndStepWhenBodyMemoryReachesLimit(String path) throws Exception {
    boolean chat = path.equals(CHAT_PATH);
    int textChars = 90_000;
    for (int i = 0; i < 2; i++) {
      submitWithoutReading(
          path, chat ? createChatBody("stalled", textChars) : createRunBody(i, textChars));
    }

    client
        .post(path, chat ? createChatBody("stalled", textChars) : createRunBody(2, textChars))
        .assertStatus(429);
    client
        .post(
            "/v1/bots/first/conversations/c/messages", "{'text': '" + "x".repeat(textChars) + "'}")
        .assertStatus(202);
    client.post(CHAT_PATH, createChatBody("healthy", textChars)).assertStatus(200);
  }

  @Test
  void servesOtherBotWhenEventStreamsReachLimit() throws IOException {
    assertThat(
            List.of(
                openStream("first"),
                openStream("first"),
                openStream("first"),
                openStream("second")))
        .containsExactly(200, 200, 429, 200);
  }

  @Test
  void rejectsOversizedRenderedPromptWithoutCreatingRun() {
    String input =
        "{'title': '" + "x".repeat(30_000) + "', 'comments': [" + "{},".repeat(999) + "{}]}";

    client
        .post("/v1/steps/repeating/runs", "{'subject': 's', 'input': " + input + "}")
        .assertProblem(413, "rendered prompt");
    assertThat(client.get("/v1/runs").getFieldValues("items", "id")).isEmpty();
  }

  @Test
  void processesOnlySmallBodiesOnEventLoop() {
    List<Boolean> onEventLoop = new CopyOnWriteArrayList<>();
    Endpoint.Handler handler =
        (request, responder) ->
            responder.processBody(
                Context::isOnEventLoopThread,
                result -> {
                  onEventLoop.add(result);
                  responder.send(ApiResponse.noContent());
                });
    node.api.mountEndpoints(
        node.router, List.of(Endpoint.unauthenticated(HttpMethod.POST, "/probe", handler)));

    for (String body : List.of("[1]", "[" + "1,".repeat(100) + "1]", createRunBody(0, 20_000))) {
      client.post("/probe", body).assertStatus(204);
    }

    assertThat(onEventLoop).containsExactly(true, false, false);
  }

  /** Sends a request and waits until its run exists. The connection stays open. */
  private void submitWithoutReading(String path, String body) throws Exception {
    RawHttpConnection connection =
        new RawHttpConnection(node, "POST " + path, "Content-Length: " + body.length());
    connections.add(connection);
    connection.write(body.replace('\'', '"'));
    await()
        .atMost(TestNode.TIMEOUT)
        .until(
            () ->
                client.get("/v1/runs").getFieldValues("items", "id").size() == connections.size());
  }

  private int openStream(String bot) throws IOException {
    RawHttpConnection connection =
        new RawHttpConnection(node, "GET /v1/bots/" + bot + "/conversations/c/events");
    connections.add(connection);
    return connection.readStatus();
  }

  private static String createRunBody(int subject, int textChars) {
    return "{'subject': " + subject + ", 'input': '" + "x".repeat(textChars) + "'}";
  }

  private static String createChatBody(String step, int textChars) {
    return "{'model': '"
        + step
        + "', 'messages': [{'role': 'user', 'content': '"
        + "x".repeat(textChars)
        + "'}]}";
  }
}
