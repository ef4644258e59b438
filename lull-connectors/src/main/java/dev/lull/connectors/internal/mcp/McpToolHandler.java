package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Durations;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Calls one tool of an MCP server. Thread-safe. */
public final class McpToolHandler implements ToolHandler.Discoverable {
  /** MCP has no idempotency key, so the key is in the client's own namespace. */
  private static final String IDEMPOTENCY_KEY = "dev.lull/idempotencyKey";

  private final String name;
  private final SessionManager sessions;
  private final ToolCatalog catalog;
  private final Redactor redactor;
  private final DelayScheduler scheduler;
  private final Consumer<CompletableFuture<?>> callListener;

  public McpToolHandler(
      String name,
      SessionManager sessions,
      ToolCatalog catalog,
      Redactor redactor,
      DelayScheduler scheduler,
      Consumer<CompletableFuture<?>> callListener) {
    this.callListener = callListener;
    this.name = name;
    this.sessions = sessions;
    this.catalog = catalog;
    this.redactor = redactor;
    this.scheduler = scheduler;
  }

  @Override
  public CompletionStage<ToolDefinition> discoverDefinition() {
    return catalog.findDefinition(name);
  }

  @Override
  public CompletionStage<JsonNode> call(ToolRequest toolRequest) {
    McpRequest request =
        new McpRequest("tools/call", toolRequest.effect(), toolRequest.cancelled());
    request.params.put("name", name).set("arguments", toolRequest.arguments());
    request.getMetadata().put(IDEMPOTENCY_KEY, toolRequest.idempotencyKey());
    request.headers.put("Idempotency-Key", toolRequest.idempotencyKey());
    CompletableFuture<JsonNode> call =
        awaitSession(request)
            .thenCompose(session -> session.sendRequest(request))
            .thenApply(result -> ToolResultMapper.mapResult(result, redactor));
    callListener.accept(call);
    return call;
  }

  /** Fails before the attempt times out, which would make a write unknown although it is unsent. */
  private CompletableFuture<McpSession> awaitSession(McpRequest request) {
    CompletableFuture<McpSession> prepared =
        sessions.acquireSession().thenCompose(session -> prepareRequest(session, request));
    if (!prepared.isDone()) {
      scheduler
          .startDelay(ToolCatalog.MAX_WAIT)
          .thenRun(
              () ->
                  prepared.completeExceptionally(
                      new TimeoutException(
                          "no session within " + Durations.format(ToolCatalog.MAX_WAIT))));
    }
    return prepared.exceptionally(
        failure -> {
          throw catalog.createUnavailableException(Exceptions.unwrapCause(failure).getMessage());
        });
  }

  /** Without the tool's schema the call is still sent, because most tools need no headers. */
  private CompletionStage<McpSession> prepareRequest(McpSession session, McpRequest request) {
    // Every call reads the catalog, because its refreshes also detect a server that hangs.
    CompletableFuture<ToolDefinition> definition = catalog.findDefinition(name);
    if (!session.isStateless()) {
      return completedFuture(session);
    }
    return definition
        .thenAccept(
            tool ->
                StatelessRevision.addParameterHeaders(
                    request, tool.parameters(), request.params.get("arguments")))
        .handle((ignored, unlisted) -> session);
  }
}
