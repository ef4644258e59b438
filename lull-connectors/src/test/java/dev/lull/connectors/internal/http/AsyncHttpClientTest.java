package dev.lull.connectors.internal.http;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lull.Json;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.TransportException.Kind;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AsyncHttpClientTest {
  private final StubHttpServer server = new StubHttpServer();
  private final HttpTransport transport = server.getTransport();
  private final HttpUrl url = HttpUrl.parse(server.getUrl() + "/hook/hidden?key=hidden");
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void sendsAnyMethodAndReadsAnyStatus() {
    server.respondWith(StubResponse.ofJson(418, "{'a':'é'}").withHeader("X-Why", "tea"));

    HttpRequestSpec request =
        HttpRequestSpec.of("PATCH", url)
            .setBearerToken("t")
            .setJsonBody(Json.object().put("b", "ü"));
    HttpResult response = awaitResult(transport.send(request));

    assertThat(response.getStatus()).isEqualTo(418);
    assertThat(response.getHeader("x-why")).isEqualTo("tea");
    assertThat(response.parseJson().path("a").asText()).isEqualTo("é");
    RecordedRequest recorded = server.awaitRequest(0);
    assertThat(recorded.getMethod() + " " + recorded.getUri())
        .isEqualTo("PATCH /hook/hidden?key=hidden");
    assertThat(recorded.getHeader("Authorization")).isEqualTo("Bearer t");
    assertThat(recorded.getText()).isEqualTo("{\"b\":\"ü\"}");
  }

  @Test
  void sendsUrlCredentialsAsBasicAuthentication() {
    awaitResult(
        transport.send(
            HttpRequestSpec.get(HttpUrl.parse(server.getUrl().replace("//", "//me:p%40ss@")))));

    assertThat(server.awaitRequest(0).getHeader("Authorization")).isEqualTo("Basic bWU6cEBzcw==");
  }

  @Test
  void followsNoRedirect() {
    server.respondWith(
        StubResponse.ofStatus(307).withHeader("Location", server.getUrl() + "/elsewhere"));

    assertThat(awaitResult(transport.send(HttpRequestSpec.get(url))).getStatus()).isEqualTo(307);
    assertThat(server.getRequests()).hasSize(1);
  }

  @Test
  void doesNotResendWhenReusedConnectionCloses() {
    server.respondWith(StubResponse.ofStatus(200), StubResponse.closeConnection());

    awaitResult(transport.send(HttpRequestSpec.get(url)));
    assertFails(transport.send(HttpRequestSpec.get(url)), Kind.MAY_HAVE_ARRIVED);

    assertThat(server.getRequests()).hasSize(2);
    assertThat(server.awaitRequest(1).getClientPort())
        .isEqualTo(server.awaitRequest(0).getClientPort());
  }

  @Test
  void failsOnTruncatedBody() {
    server.respondWith(
        request -> {
          StubResponse.stallBody().respond(request);
          StubResponse.closeConnection().respond(request);
        });

    assertFails(transport.send(HttpRequestSpec.post(url)), Kind.MAY_HAVE_ARRIVED);
  }

  @Test
  void closesConnectionWhenCancelled() {
    server.respondWith(StubResponse.stallBody());
    CompletableFuture<HttpResult> response = transport.send(HttpRequestSpec.post(url), cancelled);
    RecordedRequest recorded = server.awaitRequest(0);

    cancelled.complete(null);

    assertFails(response, Kind.MAY_HAVE_ARRIVED);
    awaitResult(recorded.getCloseFuture());
  }

  @Test
  void sendsNothingIfAlreadyCancelled() {
    cancelled.complete(null);

    assertFails(transport.send(HttpRequestSpec.post(url), cancelled), Kind.NEVER_SENT);
    awaitResult(transport.send(HttpRequestSpec.get(url)));
    assertThat(server.getRequests()).extracting(RecordedRequest::getMethod).containsExactly("GET");
  }

  @Test
  void keepsConnectionWhenCancelledAfterResponse() {
    awaitResult(transport.send(HttpRequestSpec.post(url), cancelled));
    cancelled.complete(null);
    awaitResult(transport.send(HttpRequestSpec.post(url)));

    assertThat(server.awaitRequest(1).getClientPort())
        .isEqualTo(server.awaitRequest(0).getClientPort());
  }

  @Test
  void timesOutWhileReadingBody() {
    server.respondWith(StubResponse.stallBody());
    HttpRequestSpec request = HttpRequestSpec.get(url).setTimeout(Duration.ofMillis(300));

    assertThat(catchFailure(transport.send(request))).hasMessageEndingWith("timed out after 300ms");
  }

  @Test
  void enforcesMaxResponseBytes() {
    server.respondWith(StubResponse.ofText(200, "x".repeat(50_000)));

    assertThat(
            awaitResult(transport.send(HttpRequestSpec.get(url).setMaxResponseBytes(50_000)))
                .getBody())
        .hasSize(50_000);
    CompletableFuture<HttpResult> tooLarge =
        transport.send(HttpRequestSpec.get(url).setMaxResponseBytes(49_999));
    assertFails(tooLarge, Kind.MAY_HAVE_ARRIVED);
    assertThat(catchFailure(tooLarge).getCode())
        .isEqualTo(TransportException.Code.RESPONSE_TOO_LARGE);
    assertThat(
            awaitResult(transport.send(HttpRequestSpec.get(url).truncateResponseAt(3))).getText())
        .isEqualTo("xxx");
  }

  @Test
  void sendsConcurrentRequestsWithoutQueueing() {
    int requestCount = 3 * ConnectionPoolShard.MAX_REQUESTS;
    CompletableFuture<Void> trigger = new CompletableFuture<>();
    server.respondWith(StubResponse.ofStatus(204).delayUntil(trigger));
    List<CompletableFuture<HttpResult>> responses =
        Stream.generate(() -> transport.send(HttpRequestSpec.post(url)))
            .limit(requestCount)
            .collect(Collectors.toList());

    server.awaitRequest(requestCount - 1);
    trigger.complete(null);

    assertThat(responses).allMatch(response -> awaitResult(response).getStatus() == 204);
  }

  @Test
  void failsPendingAndLaterRequestsAfterClose() {
    server.respondWith(StubResponse.neverRespond());
    CompletableFuture<HttpResult> response = transport.send(HttpRequestSpec.post(url));
    server.awaitRequest(0);

    transport.close();

    assertFails(response, Kind.MAY_HAVE_ARRIVED);
    assertFails(transport.send(HttpRequestSpec.post(url)), Kind.NEVER_SENT);
  }

  static void assertFails(CompletableFuture<HttpResult> response, Kind kind) {
    TransportException failure = catchFailure(response);
    assertThat(failure.getKind()).isEqualTo(kind);
    assertThat(failure).hasMessageNotContaining("hidden");
  }

  static TransportException catchFailure(CompletableFuture<HttpResult> response) {
    return catchThrowableOfType(() -> awaitResult(response), TransportException.class);
  }
}
