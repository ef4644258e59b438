package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.connectors.tool.FakeMcpHttpServer.STATELESS;
import static dev.lull.connectors.tool.FakeMcpHttpServer.buildEventStream;
import static dev.lull.connectors.tool.FakeMcpHttpServer.buildResult;
import static dev.lull.connectors.tool.FakeMcpHttpServer.formatResponse;
import static dev.lull.connectors.tool.ToolFixtures.assertFailure;
import static dev.lull.connectors.tool.ToolFixtures.buildRequest;
import static dev.lull.connectors.tool.ToolFixtures.callTool;
import static dev.lull.view.Outcome.NOT_DELIVERED;
import static dev.lull.view.Outcome.UNSURE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.view.Outcome;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class McpHttpCallTest extends AbstractMcpHttpTest {
  private static final String DONE = "'result': {'content': [{'type': 'text', 'text': 'done'}]}";

  private void assertCallSucceeds() {
    assertThat(awaitResult(callTool(tool, "'order': '7'")).asText()).isEqualTo("done");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024-11-05", "2025-03-26", "2025-06-18", HANDSHAKE, STATELESS})
  void connectsOnFirstCall(String version) {
    createClient(version);
    assertThat(server.getRequests()).isEmpty();

    assertCallSucceeds();

    RecordedRequest call = mcpServer.awaitRequest("tools/call", 0);
    assertThat(call.parseJson().at("/params/arguments")).isEqualTo(parseObject("'order': '7'"));
    assertThat(call.parseJson().at("/params/_meta/dev.lull~1idempotencyKey").asText())
        .isEqualTo("key_1");
    assertThat(call.getHeader("Idempotency-Key")).isEqualTo("key_1");
    assertThat(call.getHeader("Authorization")).isEqualTo("Bearer " + TOKEN);
    assertThat(mcpServer.getRequests("initialize")).hasSize(version.equals(STATELESS) ? 0 : 1);
  }

  @Test
  void refusesUnknownRevision() {
    createClient("2023-01-01");

    assertFailure(callTool(tool, ""), NOT_DELIVERED).hasMessageContaining("not \"2023-01-01\"");
  }

  @Test
  void detectsStatelessServerAfterProbeTimeout() {
    createClient(STATELESS);
    CompletableFuture<Void> started = new CompletableFuture<>();
    mcpServer.setHandler(
        "server/discover",
        message -> buildResult(message, "'supportedVersions': ['2026-07-28']").delayUntil(started));
    CompletionStage<Void> connected = client.connect();

    scheduler.advanceToTimer(Duration.ofSeconds(1));
    mcpServer.awaitRequest("initialize", 0);
    started.complete(null);

    awaitResult(connected);
    assertCallSucceeds();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'content': [{'type': 'text', 'text': 'a'}, {'type': 'text', 'text': 'b'}] | 'a\\nb'",
        "'content': [{'type': 'text', 'text': '{}'}], 'structuredContent': {'id': 'token-0123456789'} | {'id': '[redacted]'}",
        "'content': [{'type': 'image', 'mimeType': 'image/png', 'data': 'AAAA'}], 'structuredContent': [1] | '[1]\\n[image image/png]'",
        "'content': [{'type': 'resource_link', 'name': 'a', 'uri': 'file:///a'}] | '[resource_link a file:///a]'",
        "'content': [{'type': 'resource', 'resource': {'uri': 'file:///a', 'blob': 'AAAA'}}] | '[resource file:///a]'",
        "'content': [{'type': 'resource', 'resource': {'uri': 'file:///a', 'text': 'token-0123456789'}}] | '[redacted]'",
        "'content': [], 'resultType': 'complete' | ''"
      })
  void mapsResult(String fields, String expected) {
    connectClient(STATELESS);
    mcpServer.setResult("tools/call", fields);

    assertThat(awaitResult(callTool(tool, ""))).isEqualTo(parseJson(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "200 | 'result': {'isError': true, 'content': [{'type': 'text', 'text': 'bad token-0123456789'}]} | REJECTED | bad [redacted]",
        "200 | 'error': {'code': -32602, 'message': 'bad token-0123456789'} | REJECTED | bad [redacted]",
        "200 | 'error': {'code': -32601, 'message': 'unknown'} | REJECTED | -32601: unknown",
        "200 | 'error': {'code': -32603, 'message': 'bad token-0123456789'} | UNSURE | bad [redacted]",
        "200 | 'error': {'code': -32000, 'message': 'custom'} | UNSURE | custom",
        "200 | 'result': {'resultType': 'input_required'} | UNSURE | input_required",
        "200 | 'result': null | UNSURE | no result",
        "200 | not JSON | UNSURE | no JSON-RPC response",
        "400 | 'error': {'code': -32602, 'message': 'invalid'} | REJECTED | invalid",
        "429 | 'error': {} | NOT_DELIVERED | HTTP 429",
        "502 | 'error': {} | UNSURE | HTTP 502"
      })
  void classifiesFailureWithoutResending(
      int status, String member, Outcome expected, String expectedMessage) {
    connectClient(HANDSHAKE);
    mcpServer.setHandler(
        "tools/call", message -> StubResponse.ofJson(status, formatResponse(message, member)));

    assertFailure(callTool(tool, ""), expected).hasMessageContaining(expectedMessage);
    assertThat(mcpServer.getRequests("tools/call")).hasSize(1);
  }

  @Test
  void failsOversizedResponseAsUnsure() {
    connectClient(HANDSHAKE);
    mcpServer.setHandler(
        "tools/call", message -> buildEventStream("data: " + "x".repeat(Limits.RESPONSE_BYTES)));

    assertFailure(callTool(tool, ""), UNSURE).hasMessageContaining("exceeds the limit");
  }

  @Test
  void respondsToServerRequestsOnOpenStream() {
    connectClient(HANDSHAKE);
    CompletableFuture<HttpServerResponse> stream = new CompletableFuture<>();
    mcpServer.setHandler(
        "tools/call",
        message ->
            request ->
                stream.complete(
                    request
                        .response()
                        .setChunked(true)
                        .putHeader("Content-Type", "text/event-stream")));
    CompletionStage<JsonNode> call = callTool(tool, "");
    RecordedRequest request = mcpServer.awaitRequest("tools/call", 0);
    JsonNode id = request.parseJson().get("id");

    awaitResult(stream)
        .write("data: " + parseObject("'id': " + id + ", 'method': 'ping'") + "\n\n");
    assertThat(mcpServer.awaitRequest("", 0).parseJson())
        .isEqualTo(parseObject("'jsonrpc': '2.0', 'id': " + id + ", 'result': {}"));
    awaitResult(stream)
        .write("data: " + parseObject("'id': 'a', 'method': 'sampling/createMessage'") + "\n\n");
    assertThat(mcpServer.awaitRequest("", 1).parseJson().at("/error/code").asInt())
        .isEqualTo(-32601);
    awaitResult(stream)
        .write("data: " + parseJson(formatResponse(request.parseJson(), DONE)) + "\n\n");

    assertThat(awaitResult(call).asText()).isEqualTo("done");
    waitUntil(
        "the client closes the stream",
        () -> {
          scheduler.advanceBy(Duration.ofSeconds(1));
          return request.getCloseFuture().isDone();
        });
  }

  @ParameterizedTest
  @CsvSource({"2025-11-25, 'data: {}'", "2026-07-28, 'id: 1'"})
  void failsStreamThatCannotBeResumed(String version, String event) {
    connectClient(version);
    mcpServer.setHandler("tools/call", message -> buildEventStream(event + "\n\n"));

    assertFailure(callTool(tool, ""), UNSURE);
    assertThat(mcpServer.getRequests("tools/call")).hasSize(1);
  }

  private CompletionStage<JsonNode> resumeCall(Function<JsonNode, StubResponse> resumption) {
    connectClient(HANDSHAKE);
    mcpServer.setHandler(
        "tools/call", message -> buildEventStream("id: e1\nretry: 700\ndata:\n\nid: e2\ndata: {"));
    CompletionStage<JsonNode> call = callTool(tool, "");
    JsonNode message = mcpServer.awaitRequest("tools/call", 0).parseJson();
    mcpServer.setHandler("GET", ignored -> resumption.apply(message));
    scheduler.advanceToTimer(Duration.ofMillis(700));
    return call;
  }

  @Test
  void resumesStreamAfterLastCompleteEvent() {
    CompletionStage<JsonNode> call =
        resumeCall(message -> buildEventStream("data: " + formatResponse(message, DONE) + "\n\n"));

    assertThat(awaitResult(call).asText()).isEqualTo("done");
    assertThat(mcpServer.awaitRequest("GET", 0).getHeader("Last-Event-ID")).isEqualTo("e1");
    assertThat(mcpServer.getRequests("tools/call")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 405, 429})
  void staysUnsureIfResumptionIsRefused(int status) {
    assertFailure(resumeCall(message -> StubResponse.ofStatus(status)), UNSURE);
  }

  @ParameterizedTest
  @ValueSource(strings = {HANDSHAKE, STATELESS})
  void cancelsCallAsRevisionRequires(String version) {
    connectClient(version);
    mcpServer.setHandler("tools/call", message -> StubResponse.neverRespond());
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    CompletionStage<JsonNode> call = tool.call(buildRequest("").cancelled(cancelled).build());
    RecordedRequest request = mcpServer.awaitRequest("tools/call", 0);

    cancelled.complete(null);

    assertFailure(call, UNSURE);
    awaitResult(request.getCloseFuture());
    if (version.equals(STATELESS)) {
      assertThat(mcpServer.getRequests("notifications/cancelled")).isEmpty();
    } else {
      assertThat(
              mcpServer
                  .awaitRequest("notifications/cancelled", 0)
                  .parseJson()
                  .at("/params/requestId"))
          .isEqualTo(request.parseJson().get("id"));
    }
  }

  @Test
  void startsNewSessionAfterExpiryAndDeletesItOnClose() {
    connectClient(HANDSHAKE);
    scheduler.advanceBy(INITIAL_BACKOFF);
    mcpServer.expireSession();

    assertFailure(callTool(tool, ""), NOT_DELIVERED);
    assertCallSucceeds();
    client.close();

    assertThat(mcpServer.getRequests("DELETE"))
        .extracting(request -> request.getHeader("Mcp-Session-Id"))
        .containsExactly("s2");
    assertFailure(callTool(tool, ""), NOT_DELIVERED).hasMessageContaining("closed");
  }

  @Test
  void negotiatesAgainAfterServerChangesRevision() {
    connectClient(STATELESS);
    scheduler.advanceBy(INITIAL_BACKOFF);
    server.respondWith(
        StubResponse.ofJson(
            400, "{'error': {'code': -32600, 'message': 'Bad Request: Missing session ID'}}"));

    assertFailure(callTool(tool, ""), NOT_DELIVERED);
    mcpServer = new FakeMcpHttpServer(server, HANDSHAKE);
    assertCallSucceeds();
  }

  @Test
  void neverSendsCallThatGaveUpWaitingForSession() {
    createClient(HANDSHAKE);
    CompletableFuture<Void> started = new CompletableFuture<>();
    mcpServer.setHandler(
        "notifications/initialized", message -> StubResponse.ofStatus(202).delayUntil(started));
    CompletionStage<JsonNode> call = callTool(tool, "");
    mcpServer.awaitRequest("notifications/initialized", 0);

    scheduler.advanceBy(Duration.ofSeconds(3));
    assertFailure(call, NOT_DELIVERED).hasMessageContaining("no session within 3s");
    started.complete(null);

    assertCallSucceeds();
    assertThat(mcpServer.getRequests("tools/call")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'eu west' | eu west",
        "7 | 7",
        "null |",
        "' a' | =?base64?IGE=?=",
        "'é' | =?base64?w6k=?=",
        "'a\\r\\nb' | =?base64?YQ0KYg==?=",
        "'=?base64??=' | =?base64?PT9iYXNlNjQ/Pz0=?="
      })
  void encodesParameterHeaderOfStatelessServer(String value, String expected) {
    createClient(STATELESS);
    mcpServer.setResult(
        "tools/list",
        "'tools': [{'name': 'refund', 'inputSchema': {'properties': {'to': {'properties': {'region': {'x-mcp-header': 'Region'}}}}}}]");

    awaitResult(callTool(tool, "'to': {'region': " + value + "}"));

    assertThat(mcpServer.awaitRequest("tools/call", 0).getHeader("Mcp-Param-Region"))
        .isEqualTo(expected);
  }

  @Test
  void listsToolsAgainAfterHeaderMismatch() {
    connectClient(STATELESS);
    scheduler.advanceBy(INITIAL_BACKOFF);
    mcpServer.setHandler(
        "tools/call",
        message -> StubResponse.ofJson(400, formatResponse(message, "'error': {'code': -32020}")));

    assertFailure(callTool(tool, ""), NOT_DELIVERED);
    mcpServer.awaitRequest("tools/list", 1);
  }
}
