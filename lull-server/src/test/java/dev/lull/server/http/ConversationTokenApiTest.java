package dev.lull.server.http;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.server.auth.Role;
import dev.lull.server.http.support.Endpoint;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ConversationTokenApiTest extends AbstractAccessTest {
  private static final String SENDER =
      "{'id': '7', 'name': 'Ada', 'metadata': {'tier': 'internal'}}";

  private String path;
  private String secret;
  private TestHttpClient browser;

  @BeforeEach
  void issueToken() {
    path = "/v1/bots/own/conversations/" + UUID.randomUUID();
    secret =
        partner
            .post(path + "/tokens", "{'sender': " + SENDER + "}")
            .assertStatus(201)
            .getTextAt("/token");
    browser = createClient(secret);
  }

  @Test
  void postsOnlyAsSenderOfToken() {
    browser.post(path + "/messages", "{'id': 'm', 'text': 'hi'}").assertStatus(202);
    browser.withHttp2().post(path + "/messages", "{'id': 'm', 'text': 'hi'}").assertStatus(200);
    browser
        .post(path + "/messages", "{'text': 'hi', 'sender': {'id': '8'}}")
        .assertProblem(422, "sender");

    assertThat(operator.get(path).parseJson().at("/messages/0/sender"))
        .isEqualTo(Json.parse(TestHttpClient.toJson(SENDER)));
  }

  @Test
  void acceptsOnlyInlineAttachments() {
    String body = "{'attachments': [{'type': 'file', 'url': '%s'}]}";

    browser
        .post(
            path + "/messages",
            String.format(body, "data:text/plain;base64," + "A".repeat(300_000)))
        .assertStatus(202);
    browser
        .post(path + "/messages", String.format(body, server.getUrl()))
        .assertProblem(422, "data: URLs");
  }

  @Test
  void rejectsEveryOtherEndpointAndConversation() {
    List<String> browserEndpoints = new ArrayList<>();
    for (Endpoint endpoint : listAuthenticatedEndpoints()) {
      String method = endpoint.getMethod().name();
      String conversation = path.substring(path.lastIndexOf('/') + 1);
      String template = endpoint.getPath().toString();
      if (endpoint.getBrowserHandler() == null) {
        browser
            .send(
                method,
                template.replace("{conversation}", conversation).replaceAll("\\{\\w+}", "own"),
                "")
            .assertStatus(403);
      } else {
        browserEndpoints.add(
            describeEndpoint(endpoint).replace("/v1/bots/{bot}/conversations/{conversation}", ""));
        browser.send(method, expandPath(endpoint, "own", "x"), "").assertProblem(404, "scope");
        browser
            .send(
                method,
                template.replace("{bot}", "hidden").replace("{conversation}", conversation),
                "")
            .assertProblem(404, "scope");
      }
    }
    assertThat(browserEndpoints).containsExactlyInAnyOrder("POST /messages", "GET /events", "GET ");
  }

  @Test
  void showsOnlyMessagesAndRepliesInViewAndStream() {
    browser.post(path + "/messages", "{'text': 'hi'}").assertStatus(202);
    postAndWaitForTurn(path, "refund");
    postAndWaitForTurn(path, "fail");
    String staff = "{'id': 'internal-agent', 'name': 'Ann', 'metadata': 'internal'}";
    operator
        .post(path + "/replies", "{'id': 's', 'text': 'Ann here', 'sender': " + staff + "}")
        .assertStatus(202);

    TestResponse view = browser.get(path).assertStatus(200);

    String[] internals = {
      "internal", "\"turn", "attempts", "tool_", "TOOL_CALL", "TURN_ENDED", "PAUSED"
    };
    assertThat(operator.get(path).getBody()).contains(internals);
    assertThat(view.getBody()).doesNotContain(internals).contains("Noted.", "Ada", "Ann");
    List<JsonNode> expectedEvents = new ArrayList<>();
    view.parseJson().get("events").forEach(expectedEvents::add);
    try (Stream<String> lines = openStream(secret)) {
      assertThat(
              lines
                  .filter(line -> line.startsWith("data: "))
                  .limit(expectedEvents.size())
                  .map(line -> Json.parse(line.substring("data: ".length()))))
          .containsExactlyElementsOf(expectedEvents);
    }
  }

  @Test
  void endsStreamWhenTokenExpires() {
    String shortLived =
        partner.post(path + "/tokens", "{'expires_in': '500ms'}").getTextAt("/token");

    try (Stream<String> lines = openStream(shortLived)) {
      assertThat(lines).noneMatch(line -> line.startsWith("data: "));
    }
    waitUntil("a 401", () -> createClient(shortLived).get(path).getStatus() == 401);
  }

  @Test
  void revokesTokenOnlyWhenReloadChangesIssuer() throws IOException {
    String original = Files.readString(configFile);
    server.reloadConfig().join();

    try (Stream<String> lines = openStream(secret)) {
      Files.writeString(configFile, original.replace("bots: own,", "bots: [own, hidden],"));
      server.reloadConfig().join();

      assertThat(lines).containsExactly(": waiting", "");
      browser.get(path).assertStatus(401);
    } finally {
      Files.writeString(configFile, original);
      server.reloadConfig().join();
    }
  }

  @Test
  void rejectsInvalidTokenRequest() {
    partner.post(path + "/tokens", "{'expires_in': '31d'}").assertProblem(422, "at most 30d");
    partner.post(path + "/tokens", "{'expires_in': '0s'}").assertProblem(422, "above 0");
    partner
        .post(path + "/tokens", "{'sender': {'metadata': '" + "x".repeat(6000) + "'}}")
        .assertProblem(413, "sender");
    operator.post("/v1/bots/absent/conversations/1/tokens", "").assertProblem(404, "absent");
  }

  @Test
  void grantsCorsOnlyToBrowserEndpointsAndListedOrigins() {
    for (Endpoint endpoint : server.getEndpoints()) {
      TestHttpClient preflight =
          new TestHttpClient(server.getUrl().getPort())
              .withHeader("Access-Control-Request-Method", endpoint.getMethod().name());
      String url = expandPath(endpoint, "own", "x");
      TestResponse listed = preflight.withHeader("Origin", ALLOWED_ORIGIN).send("OPTIONS", url, "");
      TestResponse unlisted =
          preflight.withHeader("Origin", ALLOWED_ORIGIN + ".other").send("OPTIONS", url, "");

      assertThat(listed.getHeader("access-control-allow-origin"))
          .as(url)
          .isEqualTo(endpoint.getBrowserHandler() == null ? "" : ALLOWED_ORIGIN);
      assertThat(listed.getHeader("access-control-allow-credentials")).isEmpty();
      assertThat(unlisted.getHeader("access-control-allow-origin")).isEmpty();
    }
  }

  @Test
  void hidesCauseOfServerError(@TempDir Path directory) {
    try (TestNode node =
        new TestNode(
            directory, List.of(Bot.named("own").model(StubModels.createHanging())), List.of())) {
      TestHttpClient client = node.createClient(Role.CLIENT);
      String token = client.post(path + "/tokens", "").getTextAt("/token");
      node.lull.close();

      client.post(path + "/messages", "{'text': 'hi'}").assertProblem(503, "Lull is stopping");
      client
          .withHeader("Authorization", "Bearer " + token)
          .post(path + "/messages", "{'text': 'hi'}")
          .assertProblem(503, "the conversation is unavailable");
    }
  }

  @Test
  void letsPageReadErrorResponse() {
    TestResponse response =
        createClient(secret + "AAAA").withHeader("Origin", ALLOWED_ORIGIN).get(path);

    assertThat(
            response
                .assertProblem(401, "invalid or has expired")
                .getHeader("access-control-allow-origin"))
        .isEqualTo(ALLOWED_ORIGIN);
  }

  private Stream<String> openStream(String token) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.getUrl() + path + "/events"))
            .header("Authorization", "Bearer " + token)
            .build();
    return HttpClient.newHttpClient().sendAsync(request, BodyHandlers.ofLines()).join().body();
  }
}
