package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Scripts an MCP server of one revision, and responds with 400 to a request that violates it. */
final class FakeMcpHttpServer {
  static final String STATELESS = "2026-07-28";

  private final StubHttpServer server;
  private final String version;
  private final Map<String, Function<JsonNode, StubResponse>> handlers = new ConcurrentHashMap<>();
  private volatile int sessionNumber = 1;
  private volatile boolean isInitialized;

  FakeMcpHttpServer(StubHttpServer server, String version) {
    this.server = server;
    this.version = version;
    setResult(
        "tools/list",
        "'tools': [{'name': 'refund', 'description': 'Refunds.', 'inputSchema': {'type': 'object'}}]");
    setResult("tools/call", "'content': [{'type': 'text', 'text': 'done'}]");
    setResult("server/discover", "'supportedVersions': ['" + version + "']");
    setHandler(
        "initialize",
        message ->
            buildResult(message, "'protocolVersion': '" + version + "'")
                .withHeader("Mcp-Session-Id", "s" + sessionNumber));
    server.setHandler(this::handleRequest);
  }

  /** {@code method} is a JSON-RPC method, "" for a response, or an HTTP method but POST. */
  void setHandler(String method, Function<JsonNode, StubResponse> handler) {
    handlers.put(method, handler);
  }

  void setResult(String method, String fields) {
    setHandler(method, message -> buildResult(message, fields));
  }

  void expireSession() {
    sessionNumber++;
  }

  static String formatResponse(JsonNode request, String member) {
    return "{'jsonrpc': '2.0', 'id': " + request.get("id") + ", " + member + "}";
  }

  static StubResponse buildResult(JsonNode request, String fields) {
    return StubResponse.ofJson(200, formatResponse(request, "'result': {" + fields + "}"));
  }

  static StubResponse buildEventStream(String events) {
    return StubResponse.ofBytes(
        200, "text/event-stream", events.replace('\'', '"').getBytes(UTF_8));
  }

  List<RecordedRequest> getRequests(String method) {
    return server.getRequests().stream()
        .filter(request -> getMethod(request).equals(method))
        .collect(toList());
  }

  RecordedRequest awaitRequest(String method, int index) {
    waitUntil(method + " " + index, () -> getRequests(method).size() > index);
    return getRequests(method).get(index);
  }

  private static String getMethod(RecordedRequest request) {
    return request.getMethod().equals("POST")
        ? request.parseJson().path("method").asText()
        : request.getMethod();
  }

  private StubResponse handleRequest(RecordedRequest request) {
    String method = getMethod(request);
    JsonNode message = request.getBody().length == 0 ? Json.object() : request.parseJson();
    int status =
        version.equals(STATELESS)
            ? checkStateless(request, message)
            : checkSession(request, method);
    if (status != 200) {
      return StubResponse.ofText(status, "protocol violation");
    }
    return handlers.getOrDefault(method, ignored -> StubResponse.ofStatus(202)).apply(message);
  }

  private int checkStateless(RecordedRequest request, JsonNode message) {
    JsonNode metadata = message.at("/params/_meta");
    boolean isValid =
        version.equals(metadata.path("io.modelcontextprotocol/protocolVersion").asText())
            && metadata.has("io.modelcontextprotocol/clientCapabilities")
            && version.equals(request.getHeader("MCP-Protocol-Version"))
            && getMethod(request).equals(request.getHeader("Mcp-Method"))
            && Objects.equals(
                message.at("/params/name").textValue(), request.getHeader("Mcp-Name"));
    return isValid ? 200 : 400;
  }

  private int checkSession(RecordedRequest request, String method) {
    String sessionId = request.getHeader("Mcp-Session-Id");
    if (method.equals("initialize")) {
      isInitialized = false;
      return sessionId == null ? 200 : 400;
    }
    isInitialized |= method.equals("notifications/initialized");
    if (sessionId == null
        || !isInitialized
        || !version.equals(request.getHeader("MCP-Protocol-Version"))) {
      return 400;
    }
    return sessionId.equals("s" + sessionNumber) ? 200 : 404;
  }
}
