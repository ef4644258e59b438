package dev.lull.connectors.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.ToolException;
import java.util.concurrent.CompletableFuture;

/** Carries the messages of one session: one child process, or one HTTP session id. Thread-safe. */
public interface McpTransport {
  /** Opens a transport for each session of one server. */
  @FunctionalInterface
  interface Factory {
    /** Returns without blocking. A failure to connect is reported by the first request. */
    McpTransport openTransport(Runnable onToolListChanged);
  }

  /**
   * Sends {@code request} at most once.
   *
   * @return the JSON-RPC response, or a {@link ToolException}, at the latest on cancellation
   */
  CompletableFuture<JsonNode> sendRequest(McpRequest request);

  /** Sends a notification or a response. Later requests may follow once the future completes. */
  CompletableFuture<?> sendMessage(ObjectNode message);

  /** Returns false once it is closed, the process has exited, or the session has expired. */
  boolean isOpen();

  /** Starts to end the session, without blocking. Idempotent. */
  void close();

  /** Returns a future that completes when a closed transport has released its resources. */
  CompletableFuture<Void> getTermination();
}
