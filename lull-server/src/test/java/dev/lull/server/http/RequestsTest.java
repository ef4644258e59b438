package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.http.TestHttpClient.toJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Step;
import dev.lull.connectors.channel.Channels;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.Role;
import dev.lull.server.channel.ChannelRoutes;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Authenticator;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.metrics.PrometheusMetrics;
import dev.lull.server.reload.ReloadRoutes;
import dev.lull.spi.Answer;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what all endpoints share: authentication, routing and body parsing. */
class RequestsTest {
  private static final String RUNS_PATH = "/v1/steps/step/runs";
  private static final String CHAT_PATH = "/v1/chat/completions";
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);
  private final String body = toJson("{'subject': '" + UUID.randomUUID() + "', 'input': 'Grüße'}");

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Step<?, ?> step = Step.named("step").model(StubModels.createSucceeding("ok", Answer.of("ok")));
    node = new TestNode(directory, List.of(), List.of(step));
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void documentsEveryEndpointWithRoleAndParameters() {
    List<String> documented = new ArrayList<>();
    JsonNode paths = node.createAnonymousClient().get("/openapi.json").parseJson().get("paths");
    for (String path : (Iterable<String>) paths::fieldNames) {
      for (String method : (Iterable<String>) paths.get(path)::fieldNames) {
        documented.add(describeOperation(method, path, paths.get(path).get(method)));
      }
    }

    List<Endpoint> served = new ArrayList<>(node.api.getEndpoints());
    served.addAll(new ChannelRoutes(node.lull, new Channels()).getEndpoints());
    served.addAll(new ReloadRoutes(CompletableFuture::new).getEndpoints());
    served.addAll(new PrometheusMetrics().getEndpoints());
    assertThat(served.stream().map(RequestsTest::describeOperation))
        .containsExactlyInAnyOrderElementsOf(documented);
  }

  @Test
  void enforcesMinimumRoleOfEveryEndpoint() {
    for (Endpoint endpoint : node.api.getEndpoints()) {
      String method = endpoint.getMethod().name();
      String path = endpoint.getPath().toString().replaceAll("[{}]", "");
      if (endpoint.getRole() == null) {
        node.createAnonymousClient().send(method, path, "").assertStatus(200);
        continue;
      }
      node.createAnonymousClient().send(method, path, "").assertStatus(401);
      for (Role role : Role.values()) {
        boolean forbidden = node.createClient(role).send(method, path, "").getStatus() == 403;
        assertThat(forbidden)
            .as(role + " " + path)
            .isEqualTo(role.compareTo(endpoint.getRole()) < 0);
      }
    }
  }

  @Test
  void reportsInvalidTokenAndInsufficientRole() {
    TestResponse unauthorized = client.withHeader("Authorization", "Bearer wrong").get("/v1/runs");

    assertThat(unauthorized.assertProblem(401, "token").getHeader("www-authenticate"))
        .isEqualTo("Bearer");
    client.get("/v1/dead-letters").assertProblem(403, "requires the role operator");
    client
        .withHeader("Authorization", "bearer  " + TestNode.getSecret(CLIENT))
        .get("/v1/runs")
        .assertStatus(200);
  }

  @Test
  void returnsProblemForUnknownPathOrMethod() {
    client.get("/v1/nothing").assertProblem(404, "GET /v1/nothing");
    client.get("/").assertProblem(404, "/openapi.json");
    assertThat(client.get(RUNS_PATH).assertProblem(405, "POST").getHeader("allow"))
        .isEqualTo("POST");
    client.get("/v1/runs/").assertStatus(200);
    node.createAnonymousClient().send("HEAD", "/readyz", "").assertStatus(200);
  }

  @Test
  void appliesAuthenticationAndErrorFormatToAddedRoutes() {
    ApiToken visitor = ApiToken.of("visitor", "unused", CLIENT);
    node.router
        .route("/added/authenticated")
        .order(-1)
        .handler(
            context -> {
              Authenticator.setAuthenticatedToken(context, visitor);
              context.next();
            });
    Endpoint.Handler echoTokenName =
        (request, responder) -> responder.send(ApiResponse.ok(request.getToken().getName()));
    node.api.mountEndpoints(
        node.router, List.of(Endpoint.of(HttpMethod.GET, "/added/{x}", CLIENT, echoTokenName)));
    node.router.get("/failing").handler(context -> context.fail(new IllegalStateException("key")));

    assertThat(node.createAnonymousClient().get("/added/authenticated").getTextAt(""))
        .isEqualTo("visitor");
    node.createAnonymousClient().get("/added/other").assertStatus(401);
    assertThat(client.get("/failing").assertProblem(500, "log").getBody()).doesNotContain("key");
  }

  @ParameterizedTest
  @CsvSource({
    "application/x-www-form-urlencoded,          UTF-8,        false",
    "multipart/form-data,                        UTF-8,        false",
    "application/json,                           UTF-8,        true",
    "'application/json; Charset=\"ISO-8859-1\"', ISO-8859-1,   false",
    "text/plain;charset=windows-1252; x=y,       windows-1252, false",
    "application/json; charset=utf-16,           UTF-16LE,     true",
    "application/json; charset=utf-16le,         UTF-16LE,     true",
  })
  void decodesBodyWithDeclaredCharset(String type, Charset charset, boolean hasByteOrderMark) {
    byte[] bytes = ((hasByteOrderMark ? "\uFEFF" : "") + body + "\r\n").getBytes(charset);

    TestResponse run =
        client.withHeader("Content-Type", type).send("POST", RUNS_PATH, bytes).assertStatus(200);

    assertThat(run.getTextAt("/input")).isEqualTo("Grüße");
  }

  @Test
  void acceptsNumbersAndBooleansAsStrings() {
    TestResponse run = client.post(RUNS_PATH, "{'subject': 'typed', 'input': 1, 'version': '2'}");
    String chat = "{'model': 'step', 'messages': [{'role': 'user'}], 'stream': '%s'}";

    assertThat(run.assertStatus(200).getTextAt("/version")).isEqualTo("2");
    assertThat(client.post(CHAT_PATH, String.format(chat, true)).getBody()).startsWith("data: ");
    assertThat(client.post(CHAT_PATH, String.format(chat, false)).getTextAt("/object"))
        .isEqualTo("chat.completion");
  }

  @Test
  void rejectsMalformedBody() {
    client
        .send("POST", RUNS_PATH, body.getBytes(Charset.forName("ISO-8859-1")))
        .assertProblem(400, "not valid UTF-8");
    client
        .withHeader("Content-Type", "text/plain; charset=x")
        .post(RUNS_PATH, body)
        .assertProblem(415, "x");
    client.withHeader("Content-Encoding", "gzip").post(RUNS_PATH, body).assertProblem(415, "gzip");
    client.post(RUNS_PATH, "{subject: 1}").assertProblem(400, "line 1");
    client.post(RUNS_PATH, body + body).assertStatus(400);
    client.post(RUNS_PATH, "[".repeat(10_000)).assertProblem(400, "nested");
  }

  @Test
  void sendsContinueWhenExpected() throws IOException {
    String length = "Content-Length: " + body.getBytes(UTF_8).length;
    try (RawHttpConnection connection =
        new RawHttpConnection(node, "POST " + RUNS_PATH, length, "Expect: 100-continue")) {
      assertThat(connection.readStatus()).isEqualTo(100);
      connection.write(body);
      assertThat(connection.readStatus()).isEqualTo(200);
    }
  }

  @Test
  void upgradesJdkClientToHttp2() {
    String large = body.replace("Grüße", "x".repeat(1 << 20));

    client.withHttp2().post(RUNS_PATH, large).assertStatus(200);
    client.withHttp2().post(RUNS_PATH, large).assertStatus(200);
    client.withHttp2().post(RUNS_PATH, "{").assertStatus(400);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/runs/a b", "/v1/runs/100%", "/v1/runs?search=%E9"})
  void returnsProblemForMalformedUrl(String url) throws IOException {
    try (RawHttpConnection connection = new RawHttpConnection(node, "GET " + url)) {
      assertThat(connection.readStatus()).isEqualTo(400);
      assertThat(connection.readLineAfterPrefix("content-type: "))
          .isEqualTo("application/problem+json");
    }
  }

  private static String describeOperation(Endpoint endpoint) {
    List<String> parameters =
        endpoint.getQueryParameters() == null ? List.of() : endpoint.getQueryParameters();
    return endpoint.getMethod()
        + " "
        + endpoint.getPath()
        + " "
        + parameters
        + " "
        + endpoint.getRole();
  }

  private static String describeOperation(String method, String path, JsonNode operation) {
    List<String> parameters = new ArrayList<>();
    for (JsonNode reference : operation.path("parameters")) {
      JsonNode parameter = OpenApiValidator.resolveReference(reference);
      // An unauthenticated endpoint accepts any parameter, so it declares none.
      if (operation.has("x-role") && parameter.get("in").asText().equals("query")) {
        parameters.add(parameter.get("name").asText());
      }
    }
    String role = operation.path("x-role").textValue();
    return method.toUpperCase(Locale.ROOT) + " " + path + " " + parameters + " " + role;
  }
}
