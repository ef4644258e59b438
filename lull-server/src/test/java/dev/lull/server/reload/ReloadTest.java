package dev.lull.server.reload;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Server;
import dev.lull.server.cli.LullCommand;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ReloadTest {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String OPERATOR = "operator-secret";

  private final StubHttpServer model =
      new StubHttpServer().respondWith(StubResponse.ofJson(200, "{'output': 'new'}"));
  private Server server;
  @TempDir Path directory;

  @BeforeEach
  void startServer() throws IOException {
    Files.writeString(directory.resolve("prompt.txt"), "first prompt");
    Path file =
        Files.writeString(
            directory.resolve("lull.yaml"),
            String.join(
                "\n",
                "server: {port: 0}",
                "stop_limit: 0s",
                "tokens:",
                "  ops: {secret: " + OPERATOR + ", role: operator}",
                "  app: {secret: app-secret, role: reviewer}",
                "models: {m: {provider: http, url: '" + model.getUrl() + "/old'}}",
                "steps: {s: {models: m, prompt: '${file:prompt.txt}'}}",
                "bots: {b: {models: m}}\n"));
    server = Server.start(file, Map.of());
  }

  @AfterEach
  void stopServer() {
    server.close();
    model.close();
  }

  @Test
  void replacesModelAndPromptWithoutInterruptingCall() throws IOException {
    CompletableFuture<Void> release = new CompletableFuture<>();
    model.respondWith(
        StubResponse.ofJson(200, "{'output': 'old'}").delayUntil(release),
        StubResponse.ofJson(200, "{'output': 'new'}"));
    CompletableFuture<HttpResponse<String>> openRun = submitRun("before", "app-secret");
    model.awaitRequest(0);

    replaceText("/old'}", "/new'}, added: {provider: http, url: '" + model.getUrl() + "'}");
    replaceText("{s: {models: m,", "{s: {models: [m, added],");
    Files.writeString(directory.resolve("prompt.txt"), "second prompt");

    assertThat(reloadConfig(200).path("changed"))
        .map(JsonNode::asText)
        .containsExactly("models.added", "models.m", "steps.s");
    assertThat(parseBody(submitRun("after", OPERATOR), 200).path("output").asText())
        .isEqualTo("new");
    assertThat(model.awaitRequest(1).getPath()).isEqualTo("/new");
    assertThat(model.awaitRequest(1).getText()).contains("second prompt");
    assertThat(awaitResult(send(buildRequest("/metrics", OPERATOR))).body())
        .contains("lull_breaker_open{target=\"added\"");
    release.complete(null);
    assertThat(parseBody(openRun, 200).path("output").asText()).isEqualTo("old");
    assertThat(model.getRequests()).hasSize(2);
  }

  @Test
  void keepsConfigurationIfFileIsInvalidOrRequiresRestart() throws IOException {
    String hash = getConfigHash();
    replaceText("app-secret", "hunter2");
    replaceText("{b: {models: m}}", "{b: {models: missing}}");
    assertThat(reloadConfig(422).path("detail").asText())
        .contains("lull.yaml:8: bots.b.models: unknown model")
        .doesNotContain("hunter2");

    replaceText("missing", "m");
    replaceText("stop_limit: 0s", "stop_limit: 0s\nlease: 1m\nretention: 9d");
    assertThat(reloadConfig(422).path("detail").asText())
        .endsWith("lull.yaml:3: lease, retention: a change requires a restart");

    parseBody(submitRun("a", "app-secret"), 200);
    parseBody(submitRun("a", "hunter2"), 401);
    assertThat(getConfigHash()).isEqualTo(hash);
  }

  @Test
  void endsStreamWaitAndSessionOfChangedToken() throws IOException {
    model.respondWith(StubResponse.neverRespond());
    Stream<String> events =
        awaitResult(
                HTTP.sendAsync(
                    buildRequest("/v1/bots/b/conversations/c/events", "app-secret").build(),
                    BodyHandlers.ofLines()))
            .body();
    CompletableFuture<HttpResponse<String>> openRun = submitRun("a", "app-secret");
    model.awaitRequest(0);
    HttpRequest.Builder sessionRequest = signIn("app-secret");
    reloadConfig(200);
    parseBody(send(sessionRequest), 200);
    assertThat(openRun).isNotDone();

    replaceText("app-secret", "rotated");
    reloadConfig(200);

    assertThat(events).contains(": waiting");
    parseBody(openRun, 401);
    parseBody(send(sessionRequest), 401);
    parseBody(send(buildRequest("/v1/runs", "app-secret")), 401);
    parseBody(send(buildRequest("/v1/runs", "rotated")), 200);
  }

  @Test
  void changesHashWithSecretButNotWithComment() throws IOException {
    String hash = getConfigHash();
    replaceText("tokens:", "x-unused: ${UNSET}\ntokens: # comment");
    assertThat(reloadConfig(200).path("changed")).isEmpty();
    assertThat(getConfigHash()).isEqualTo(hash);

    replaceText("app-secret", "rotated");
    reloadConfig(200);
    assertThat(getConfigHash()).isNotEqualTo(hash).matches("[0-9a-f]{12}");
  }

  @Test
  void refusesNoRequestDuringConcurrentReloads() throws IOException {
    replaceText("/old", "/new");
    List<CompletableFuture<HttpResponse<String>>> runs = new ArrayList<>();
    List<CompletableFuture<ReloadResult>> reloads = new ArrayList<>();
    for (int index = 0; index < 10; index++) {
      reloads.add(server.reloadConfig());
      runs.add(submitRun("subject-" + index, "app-secret"));
    }

    runs.forEach(run -> parseBody(run, 200));
    assertThat(reloads)
        .flatMap(reload -> reload.join().getChangedKeys())
        .containsExactly("models.m");
  }

  @Test
  void closesReplacedMcpSessionAfterItsCallEnds() throws IOException {
    CompletableFuture<Void> release = new CompletableFuture<>();
    try (StubHttpServer mcp = new StubHttpServer()) {
      mcp.setHandler(request -> respondAsMcpServer(request, release));
      model.respondWith(
          StubResponse.ofJson(200, "{'tool_calls': [{'id': '1', 'name': 't', 'arguments': {}}]}"),
          StubResponse.ofJson(200, "{'output': 'new'}"));
      String tools = "tools: {t: {mcp: x}}\nmcp_servers: {x: {url: '" + mcp.getUrl() + "/first'}}";
      replaceText("steps: {s: {", tools + "\nsteps: {s: {tools: t, ");
      reloadConfig(200);
      CompletableFuture<HttpResponse<String>> openRun = submitRun("a", OPERATOR);
      waitUntil(
          "the tool call",
          () ->
              mcp.getRequests().stream()
                  .anyMatch(request -> request.getText().contains("tools/call")));

      replaceText("/first", "/second");
      reloadConfig(200);
      Callable<Boolean> isSessionOpen =
          () ->
              mcp.getRequests("/first").stream()
                  .noneMatch(request -> request.getMethod().equals("DELETE"));
      await().during(Duration.ofMillis(1200)).until(isSessionOpen);
      release.complete(null);

      parseBody(openRun, 200);
      assertThat(model.awaitRequest(1).getText()).contains("tool result");
      waitUntil("the end of the session", () -> !isSessionOpen.call());
    }
  }

  @Test
  void printsChangesOrErrorOfReloadCommand() throws IOException {
    replaceText(OPERATOR, "rotated");
    assertThat(runReloadCommand(OPERATOR, 0))
        .startsWith("Reloaded ")
        .contains("Changed: tokens.ops");

    replaceText("port: 0", "port: 1");
    assertThat(runReloadCommand("rotated", 3)).contains("server.port: a change requires a restart");
  }

  private static StubResponse respondAsMcpServer(
      RecordedRequest request, CompletableFuture<Void> callRelease) {
    JsonNode message = request.getBody().length == 0 ? Json.object() : request.parseJson();
    String format = "{'jsonrpc': '2.0', 'id': " + message.get("id") + ", 'result': {%s}}";
    Function<String, StubResponse> toResult =
        fields -> StubResponse.ofJson(200, String.format(format, fields));
    switch (message.path("method").asText()) {
      case "initialize":
        return toResult.apply("'protocolVersion': '2025-06-18'").withHeader("Mcp-Session-Id", "s");
      case "tools/list":
        return toResult.apply("'tools': [{'name': 't', 'inputSchema': {'type': 'object'}}]");
      case "tools/call":
        return toResult
            .apply("'content': [{'type': 'text', 'text': 'tool result'}]")
            .delayUntil(callRelease);
      default:
        return StubResponse.ofStatus(message.has("id") ? 400 : 202);
    }
  }

  private String runReloadCommand(String secret, int expectedExitCode) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    Map<String, String> environment =
        Map.of("LULL_URL", server.getUrl().toString(), "LULL_TOKEN", secret);
    assertThat(
            LullCommand.run(environment, InputStream.nullInputStream(), writer, writer, "reload"))
        .isEqualTo(expectedExitCode);
    return output.toString();
  }

  private void replaceText(String oldText, String newText) throws IOException {
    Path file = directory.resolve("lull.yaml");
    Files.writeString(file, Files.readString(file).replace(oldText, newText));
  }

  private JsonNode reloadConfig(int expectedStatus) {
    return parseBody(
        send(buildRequest("/v1/config/reload", OPERATOR).POST(BodyPublishers.noBody())),
        expectedStatus);
  }

  private String getConfigHash() {
    JsonNode nodes = parseBody(send(buildRequest("/v1/health", OPERATOR)), 200).path("nodes");
    assertThat(nodes).hasSize(1);
    return nodes.get(0).path("config_hash").asText();
  }

  /** Returns a request that only the new session's cookie authenticates. */
  private HttpRequest.Builder signIn(String secret) {
    String path = "/console/api/session";
    HttpResponse<String> response =
        awaitResult(send(buildRequest(path, secret).POST(BodyPublishers.noBody())));
    return HttpRequest.newBuilder(server.getUrl().resolve(path))
        .header("Lull-Console", "1")
        .header("Cookie", response.headers().firstValue("set-cookie").orElseThrow().split(";")[0]);
  }

  private CompletableFuture<HttpResponse<String>> submitRun(String subject, String secret) {
    String body = Json.object().put("subject", subject).put("input", "hi").toString();
    return send(buildRequest("/v1/steps/s/runs", secret).POST(BodyPublishers.ofString(body)));
  }

  private HttpRequest.Builder buildRequest(String path, String secret) {
    return HttpRequest.newBuilder(server.getUrl().resolve(path))
        .header("Authorization", "Bearer " + secret);
  }

  private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString());
  }

  private static JsonNode parseBody(
      CompletableFuture<HttpResponse<String>> pendingResponse, int expectedStatus) {
    HttpResponse<String> response = awaitResult(pendingResponse);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(expectedStatus);
    return Json.parse(response.body());
  }
}
