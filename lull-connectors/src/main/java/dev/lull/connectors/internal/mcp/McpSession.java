package dev.lull.connectors.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ToolException;
import dev.lull.view.Outcome;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A transport whose revision has been negotiated. Thread-safe. */
final class McpSession {
  private final McpTransport transport;
  private final boolean isStateless;
  private final Redactor redactor;
  private final AtomicInteger pendingCount = new AtomicInteger();
  private volatile boolean isDraining;

  McpSession(McpTransport transport, boolean isStateless, Redactor redactor) {
    this.transport = transport;
    this.isStateless = isStateless;
    this.redactor = redactor;
  }

  boolean isStateless() {
    return isStateless;
  }

  boolean acceptsRequests() {
    return !isDraining && transport.isOpen();
  }

  /** Sends {@code request} at most once, and returns its result or a {@link ToolException}. */
  CompletableFuture<JsonNode> sendRequest(McpRequest request) {
    pendingCount.incrementAndGet();
    return Futures.callSafely(
            () ->
                transport.sendRequest(
                    isStateless ? StatelessRevision.addMetadata(request) : request))
        .whenComplete(
            (response, failure) -> {
              if (request.cancelled.isDone() && failure != null && mayHaveArrived(failure)) {
                sendCancellation(request);
              }
              pendingCount.decrementAndGet();
              closeIfDrained();
            })
        .thenApply(response -> JsonRpc.readResult(response, redactor));
  }

  /** Closes the transport after the pending requests, because closing it could abort a write. */
  void drain() {
    isDraining = true;
    closeIfDrained();
  }

  private void closeIfDrained() {
    if (isDraining && pendingCount.get() == 0) {
      transport.close();
    }
  }

  private static boolean mayHaveArrived(Throwable failure) {
    Throwable cause = Exceptions.unwrapCause(failure);
    return cause instanceof ToolException && ((ToolException) cause).outcome() == Outcome.UNSURE;
  }

  private void sendCancellation(McpRequest request) {
    transport.sendMessage(
        JsonRpc.buildNotification(
            "notifications/cancelled", Json.object().put("requestId", request.id)));
  }
}
