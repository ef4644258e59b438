package dev.lull.testing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolRequest;
import java.util.concurrent.CompletableFuture;

/**
 * One attempt of a call to a {@link HeldTool}. The test may complete it at any time, even after a
 * timeout or cancellation. Only the first completion has an effect. Thread-safe.
 */
public final class HeldToolCall {
  private final ToolRequest request;
  private final CompletableFuture<JsonNode> result;

  HeldToolCall(ToolRequest request, CompletableFuture<JsonNode> result) {
    this.request = request;
    this.result = result;
  }

  /** Returns the request that Lull sent. */
  public ToolRequest request() {
    return request;
  }

  /** Returns whether Lull has stopped waiting for the attempt. */
  public boolean isCancelled() {
    return request.cancelled().toCompletableFuture().isDone();
  }

  /** Completes the attempt with a text result. */
  public void succeed(String text) {
    succeed(TextNode.valueOf(requireNonNull(text, "text")));
  }

  /** Completes the attempt with a JSON result. */
  public void succeed(JsonNode value) {
    result.complete(requireNonNull(value, "value"));
  }

  /**
   * Fails the attempt. A {@link ToolException} states the outcome; after any other {@code failure},
   * the tool may have run.
   */
  public void fail(Exception failure) {
    result.completeExceptionally(failure);
  }
}
