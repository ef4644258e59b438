package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Tool;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.tool.ToolHeaders;
import dev.lull.connectors.internal.tool.ToolHttpClient;
import dev.lull.spi.ToolException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** The Streamable HTTP transport: one POST for each message. */
public final class StreamableHttpTransport implements McpTransport {
  private static final String SESSION_HEADER = "Mcp-Session-Id";
  private static final Duration MESSAGE_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration DELETE_TIMEOUT = Duration.ofSeconds(2);

  /** The specification demands 404 for an expired session, but many servers respond with 400. */
  private static final Pattern SESSION_ERROR =
      Pattern.compile("(?i)session[ _-]?id|not initialized");

  private final ToolHttpClient client;
  private final HttpUrl url;
  private final ToolHeaders headers;
  private final DelayScheduler scheduler;
  private final Runnable onToolListChanged;
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private volatile boolean isExpired;
  private volatile @Nullable String sessionId;

  /** Null before the handshake, and for a stateless server. */
  private volatile @Nullable String handshakeVersion;

  public StreamableHttpTransport(
      ToolHttpClient client,
      HttpUrl url,
      ToolHeaders headers,
      DelayScheduler scheduler,
      Runnable onToolListChanged) {
    this.client = client;
    this.url = url;
    this.headers = headers;
    this.scheduler = scheduler;
    this.onToolListChanged = onToolListChanged;
  }

  @Override
  public CompletableFuture<JsonNode> sendRequest(McpRequest request) {
    if (!isOpen()) {
      return failedFuture(ToolException.notDelivered("the MCP session has ended", null));
    }
    HttpRequestSpec post = createRequest("POST").setJsonBody(request.toMessage());
    request.headers.forEach(post::setHeader);
    CompletableFuture<JsonNode> response =
        new StreamableHttpExchange(this, client, scheduler, request).start(post);
    if (!request.method.equals(McpRequest.INITIALIZE)) {
      return response;
    }
    return response.thenApply(
        message -> {
          handshakeVersion = filterHeaderValue(message.at("/result/protocolVersion").textValue());
          return message;
        });
  }

  /** Records the session id, which is needed before the body ends in order to respond to a ping. */
  void readHeaders(McpRequest request, HttpResult response) {
    if (request.method.equals(McpRequest.INITIALIZE) && sessionId == null) {
      sessionId = filterHeaderValue(response.getHeader(SESSION_HEADER));
    }
  }

  private static @Nullable String filterHeaderValue(@Nullable String value) {
    return value != null && EventStreamParser.VALID_ID.matcher(value).matches() ? value : null;
  }

  MessageDispatcher createDispatcher(Consumer<JsonNode> onResponse) {
    return new MessageDispatcher(onResponse, onToolListChanged, this::sendMessage);
  }

  /** Returns whether a GET can resume a broken stream. The stateless revision has no GET. */
  boolean canResumeStream() {
    return isOpen() && hasHandshake();
  }

  private boolean hasHandshake() {
    return handshakeVersion != null || sessionId != null;
  }

  @Override
  public CompletableFuture<?> sendMessage(ObjectNode message) {
    if (!hasHandshake()) {
      // A stateless server accepts only requests. The closed connection has cancelled the call.
      return completedFuture(null);
    }
    return execute(createRequest("POST").setJsonBody(message).setTimeout(MESSAGE_TIMEOUT))
        .thenAccept(
            response -> {
              if (!response.isSuccess()) {
                throw client.classifyFailure(response, Tool.Effect.READ);
              }
            });
  }

  @Override
  public boolean isOpen() {
    return !isClosed.get() && !isExpired;
  }

  @Override
  public void close() {
    if (isClosed.getAndSet(true)) {
      return;
    }
    CompletableFuture<?> deletion =
        sessionId == null || isExpired
            ? completedFuture(null)
            : execute(createRequest("DELETE").setTimeout(DELETE_TIMEOUT));
    deletion.whenComplete((ignored, failure) -> termination.complete(null));
  }

  @Override
  public CompletableFuture<Void> getTermination() {
    return termination;
  }

  private CompletableFuture<HttpResult> execute(HttpRequestSpec request) {
    return client.execute(request, Tool.Effect.READ, new CompletableFuture<>());
  }

  HttpRequestSpec createRequest(String method) {
    HttpRequestSpec request =
        headers
            .applyTo(HttpRequestSpec.of(method, url))
            .setHeader("Accept", "application/json, text/event-stream");
    Optional.ofNullable(sessionId).ifPresent(id -> request.setHeader(SESSION_HEADER, id));
    Optional.ofNullable(handshakeVersion)
        .ifPresent(version -> request.setHeader(StatelessRevision.VERSION_HEADER, version));
    return request;
  }

  /** Classifies a non-2xx response to a request, and detects that the session must be replaced. */
  ToolException classifyFailure(McpRequest request, HttpResult response) {
    ToolException failure = client.classifyFailure(response, request.effect);
    int status = response.getStatus();
    if (request.isNegotiation() || (status != 400 && status != 404)) {
      return failure;
    }
    int code = response.parseJson().at("/error/code").asInt();
    if (code == JsonRpc.HEADER_MISMATCH) {
      onToolListChanged.run();
    } else if (code == JsonRpc.UNSUPPORTED_VERSION
        || (status == 404 && sessionId != null)
        || SESSION_ERROR.matcher(response.getText()).find()) {
      isExpired = true;
    } else {
      return failure;
    }
    return ToolException.notDelivered(String.valueOf(failure.getMessage()), null);
  }
}
