package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.server.console.ConsoleNode.getSecret;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.fixtures.Postgres;
import dev.lull.server.auth.Role;
import dev.lull.server.demo.Demo;
import dev.lull.view.DeadLetter;
import dev.lull.view.Run;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions, roles, forged requests and the content security policy, over plain HTTP. */
class AccessTest {
  private static final String SESSION_PATH = "/console/api/session";
  private static final HttpClient HTTP_CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static ConsoleNode node;

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    node = new ConsoleNode(directory.resolve("lull.db"));
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void setsHttpOnlySameSiteCookieWithoutSecret() {
    assertThat(getHeader(sendRequest(newSignInRequest(Role.OPERATOR)), "set-cookie"))
        .containsIgnoringCase("HttpOnly")
        .contains("SameSite=Strict")
        .doesNotContain("Secure", getSecret(Role.OPERATOR));
    HttpRequest.Builder tlsRequest =
        newSignInRequest(Role.OPERATOR).header("Origin", "https://lull.example");
    assertThat(getHeader(sendRequest(tlsRequest), "set-cookie")).contains("Secure");
  }

  @Test
  void acceptsSessionOnAnotherNode(@TempDir Path directory) {
    try (ConsoleNode otherNode = new ConsoleNode(directory.resolve("other.db"))) {
      HttpResponse<String> response =
          sendRequest(
              newSessionRequest(Role.REVIEWER, "GET", SESSION_PATH)
                  .uri(otherNode.address.resolve(SESSION_PATH)));
      assertThat(response.body()).contains("\"role\":\"reviewer\"");
      assertThat(getHeader(response, "cache-control")).isEqualTo("no-store");
    }
  }

  @Test
  void rejectsSignInWithCookieOnly() {
    assertThat(getStatus(newSessionRequest(Role.OPERATOR, "POST", SESSION_PATH))).isEqualTo(401);
    assertThat(
            getStatus(
                newSessionRequest(Role.OPERATOR, "POST", SESSION_PATH)
                    .header("Authorization", "Bearer x")))
        .isEqualTo(401);
  }

  @Test
  void expiresCookieOnSignOut() {
    assertThat(
            getHeader(
                sendRequest(newSessionRequest(Role.CLIENT, "DELETE", SESSION_PATH)), "set-cookie"))
        .startsWith("lull_session=; Max-Age=0");
  }

  @Test
  void rejectsCopyOfCookieAfterSignOutAndRestart(@TempDir Path directory) {
    String signedOutCookie = createCookie(Role.OPERATOR);
    String activeCookie = createCookie(Role.OPERATOR);
    try (ConsoleNode first = new ConsoleNode(directory.resolve("lull.db"))) {
      assertThat(getStatus(first, "DELETE", SESSION_PATH, signedOutCookie)).isEqualTo(204);
      assertThat(getStatus(first, "GET", SESSION_PATH, signedOutCookie)).isEqualTo(401);
    }
    try (ConsoleNode restarted = new ConsoleNode(directory.resolve("lull.db"))) {
      assertThat(getStatus(restarted, "GET", SESSION_PATH, signedOutCookie)).isEqualTo(401);
      assertThat(getStatus(restarted, "GET", SESSION_PATH, activeCookie)).isEqualTo(200);
    }
  }

  @Test
  void rejectsCookieOnEveryNodeAfterSignOut() {
    String cookie = createCookie(Role.OPERATOR);
    Postgres postgres = Postgres.getSharedCluster();
    try (HikariDataSource pool = postgres.createPool(postgres.createDatabase(), 20);
        ConsoleNode first = new ConsoleNode(Lull.builder().database(pool));
        ConsoleNode second = new ConsoleNode(Lull.builder().database(pool))) {
      assertThat(getStatus(second, "GET", SESSION_PATH, cookie)).isEqualTo(200);
      assertThat(getStatus(first, "DELETE", SESSION_PATH, cookie)).isEqualTo(204);
      assertThat(getStatus(second, "GET", SESSION_PATH, cookie)).isEqualTo(401);
    }
  }

  @Test
  void servesOnlyOverviewToVerifiedLoginWithoutDatabase(@TempDir Path directory) {
    String verifiedCookie = createCookie(Role.OPERATOR);
    try (ConsoleNode stopped = new ConsoleNode(directory.resolve("lull.db"))) {
      assertThat(getStatus(stopped, "GET", SESSION_PATH, verifiedCookie)).isEqualTo(200);
      stopped.lull.close();

      assertThat(getStatus(stopped, "GET", "/v1/health", verifiedCookie)).isEqualTo(200);
      assertThat(getStatus(stopped, "GET", "/v1/bots", verifiedCookie)).isEqualTo(503);
      assertThat(getStatus(stopped, "GET", "/v1/health", createCookie(Role.OPERATOR)))
          .isEqualTo(503);
    }
  }

