package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.ToolException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/**
 * The messages for a child process, and the requests that await its response. A request is not
 * delivered only if it fails while it is still queued. Thread-safe.
 */
final class StdioRequestQueue {
  private static final int MAX_QUEUED_MESSAGES = 4096;

  private final Set<OutgoingMessage> unsent = new LinkedHashSet<>();
  private final Map<Long, OutgoingMessage> requests = new HashMap<>();

  /** Null while the queue is open. */
  private @Nullable String closeReason;

  private static final class OutgoingMessage {
    private final ObjectNode content;
    private final CompletableFuture<JsonNode> response = new CompletableFuture<>();

    OutgoingMessage(ObjectNode content) {
      this.content = content;
    }
  }

  synchronized CompletableFuture<JsonNode> addRequest(McpRequest request) {
    OutgoingMessage message = new OutgoingMessage(request.toMessage());
    if (request.cancelled.isDone()) {
      return failedFuture(ToolException.notDelivered("cancelled", null));
    }
    if (!tryEnqueue(message)) {
      return failedFuture(
          ToolException.notDelivered(
              closeReason == null ? "the MCP server is not reading its input" : closeReason, null));
    }
    requests.put(request.id, message);
    return message.response;
  }

  /** Adds a notification or a response, unless the queue is full or closed. */
  synchronized void addMessage(ObjectNode content) {
    tryEnqueue(new OutgoingMessage(content));
  }

  private boolean tryEnqueue(OutgoingMessage message) {
    notifyAll();
    return closeReason == null && unsent.size() < MAX_QUEUED_MESSAGES && unsent.add(message);
  }

  /** Blocks until there is a message, which then counts as sent. Returns null once closed. */
  synchronized @Nullable ObjectNode takeMessage() throws InterruptedException {
    while (unsent.isEmpty() && closeReason == null) {
      wait();
    }
    if (closeReason != null) {
      return null;
    }
    OutgoingMessage message = unsent.iterator().next();
    unsent.remove(message);
    return message.content;
  }

  void completeRequest(JsonNode response) {
    OutgoingMessage request;
    synchronized (this) {
      request = requests.remove(response.path("id").asLong());
    }
    if (request != null) {
      request.response.complete(response);
    }
  }

  /** Does nothing if the request has completed. */
  void failRequest(long id, String reason) {
    OutgoingMessage request;
    boolean isUnsent;
    synchronized (this) {
      request = requests.remove(id);
      isUnsent = unsent.remove(request);
    }
    if (request != null) {
      request.response.completeExceptionally(
          isUnsent ? ToolException.notDelivered(reason, null) : ToolException.unsure(reason, null));
    }
  }

  synchronized List<Long> listRequestIds() {
    return List.copyOf(requests.keySet());
  }

  synchronized boolean isOpen() {
    return closeReason == null;
  }

  /** Stops sending. Requests stay pending, because the child can respond until it exits. */
  synchronized void close(String reason) {
    closeReason = closeReason == null ? reason : closeReason;
    notifyAll();
  }

  synchronized void awaitClose() throws InterruptedException {
    while (closeReason == null) {
      wait();
    }
  }
}
