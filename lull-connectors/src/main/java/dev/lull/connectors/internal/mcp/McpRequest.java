package dev.lull.connectors.internal.mcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Tool;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;

/** One JSON-RPC request, with what a transport needs to send it. */
public final class McpRequest {
  static final String INITIALIZE = "initialize";
  static final String DISCOVER = "server/discover";
  private static final AtomicLong LAST_ID = new AtomicLong();

  final long id = LAST_ID.incrementAndGet();
  final String method;
  final ObjectNode params = Json.object();
  final Tool.Effect effect;
  final CompletableFuture<Void> cancelled;

  /** Only HTTP sends these. */
  final Map<String, String> headers = new LinkedHashMap<>();

  McpRequest(String method, Tool.Effect effect, CompletionStage<Void> cancelled) {
    this.method = method;
    this.effect = effect;
    this.cancelled = cancelled.toCompletableFuture();
  }

  /** Returns {@code params._meta}, which it creates if necessary. */
  ObjectNode getMetadata() {
    return params.with("_meta");
  }

  boolean isNegotiation() {
    return method.equals(INITIALIZE) || method.equals(DISCOVER);
  }

  ObjectNode toMessage() {
    return JsonRpc.buildNotification(method, params).put("id", id);
  }
}
