package dev.lull.connectors.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.tool.ToolHttpClient;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ToolException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/**
 * The POST of one request, and any GETs that resume its event stream. The POST is never repeated.
 * Its HTTP requests are sequential, so it needs no lock.
 */
final class StreamableHttpExchange {
  /** The time in which a server can end its stream, so that the connection can be reused. */
  private static final Duration LINGER_TIME = Duration.ofSeconds(1);

  private final StreamableHttpTransport transport;
  private final ToolHttpClient client;
  private final DelayScheduler scheduler;
  private final McpRequest request;
  private final MessageDispatcher dispatcher;
  private final CompletableFuture<JsonNode> response = new CompletableFuture<>();
  private final CompletableFuture<Void> aborted = new CompletableFuture<>();
  private EventStreamParser events;

  StreamableHttpExchange(
      StreamableHttpTransport transport,
      ToolHttpClient client,
      DelayScheduler scheduler,
      McpRequest request) {
    this.transport = transport;
    this.client = client;
    this.scheduler = scheduler;
    this.request = request;
    this.dispatcher = transport.createDispatcher(this::acceptResponse);
    this.events = new EventStreamParser(dispatcher::dispatchText);
  }

  CompletableFuture<JsonNode> start(HttpRequestSpec post) {
    request.cancelled.thenRun(() -> aborted.complete(null));
    execute(post, request.effect)
        .thenAccept(this::readPostResult)
        .whenComplete(
            (ignored, failure) ->
                resumeOrFail(
                    failure != null
                        ? Exceptions.unwrapCause(failure)
                        : ToolException.unsure(
                            "the MCP server's HTTP response has no JSON-RPC response", null)));
    return response;
  }

  private CompletableFuture<HttpResult> execute(HttpRequestSpec httpRequest, Tool.Effect effect) {
    return client.execute(httpRequest.setChunkListener(this::readChunk), effect, aborted);
  }

  private void readChunk(HttpResult head, byte[] chunk) {
    transport.readHeaders(request, head);
    if (isEventStream(head) && !response.isDone()) {
      events.appendChunk(chunk);
      if (response.isDone()) {
        scheduler.startDelay(LINGER_TIME).thenRun(() -> aborted.complete(null));
      }
    }
  }

  private static boolean isEventStream(HttpResult result) {
    String type = String.valueOf(result.getHeader("Content-Type"));
    return result.isSuccess() && type.toLowerCase(Locale.ROOT).startsWith("text/event-stream");
  }

  private void readPostResult(HttpResult result) {
    if (!result.isSuccess()) {
      throw transport.classifyFailure(request, result);
    }
    if (!isEventStream(result)) {
      dispatcher.dispatchText(result.getText());
    }
  }

  private void acceptResponse(JsonNode message) {
    if (message.path("id").asLong() == request.id) {
      response.complete(message);
    }
  }

  /**
   * {@code postFailure} determines the outcome, because a failed GET says nothing about the call.
   */
  private void resumeOrFail(Throwable postFailure) {
    String lastEventId = events.getLastEventId();
    if (response.isDone()
        || aborted.isDone()
        || lastEventId == null
        || !transport.canResumeStream()) {
      response.completeExceptionally(postFailure);
      return;
    }
    events = events.createContinuation();
    HttpRequestSpec get = transport.createRequest("GET").setHeader("Last-Event-ID", lastEventId);
    CompletableFuture.anyOf(scheduler.startDelay(events.getRetryDelay()), aborted)
        .thenCompose(ignored -> execute(get, Tool.Effect.READ))
        .whenComplete(
            (result, failure) -> {
              boolean hasAdvanced = !lastEventId.equals(events.getLastEventId());
              if (failure == null ? isEventStream(result) : hasAdvanced) {
                resumeOrFail(postFailure);
              } else {
                response.completeExceptionally(postFailure);
              }
            });
  }
}