  @Test
  void rejectsRequestWhenCookieHasAnotherIdentity() {
    String pausePath = "/v1/bots/support/conversations/identity/pause";
    String identityHeader = "Lull-Console-Identity";

    assertThat(
            getStatus(
                newSessionRequest(Role.CLIENT, "POST", pausePath)
                    .header(identityHeader, "operator:the-operator")))
        .isEqualTo(412);
    assertThat(getStatus(newSessionRequest(Role.CLIENT, "GET", pausePath.replace("/pause", ""))))
        .isEqualTo(404);
    assertThat(
            getStatus(
                newSessionRequest(Role.CLIENT, "POST", pausePath)
                    .header(identityHeader, "client:the-client")))
        .isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({"8081, lull_session_8081=", "'1; Domain=x', lull_session="})
  void namesCookieAfterValidPort(String port, String expectedPrefix) {
    assertThat(
            getHeader(
                sendRequest(newSignInRequest(Role.CLIENT).header("Lull-Console-Port", port)),
                "set-cookie"))
        .startsWith(expectedPrefix);
  }

  @ParameterizedTest
  @ValueSource(strings = {"approve", "reject"})
  void acceptsOneOfConcurrentDecisionsWithSameToken(String verb) {
    node.setModelText("{\"answer\": \"Noted.\"}");
    String path = "/console/api/runs/" + node.submitDraft(verb).id() + "/" + verb;
    HttpRequest request = newSessionRequest(Role.REVIEWER, "POST", path).build();

    List<CompletableFuture<HttpResponse<Void>>> responses =
        Stream.generate(() -> HTTP_CLIENT.sendAsync(request, BodyHandlers.discarding()))
            .limit(8)
            .collect(Collectors.toList());

    assertThat(responses)
        .extracting(response -> awaitResult(response).statusCode())
        .containsOnly(200, 409)
        .containsOnlyOnce(200);
  }

  @Test
  void capsPendingCountsAndOmitsDeadLettersForReviewer() {
    node.createPinnedDeadLetter("counted");
    node.setModelText("{\"answer\": \"Noted.\"}");
    for (int index = 0; index <= PendingCountRoutes.MAX_COUNT; index++) {
      node.submitDraft("ticket-" + index);
    }
    String path = "/console/api/pending-counts";

    assertThat(Json.parse(sendRequest(newSessionRequest(Role.REVIEWER, "GET", path)).body()))
        .isEqualTo(
            ConsoleNode.parseJson(
                "{'drafts': {'count': 25, 'has_more': true}, 'approvals': {'count': 0, 'has_more': false}}"));
    assertThat(
            Json.parse(sendRequest(newSessionRequest(Role.OPERATOR, "GET", path)).body())
                .at("/dead_letters/count")
                .asInt())
        .isEqualTo(node.listDeadLetters().size());
  }

  @Test
  void skipsPinnedAndUnknownDeadLettersInBatch() {
    String pinnedId = node.createPinnedDeadLetter("pinned").id();
    String body = Json.object().putPOJO("ids", List.of(pinnedId, "unknown")).toString();

    HttpResponse<String> response =
        sendRequest(
            newSessionRequest(Role.OPERATOR, "POST", "/v1/dead-letters/discard")
                .POST(BodyPublishers.ofString(body)));

    assertThat(Json.parse(response.body()).get("skipped")).hasSize(2);
    assertThat(awaitResult(node.lull.deadLetters().get(pinnedId)).status())
        .isEqualTo(DeadLetter.Status.OPEN);
  }

  @ParameterizedTest
  @CsvSource({
    "/console/api/run-statuses, CLIENT, 100",
    "/v1/dead-letters/redrive, REVIEWER, 1000",
    "/v1/dead-letters/discard, REVIEWER, 1000"
  })
  void validatesRoleAndSizeOfBatch(String url, Role insufficientRole, int maxIds) {
    String body = Json.object().putPOJO("ids", Collections.nCopies(maxIds + 1, "id")).toString();

    assertThat(getStatus(newSessionRequest(insufficientRole, "POST", url))).isEqualTo(403);
    assertThat(
            getStatus(
                newSessionRequest(Role.OPERATOR, "POST", url).POST(BodyPublishers.ofString(body))))
        .isEqualTo(422);
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /console/api/conversations, CLIENT",
    "GET, /console/api/conversation-of/x, CLIENT",
    "POST, /v1/runs/x/approve, REVIEWER",
    "POST, /console/api/runs/x/approve, REVIEWER",
    "POST, /console/api/runs/x/reject, REVIEWER",
    "GET, /console/api/pending-counts, REVIEWER",
    "GET, /console/api/activity, OPERATOR",
    "GET, /console/api/dead-letters-of/x, OPERATOR",
    "POST, /v1/dead-letters/x/discard, OPERATOR"
  })
  void enforcesTokenRoleOnSession(String method, String path, Role requiredRole) {
    assertThat(getStatus(newConsoleRequest(method, path))).isEqualTo(401);
    for (Role role : EnumSet.range(Role.CLIENT, Role.OPERATOR)) {
      Object[] expectedStatuses =
          role.includes(requiredRole) ? new Object[] {200, 404} : new Object[] {403};
      assertThat(getStatus(newSessionRequest(role, method, path)))
          .as("%s", role)
          .isIn(expectedStatuses);
    }
  }

