package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.http.TestHttpClient.toJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Bot;
import dev.lull.Limits;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.server.http.support.RequestLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestLimitsTest {
  private static final String RUNS_PATH = "/v1/steps/slow/runs";
  private static final String CONVERSATION_PATH = "/v1/bots/bot/conversations/c";
  private static final String RUN_BODY = toJson("{'subject': 's', 'input': 'x'}");

  @TempDir Path directory;
  private TestNode node;
  private TestHttpClient client;

  /** Starts a node whose limits allow one large body, one waiting request and one stream. */
  private void startNode(Duration bodyTimeout) {
    Model model = StubModels.createHanging();
    List<Step<?, ?>> steps = List.of(Step.named("slow").model(model).budget(Duration.ofHours(1)));
    RequestLimits limits = new RequestLimits(400_000, 1, 1, bodyTimeout);
    node = new TestNode(directory, List.of(Bot.named("bot").model(model)), steps, limits);
    client = node.createClient(CLIENT);
  }

  private void startNode() {
    startNode(Duration.ofHours(1));
  }

  @AfterEach
  void stopNode() {
    node.close();
  }

  @Test
  void acceptsBodyAtLimitAndRejectsLargerBody() throws IOException {
    startNode();
    String maxSizeBody = RUN_BODY + " ".repeat(Limits.BODY_BYTES - RUN_BODY.length());

    client.post(RUNS_PATH + "?wait=0", maxSizeBody).assertStatus(202);
    client.post(RUNS_PATH, maxSizeBody + " ").assertProblem(413, "4194304 bytes");
    node.createAnonymousClient().post(RUNS_PATH, maxSizeBody + " ").assertStatus(401);
    try (RawHttpConnection unsent =
            new RawHttpConnection(
                node, "POST " + RUNS_PATH, "Content-Length: 99999999999", "Expect: 100-continue");
        RawHttpConnection chunked =
            new RawHttpConnection(node, "POST " + RUNS_PATH, "Transfer-Encoding: chunked")) {
      chunked.write("500000\r\n" + maxSizeBody + " ");
      assertThat(unsent.readStatus()).isEqualTo(413);
      assertThat(chunked.readStatus()).isEqualTo(413);
    }
  }

  @Test
  void rejectsTooManyJsonValuesButAcceptsThemAsString() {
    startNode();
    String values = "[" + "{},".repeat(10_000) + "{}]";

    client
        .post(RUNS_PATH, "{'subject': 1, 'input': " + values + "}")
        .assertProblem(413, "JSON values");
    client
        .post(RUNS_PATH + "?wait=0", "{'subject': 1, 'input': '\\'" + values + "'}")
        .assertStatus(202);
  }

  @Test
  void rejectsOversizedUrlAndHeaders() throws IOException {
    startNode();
    String padding = "x".repeat(17_000);
    try (RawHttpConnection url = new RawHttpConnection(node, "GET /" + padding);
        RawHttpConnection header =
            new RawHttpConnection(node, "GET /healthz", "Cookie: " + padding)) {
      assertThat(url.readStatus()).isEqualTo(414);
      assertThat(header.readStatus()).isEqualTo(431);
    }
  }

  @Test
  void releasesWaiterAndBodyQuotaOnDisconnect() throws Exception {
    startNode();
    String largeBody = RUN_BODY + " ".repeat(100_000);
    String runPath;
    try (RawHttpConnection waiter =
        new RawHttpConnection(
            node, "POST " + RUNS_PATH + "?wait=5m", "Content-Length: " + largeBody.length())) {
      waiter.write(largeBody);
      await()
          .atMost(TestNode.TIMEOUT)
          .until(() -> !client.get("/v1/runs").getFieldValues("items", "id").isEmpty());
      runPath = "/v1/runs/" + client.get("/v1/runs").getTextAt("/items/0/id");

      TestResponse rejected = client.post(RUNS_PATH, "{'subject': 'other', 'input': 1}");
      assertThat(rejected.assertProblem(429, "waiting").getHeader("retry-after")).isEqualTo("1");
      assertThat(client.get("/v1/runs").getFieldValues("items", "subject")).containsExactly("s");
      client.post(RUNS_PATH + "?wait=0", largeBody).assertProblem(429, "memory");
      client.post(RUNS_PATH + "?wait=0", RUN_BODY).assertStatus(202);
    }
    await()
        .atMost(TestNode.TIMEOUT)
        .until(() -> client.get(runPath + "?wait=1ms").getStatus() == 200);
    client.post(RUNS_PATH + "?wait=0", largeBody).assertStatus(202);
  }

  @Test
  void releasesResponseMemoryWhenSlowReaderDisconnects() throws Exception {
    startNode();
    node.lull.conversation("bot", "c").pause().join();
    // Far more than the socket buffers hold.
    for (int i = 0; i < 100; i++) {
      node.lull.conversation("bot", "c").post(Message.of("x".repeat(100_000))).join();
    }

    try (RawHttpConnection slow = new RawHttpConnection(node, "GET " + CONVERSATION_PATH)) {
      assertThat(slow.readStatus()).isEqualTo(200);
      client.get(CONVERSATION_PATH + "?limit=1").assertProblem(429, "slow readers");
      client.get(CONVERSATION_PATH + "/events").assertProblem(429, "slow readers");
      client.get("/v1/bots/bot/conversations").assertStatus(200);
    }
    await()
        .atMost(TestNode.TIMEOUT)
        .until(() -> client.get(CONVERSATION_PATH + "?limit=1").getStatus() == 200);
  }

  @Test
  void timesOutIncompleteBody() throws IOException {
    startNode(Duration.ofMillis(50));
    try (RawHttpConnection connection =
        new RawHttpConnection(node, "POST " + RUNS_PATH, "Content-Length: 100")) {
      connection.write("{");
      assertThat(connection.readStatus()).isEqualTo(408);
    }
  }

  @Test
  void releasesStreamQuotaOnDisconnect() throws Exception {
    startNode();
    try (RawHttpConnection stream =
        new RawHttpConnection(node, "GET " + CONVERSATION_PATH + "/events")) {
      assertThat(stream.readStatus()).isEqualTo(200);
      client.get(CONVERSATION_PATH + "/events").assertProblem(429, "streams");
    }
    await().atMost(TestNode.TIMEOUT).until(this::canOpenStream);
  }

  @Test
  void endsStreamsAndReturns503OnShutdown() throws IOException {
    startNode();
    assertThat(node.createClient(OPERATOR).get("/v1/health").getFieldValues("models", "name"))
        .containsExactly("hanging");
    try (RawHttpConnection stream =
        new RawHttpConnection(node, "GET " + CONVERSATION_PATH + "/events")) {
      assertThat(stream.readStatus()).isEqualTo(200);

      node.lull.close();

      assertThat(stream.readLineAfterPrefix("data: ")).isNull();
    }
    client.get(CONVERSATION_PATH + "/events").assertStatus(503);
    node.createAnonymousClient().get("/healthz").assertStatus(200);
    node.createAnonymousClient().get("/readyz").assertStatus(503);
    TestResponse rejected =
        client.post(CONVERSATION_PATH + "/messages", "{'text': 'Hi'}").assertStatus(503);
    assertThat(rejected.getHeader("retry-after")).isEqualTo("1");
  }

  private boolean canOpenStream() {
    try (RawHttpConnection stream =
        new RawHttpConnection(node, "GET " + CONVERSATION_PATH + "/events")) {
      return stream.readStatus() == 200;
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
