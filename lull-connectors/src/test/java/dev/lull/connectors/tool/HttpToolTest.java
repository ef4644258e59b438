package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.connectors.tool.ToolFixtures.assertFailure;
import static dev.lull.connectors.tool.ToolFixtures.buildRequest;
import static dev.lull.connectors.tool.ToolFixtures.callTool;
import static dev.lull.view.Outcome.NOT_DELIVERED;
import static dev.lull.view.Outcome.REJECTED;
import static dev.lull.view.Outcome.UNSURE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Tool.Effect;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.ToolHandler;
import dev.lull.view.Outcome;
import io.vertx.core.net.NetServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpToolTest extends AbstractHttpReceiverTest {
  private static final String INCOMPLETE = "… [the response body is incomplete]";

  private HttpTool.Builder createBuilder(String target) {
    return HttpTool.builder(server.getUrl() + target).header("Authorization", "Bearer " + TOKEN);
  }

  private CompletionStage<JsonNode> callWithResponse(Effect effect, StubResponse response) {
    server.respondWith(response);
    return createBuilder("/refunds")
        .build(server.getTransport())
        .call(buildRequest("").effect(effect).build());
  }

  private static StubResponse closeAfterBodyPrefix(int status, String prefix) {
    return request ->
        request
            .response()
            .setStatusCode(status)
            .putHeader("Content-Length", "1000")
            .write(prefix)
            .onComplete(written -> request.connection().close());
  }

  @Test
  void postsSameSignedEnvelopeOnEachAttempt() {
    server.respondWith(StubResponse.ofJson(200, "{'receipt': 1.50}"));
    ToolHandler tool = createBuilder("/refunds").secret("signing-key").build(server.getTransport());

    awaitResult(callTool(tool, "'order': '7'"));
    assertThat(awaitResult(callTool(tool, "'order': '7'"))).hasToString("{\"receipt\":1.50}");

    assertThat(server.getRequests())
        .hasSize(2)
        .allSatisfy(
            request -> {
              assertThat(request.getMethod()).isEqualTo("POST");
              assertThat(request.getHeader("Idempotency-Key"))
                  .isEqualTo("key_1")
                  .isEqualTo(request.getHeader("webhook-id"));
              assertThat(request.getHeader("Authorization")).isEqualTo("Bearer " + TOKEN);
              assertThat(request.getText())
                  .isEqualTo(
                      parseObject(
                              "'id': 'call_1', 'tool': 'refund', 'arguments': {'order': '7'}, 'bot': 'support', 'conversation': 'chat-1', 'sender': {'id': 'u&1'}")
                          .toString());
              Signatures.assertSigned(request, "signing-key".getBytes(UTF_8));
            });
  }

  @Test
  void sendsOnlyArgumentsIfConfigured() {
    ToolHandler tool =
        createBuilder("/")
            .method("patch")
            .body(HttpTool.Body.ARGUMENTS)
            .header("Content-Type", "application/merge-patch+json")
            .build(server.getTransport());

    awaitResult(callTool(tool, "'a': 1"));

    assertThat(server.awaitRequest(0))
        .extracting(
            RecordedRequest::getMethod,
            RecordedRequest::getText,
            request -> request.getHeader("Content-Type"))
        .containsExactly("PATCH", "{\"a\":1}", "application/merge-patch+json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET", "HEAD"})
  void signsEmptyBodyOfMethodWithoutBody(String method) {
    ToolHandler tool =
        createBuilder("/orders/{{arguments.order}}?customer={{sender.id}}")
            .method(method)
            .secret("signing-key")
            .build(server.getTransport());

    awaitResult(callTool(tool, "'order': 'a/b?c'"));

    RecordedRequest request = server.awaitRequest(0);
    assertThat(request.getUri()).isEqualTo("/orders/a%2Fb%3Fc?customer=u%261");
    assertThat(request.getBody()).isEmpty();
    assertThat(request.getHeader("Content-Type")).isNull();
    Signatures.assertSigned(request, "signing-key".getBytes(UTF_8));
  }

  @Test
  void sendsNothingIfUrlValueIsUnusable() {
    ToolHandler tool = createBuilder("/orders/{{arguments.order}}").build(server.getTransport());

    assertFailure(callTool(tool, "'order': '..'"), REJECTED);
    assertFailure(
        tool.call(buildRequest("").arguments(Json.object().put("order", "\ud800")).build()),
        REJECTED);
    assertThat(server.getRequests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "301, REJECTED, REJECTED, REJECTED",
    "302, REJECTED, UNSURE, UNSURE",
    "303, REJECTED, UNSURE, UNSURE",
    "307, REJECTED, REJECTED, REJECTED",
    "404, REJECTED, REJECTED, REJECTED",
    "408, NOT_DELIVERED, NOT_DELIVERED, NOT_DELIVERED",
    "409, REJECTED, NOT_DELIVERED, REJECTED",
    "429, NOT_DELIVERED, NOT_DELIVERED, NOT_DELIVERED",
    "500, UNSURE, UNSURE, UNSURE",
    "503, UNSURE, UNSURE, UNSURE"
  })
  void classifiesStatusByEffect(int status, Outcome read, Outcome idempotent, Outcome write) {
    StubResponse response = StubResponse.ofText(status, "reason").withHeader("Location", "/next");

    Map.of(Effect.READ, read, Effect.IDEMPOTENT, idempotent, Effect.WRITE, write)
        .forEach(
            (effect, expected) ->
                assertFailure(callWithResponse(effect, response), expected)
                    .hasMessage("HTTP " + status + ": reason"));
    assertThat(server.getRequests()).hasSize(3);
  }

  @Test
  void reportsRetryAfter() {
    assertFailure(
            callWithResponse(
                Effect.WRITE, StubResponse.ofStatus(429).withHeader("Retry-After", "7")),
            NOT_DELIVERED)
        .hasFieldOrPropertyWithValue("retryAfter", Duration.ofSeconds(7));
  }

  @Test
  void reportsLostReusedConnectionAsUnsureWithoutResending() {
    awaitResult(callWithResponse(Effect.IDEMPOTENT, StubResponse.ofStatus(200)));

    assertFailure(callWithResponse(Effect.IDEMPOTENT, StubResponse.closeConnection()), UNSURE);
    assertThat(server.getRequests()).hasSize(2);
  }

  @Test
  void opensNewConnectionForEachWrite() {
    for (Effect effect : List.of(Effect.READ, Effect.WRITE, Effect.WRITE)) {
      awaitResult(callWithResponse(effect, StubResponse.ofStatus(200)));
    }

    assertThat(server.getRequests())
        .extracting(RecordedRequest::getClientPort)
        .doesNotHaveDuplicates();
  }

  @Test
  void reportsFailedTlsHandshakeAsNotDelivered() {
    NetServer listener =
        awaitResult(
            server
                .getVertx()
                .createNetServer()
                .connectHandler(socket -> socket.close())
                .listen(0, "127.0.0.1")
                .toCompletionStage());
    ToolHandler tool =
        HttpTool.builder("https://127.0.0.1:" + listener.actualPort()).build(server.getTransport());

    assertFailure(callTool(tool, ""), NOT_DELIVERED);
  }

  @Test
  void closesConnectionOnCancellation() {
    server.respondWith(StubResponse.neverRespond());
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    CompletionStage<JsonNode> call =
        createBuilder("/")
            .build(server.getTransport())
            .call(buildRequest("").cancelled(cancelled).build());
    RecordedRequest request = server.awaitRequest(0);

    cancelled.complete(null);

    assertFailure(call, UNSURE);
    awaitResult(request.getCloseFuture());
  }

  @Test
  void returnsTextForSuccessWithUnusableBody() {
    Map.of(
            StubResponse.ofStatus(204),
            "HTTP 204",
            StubResponse.ofText(200, "<p>done"),
            "<p>done",
            StubResponse.ofText(200, "[".repeat(5000)),
            "[".repeat(5000),
            StubResponse.ofBytes(200, "text/plain", "café".getBytes(ISO_8859_1)),
            "caf\uFFFD",
            closeAfterBodyPrefix(201, "{\"id\": 1"),
            "{\"id\": 1" + INCOMPLETE,
            closeAfterBodyPrefix(201, ""),
            "HTTP 201")
        .forEach(
            (response, expected) ->
                assertThat(awaitResult(callWithResponse(Effect.WRITE, response)).textValue())
                    .isEqualTo(expected));
  }

  @ParameterizedTest
  @EnumSource(Effect.class)
  void truncatesHugeBody(Effect effect) {
    JsonNode result =
        awaitResult(
            callWithResponse(
                effect, StubResponse.ofText(200, "x".repeat(Limits.RESPONSE_BYTES + 1))));

    assertThat(result.textValue()).hasSize(Limits.RESPONSE_BYTES + INCOMPLETE.length());
  }

  @Test
  void failsIncompleteReadSoThatItIsRetried() {
    assertFailure(callWithResponse(Effect.READ, closeAfterBodyPrefix(200, "{")), UNSURE);
  }

  @Test
  void classifiesIncompleteErrorByStatus() {
    assertFailure(callWithResponse(Effect.WRITE, closeAfterBodyPrefix(422, "invalid")), REJECTED);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 400, 429, 500})
  void masksEchoedSecrets(int status) {
    String url =
        server.getUrl().replace("://", "://user:url-password@") + "/?key=query-secret&q={{id}}";
    ToolHandler tool =
        HttpTool.builder(url)
            .header("X-Auth", "Bearer " + TOKEN)
            .header("Cookie", "a=1; session=cookie=secret")
            .header("Api-Version", "2022-06-28")
            .secret("signing-key")
            .build(server.getTransport());
    server.respondWith(
        StubResponse.ofJson(
            status,
            "['"
                + TOKEN
                + "', 'url-password', 'query-secret', 'cookie\\u003dsecret', 'signing-key', '2022-06-28']"));

    String output =
        awaitResult(
            callTool(tool, "").thenApply(JsonNode::toString).exceptionally(Throwable::getMessage));

    assertThat(output).endsWith("[" + "\"[redacted]\",".repeat(5) + "\"2022-06-28\"]");
  }

  @Test
  void removesSecretThatEndOfBodySplits() {
    JsonNode result =
        awaitResult(
            callWithResponse(
                Effect.WRITE, closeAfterBodyPrefix(200, "got " + TOKEN.substring(0, 12))));

    assertThat(result.textValue()).isEqualTo("got " + INCOMPLETE);
  }

  @ParameterizedTest
  @CsvSource({
    "a b, hidden, invalid name",
    "Content-Length, hidden, reserved",
    "idempotency-key, hidden, reserved",
    "X-Order, hidden{{arguments.order}}, only url is a template",
    "X-Name, hiddené, printable ASCII"
  })
  void rejectsInvalidHeader(String name, String value, String expected) {
    assertThatThrownBy(() -> createBuilder("/").header(name, value).build(server.getTransport()))
        .isInstanceOf(LullException.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("hidden");
  }

  @Test
  void rejectsUnsupportedMethod() {
    assertThatThrownBy(() -> createBuilder("/").method("TRACE"))
        .hasMessageContaining("method must be one of");
  }
}