  @Test
  void rejectsCrossOriginRequest() {
    node.setModelText("{\"answer\": \"Noted.\"}");
    Run run = node.submitDraft("ticket");
    String approvePath = "/v1/runs/" + run.id() + "/approve";

    assertThat(
            getStatus(
                newRequest("POST", approvePath).header("Cookie", createCookie(Role.OPERATOR))))
        .isEqualTo(401);
    assertThat(
            getStatus(
                newSessionRequest(Role.OPERATOR, "POST", approvePath)
                    .header("Sec-Fetch-Site", "same-site")))
        .isEqualTo(403);
    HttpResponse<String> preflight =
        sendRequest(
            newRequest("OPTIONS", approvePath)
                .header("Access-Control-Request-Headers", "lull-console"));
    assertThat(preflight.headers().map().keySet())
        .noneMatch(name -> name.startsWith("access-control"));
    assertThat(node.reloadRun(run).status()).isEqualTo(Run.Status.AWAITING_HUMAN_REVIEW);

    assertThat(
            getStatus(
                newSessionRequest(Role.OPERATOR, "POST", approvePath)
                    .header("Sec-Fetch-Site", "same-origin")))
        .isEqualTo(200);
  }

  @Test
  void redeemsLoginCodeOnceAndRequiresConsoleHeader() {
    URI link = node.console.createLoginLink(node.address, getSecret(Role.OPERATOR));
    assertThat(link.toString()).startsWith(node.address + "/console#").doesNotContain("secret");
    String body = "{\"code\": \"" + link.getFragment().replaceFirst(".*=", "") + "\"}";
    HttpRequest.Builder redeemRequest =
        newRequest("POST", "/console/api/invitation").POST(BodyPublishers.ofString(body));

    assertThat(getStatus(redeemRequest)).isEqualTo(403);
    redeemRequest.header("Lull-Console", "1");
    assertThat(getHeader(sendRequest(redeemRequest), "set-cookie")).matches("lull_session=\\d.*");
    assertThat(getStatus(redeemRequest)).isEqualTo(410);
  }

  @Test
  void servesConsoleFromDemoServer() throws IOException {
    try (Demo demo = Demo.start(0)) {
      URI link = demo.getServer().createLoginLink(demo.getTokenFile().readSecret());
      assertThat(link.getFragment()).startsWith("/playground?invitation=");
      assertThat(sendRequest(HttpRequest.newBuilder(link)).body()).contains("<title>Lull</title>");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/console", "/console/", "/console/static/app/main.js"})
  void servesFilesWithStrictContentSecurityPolicy(String path) {
    HttpResponse<String> response = sendRequest(newRequest("GET", path));
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(getHeader(response, "content-security-policy"))
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "*", "http");
    assertThat(getHeader(response, "x-content-type-options")).isEqualTo("nosniff");
    assertThat(getHeader(response, "referrer-policy")).isEqualTo("no-referrer");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "app/none.js",
        "%2E/Console.class",
        "..%2Fdemo/demo.yaml",
        "app/..%2Flib%2Fdom.js"
      })
  void returnsNotFoundForOtherJarEntries(String file) {
    assertThat(getStatus(newRequest("GET", "/console/static/" + file))).isEqualTo(404);
  }

  private static int getStatus(ConsoleNode target, String method, String path, String cookie) {
    return getStatus(
        newConsoleRequest(method, path).uri(target.address.resolve(path)).header("Cookie", cookie));
  }

  private static HttpRequest.Builder newRequest(String method, String path) {
    return HttpRequest.newBuilder(node.address.resolve(path))
        .method(method, BodyPublishers.noBody());
  }

  private static HttpRequest.Builder newConsoleRequest(String method, String path) {
    return newRequest(method, path).header("Lull-Console", "1");
  }

  private static HttpRequest.Builder newSignInRequest(Role role) {
    return newConsoleRequest("POST", SESSION_PATH)
        .header("Authorization", "Bearer " + getSecret(role));
  }

  private static HttpRequest.Builder newSessionRequest(Role role, String method, String path) {
    return newConsoleRequest(method, path).header("Cookie", createCookie(role));
  }

  private static String createCookie(Role role) {
    return getHeader(sendRequest(newSignInRequest(role)), "set-cookie").replaceFirst(";.*", "");
  }

  private static HttpResponse<String> sendRequest(HttpRequest.Builder request) {
    return awaitResult(HTTP_CLIENT.sendAsync(request.build(), BodyHandlers.ofString()));
  }

  private static int getStatus(HttpRequest.Builder request) {
    return sendRequest(request).statusCode();
  }

  private static String getHeader(HttpResponse<String> response, String name) {
    return response.headers().firstValue(name).orElse("");
  }
}
