package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.http.TestHttpClient.toJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Model;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConversationApiTest {
  private static final BlockingQueue<ModelRequest> AGENT_CALLS = new LinkedBlockingQueue<>();
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);
  private final String id = UUID.randomUUID().toString();
  private final String immediatePath = "/v1/bots/immediate/conversations/" + id;
  private final String debouncedPath = "/v1/bots/debounced/conversations/" + id;

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Model hello = StubModels.createSucceeding("hello", Answer.of("Hello"));
    Model agent =
        Model.async(
            "agent",
            request -> {
              AGENT_CALLS.add(request);
              return new CompletableFuture<>();
            });
    Duration hour = Duration.ofHours(1);
    List<Bot> bots =
        List.of(
            Bot.named("immediate").model(hello).window(Duration.ZERO),
            Bot.named("debounced").model(hello).window(hour).maxWait(hour),
            Bot.named("agent").model(agent).window(Duration.ZERO));
    node = new TestNode(directory, bots, List.of());
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void pagesToEarlierEvents() {
    for (int index = 1; index <= 3; index++) {
      client
          .post(debouncedPath + "/messages", "{'id': 'm" + index + "', 'text': 'Hi'}")
          .assertStatus(202);
    }

    TestResponse latest = client.get(debouncedPath + "?limit=2");
    TestResponse earlier =
        client.get(debouncedPath + "?limit=2&before=" + latest.getTextAt("/earlier"));

    assertThat(latest.getFieldValues("messages", "id")).containsExactly("m2", "m3");
    assertThat(earlier.getFieldValues("messages", "id")).containsExactly("m1");
    assertThat(earlier.parseJson().get("earlier").isNull()).isTrue();
    client.get(debouncedPath + "?before=first").assertStatus(422);
  }

  @Test
  void marksEditedAndDeletedMessages() {
    client.post(debouncedPath + "/messages", "{'id': 'edited', 'text': 'Hi'}").assertStatus(202);
    client
        .post(debouncedPath + "/messages", "{'id': 'deleted', 'text': 'card 4242'}")
        .assertStatus(202);

    client.send("PUT", debouncedPath + "/messages/edited", "{'text': 'Hello'}").assertStatus(200);
    client.send("DELETE", debouncedPath + "/messages/deleted", "").assertStatus(200);
    client.send("DELETE", debouncedPath + "/messages/deleted", "").assertStatus(200);
    client.send("DELETE", debouncedPath + "/messages/unknown", "").assertStatus(404);

    TestResponse view = client.get(debouncedPath);
    assertThat(view.getFieldValues("events", "type"))
        .containsExactly("MESSAGE", "MESSAGE", "EDITED", "DELETED");
    assertThat(view.getTextAt("/events/0/edited_at")).isNotEmpty();
    assertThat(view.getTextAt("/events/1/deleted_at")).isNotEmpty();
    assertThat(view.getBody()).doesNotContain("card 4242");
  }

  @Test
  void reportsWaitingForStaffUntilStaffReplies() {
    client.post(debouncedPath + "/pause", "").assertStatus(200);
    client.post(debouncedPath + "/messages", "{'text': 'Anyone there?'}").assertStatus(202);
    TestResponse waiting = client.get(debouncedPath);
    assertThat(waiting.getTextAt("/events/0/paused_by")).isEqualTo("api");
    assertThat(waiting.parseJson().get("waiting_for_staff_since").isTextual()).isTrue();

    client.post(debouncedPath + "/replies", "{'id': 's1', 'text': 'Yes.'}").assertStatus(202);
    assertThat(client.get(debouncedPath).parseJson().get("waiting_for_staff_since").isNull())
        .isTrue();
  }

  @Test
  void sendsApplicationMessageWithoutPause() {
    String path = debouncedPath + "/replies";
    client.post(debouncedPath + "/messages", "{'text': 'Hi'}").assertStatus(202);

    client.post(path, "{'id': 'a', 'text': 'Shipped.', 'pause': false}").assertStatus(202);
    client.post(path, "{'id': 'a', 'text': 'Shipped.', 'pause': false}").assertStatus(200);
    client
        .post(path, "{'id': 'b', 'text': 'Shipped.', 'pause': false, 'deliver': false}")
        .assertProblem(422, "cannot both be false");

    TestResponse view = client.get(debouncedPath);
    assertThat(view.getFieldValues("messages", "role")).containsExactly("user", "assistant");
    assertThat(view.getTextAt("/paused")).isEqualTo("false");
    assertThat(view.getTextAt("/unanswered")).isEqualTo("1");
  }

  @Test
  void usesIdempotencyKeyAsDefaultMessageId() {
    TestHttpClient clientWithKey = client.withHeader("Idempotency-Key", "k");

    clientWithKey.post(debouncedPath + "/messages", "{'text': 'Hi'}").assertStatus(202);
    clientWithKey.post(debouncedPath + "/messages", "{'text': 'Hi'}").assertStatus(200);
    clientWithKey
        .post(debouncedPath + "/messages", "{'id': 'own', 'text': 'Hi'}")
        .assertStatus(202);
    assertThat(client.get(debouncedPath).getFieldValues("messages", "id"))
        .containsExactly("k", "own");
  }

  @Test
  void repliesToMessage() throws Exception {
    client.post(immediatePath + "/messages", "{'id': 'a', 'text': 'Hi'}").assertStatus(202);
    await()
        .atMost(TestNode.TIMEOUT)
        .until(
            () ->
                client
                    .get(immediatePath)
                    .getFieldValues("turns", "outcome")
                    .equals(List.of("REPLIED")));

    TestResponse view = client.get(immediatePath);
    assertThat(view.getFieldValues("messages", "role")).containsExactly("user", "assistant");
    assertThat(view.getFieldValues("events", "type")).containsExactly("MESSAGE", "REPLY");
    assertThat(view.getTextAt("/turns/0/covers/0")).isEqualTo("a");
    assertThat(client.get(immediatePath + "?limit=1").getFieldValues("messages", "text"))
        .containsExactly("Hello");
  }

  @Test
  void deduplicatesMessageById() {
    TestResponse first =
        client.post(debouncedPath + "/messages", "{'id': 7, 'text': 'Hi'}").assertStatus(202);
    TestResponse duplicate =
        client.post(debouncedPath + "/messages", "{'id': '7', 'text': 'Hi'}").assertStatus(200);
    client.post(debouncedPath + "/messages", "{'id': 7.0, 'text': 'Other'}").assertStatus(422);

    assertThat(first.getBody()).isEqualTo(toJson("{'id':'7','version':1,'duplicate':false}"));
    assertThat(duplicate.getBody()).isEqualTo(toJson("{'id':'7','version':1,'duplicate':true}"));
  }

  @Test
  void storesEveryMessageField() {
    String attachments = "'attachments': [{'type': 'image', 'url': 'https://a.example/1.png'}]";
    client
        .post(
            debouncedPath + "/messages",
            "{'id': 1656669600.000100, 'text': null, 'sent_at': 1656669600, "
                + "'sender': {'id': -10012345678901234567890, 'metadata': {'vip': true}}, "
                + attachments
                + "}")
        .assertStatus(202);

    String expected =
        "{'id': '1656669600.000100', 'role': 'user', 'text': '', "
            + "'sent_at': '2022-07-01T10:00:00Z', "
            + "'sender': {'id': '-10012345678901234567890', 'metadata': {'vip': true}}, "
            + attachments
            + "}";
    assertThat(client.get(debouncedPath).parseJson().at("/messages/0"))
        .isEqualTo(Json.parse(toJson(expected)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'txt': 'Hi'}                                | unknown field \"txt\": use id, text",
        "{'text': 5}                                  | text must be a string, not a JSON number",
        "{'text': 'Hi', 'id': true}                   | id must be a string or a number",
        "{'text': 'Hi', 'id': 1.2E+18}                | id is the rounded number",
        "{'text': 'Hi', 'id': ''}                     | id is empty",
        "{'text': 'Hi', 'sender': 'Ann'}              | sender must be an object",
        "{'text': 'Hi', 'sender': {'mail': 'a'}}      | sender.mail",
        "{'text': 'Hi', 'sent_at': '2022-07-01 10:00'} | sent_at:",
        "{'attachments': [{'type': 'image'}]}         | attachments[0].url is required",
        "{'attachments': [{'type': 'image', 'url': 'slack:F123'}]} | attachments[0].url must be",
        "{'attachments': [null]}                      | attachments[0] must be an object",
        "[{'text': 'Hi'}]                             | the body must be an object",
        "{}                                           | text",
      })
  void rejectsInvalidMessageWithoutStoringIt(String body, String cause) {
    client.post(debouncedPath + "/messages", body).assertProblem(422, cause);

    assertThat(client.get("/v1/bots/debounced/conversations?search=" + id).parseJson().get("items"))
        .isEmpty();
  }

  static Stream<String> getSpecialCharacterIds() {
    return Stream.of("a/b", "..", ".", "+49 151", "100%", "a?b#c;d", "%2F", "😀", "語".repeat(512));
  }

  @ParameterizedTest
  @MethodSource("getSpecialCharacterIds")
  void acceptsSpecialCharactersInIds(String text) {
    String encoded = URLEncoder.encode(text, UTF_8).replace("+", "%20");
    String path = "/v1/bots/debounced/conversations/" + encoded;

    client.post(path + "/messages", "{'id': '" + text + "', 'text': 'monday'}").assertStatus(202);
    client.send("PUT", path + "/messages/" + encoded, "{'text': 'friday'}").assertStatus(200);

    TestResponse view = client.get(path);
    assertThat(view.getTextAt("/conversation")).isEqualTo(text);
    assertThat(view.getFieldValues("messages", "text")).containsExactly("friday");
  }

  @Test
  void pausesResumesAndAcceptsStaffReply() {
    String paused = "/v1/bots/debounced/conversations?paused=true&search=" + id;
    client.post(debouncedPath + "/messages", "{'text': 'Hi'}");

    client.post(debouncedPath + "/pause", "").assertStatus(200);
    assertThat(client.get(paused).getFieldValues("items", "conversation")).containsExactly(id);
    client.post(debouncedPath + "/resume", "{}").assertStatus(200);
    assertThat(client.get(paused).getFieldValues("items", "conversation")).isEmpty();

    String reply = "{'id': 's1', 'text': 'Ann here', 'sender': {'name': 'Ann'}, 'deliver': false}";
    client.post(debouncedPath + "/replies", reply).assertStatus(202);
    client.post(debouncedPath + "/replies", reply).assertStatus(200);
    assertThat(client.get(debouncedPath).getTextAt("/paused")).isEqualTo("true");
    assertThat(client.get(debouncedPath).getFieldValues("messages", "role"))
        .containsExactly("user", "staff");
  }

  @Test
  void returns404ForErasedConversation() {
    client.post(debouncedPath + "/messages", "{'text': 'Hi'}");

    node.createClient(OPERATOR).send("DELETE", debouncedPath, "").assertStatus(204);

    client.get(debouncedPath).assertProblem(404, "conversation");
  }

  @Test
  void returns404ForUnknownBot() {
    client.post("/v1/bots/nobody/conversations/c/messages", "{'text': 'Hi'}").assertStatus(404);
    client.get("/v1/bots/nobody/conversations").assertProblem(404, "nobody");
    assertThat(client.get("/v1/bots").getFieldValues("items", "name"))
        .contains("immediate", "debounced");
  }

  @Test
  void pinsTurnOnlyForCurrentAttempt() throws Exception {
    client.post("/v1/bots/agent/conversations/c/messages", "{'text': 'Refund me'}");
    String pin = "/v1/turns/" + AGENT_CALLS.poll(30, TimeUnit.SECONDS).id() + "/pin";

    client.post(pin, "{}").assertProblem(422, "attempt is required");
    client.post(pin, "{'attempt': 2}").assertStatus(409);
    client.post(pin, "{'attempt': 1}").assertStatus(200);
  }

  @Test
  void streamsEventsAndResumesFromLastEventId() throws Exception {
    String firstId;
    try (RawHttpConnection stream =
        new RawHttpConnection(node, "GET " + immediatePath + "/events")) {
      assertThat(stream.readStatus()).isEqualTo(200);
      client.post(immediatePath + "/messages", "{'text': 'two\\nlines'}");

      firstId = stream.readLineAfterPrefix("id: ");
      assertThat(stream.readLineAfterPrefix("data: ")).contains(toJson("'text':'two\\nlines'"));
      assertThat(stream.readLineAfterPrefix("event: ")).isEqualTo("REPLY");
    }
    try (RawHttpConnection resumed =
            new RawHttpConnection(
                node, "GET " + immediatePath + "/events?after=0", "Last-Event-ID: " + firstId);
        RawHttpConnection fresh = new RawHttpConnection(node, "GET " + immediatePath + "/events")) {
      assertThat(resumed.readLineAfterPrefix("event: ")).isEqualTo("REPLY");
      assertThat(fresh.readLineAfterPrefix("event: ")).isEqualTo("MESSAGE");
    }
    client
        .withHeader("Last-Event-ID", "x")
        .get(immediatePath + "/events")
        .assertProblem(422, "Last-Event-ID");
  }
}
