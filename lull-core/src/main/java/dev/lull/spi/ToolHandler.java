package dev.lull.spi;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/**
 * Makes one attempt of a tool call. It must be thread-safe, and must not retry.
 *
 * <p>Report a failure with a {@link ToolException}. After any other exception, the tool may have
 * run.
 */
@FunctionalInterface
public interface ToolHandler {
  /** Starts the attempt without blocking. A result that is a JSON string is treated as text. */
  CompletionStage<JsonNode> call(ToolRequest request);

  /** A handler whose tool is defined by a server, as in MCP. */
  interface Discoverable extends ToolHandler {
    /**
     * Returns the description and parameters, for those that the {@link dev.lull.Tool} does not
     * set. Each model call waits for this, so it must be cached and fail quickly. If it fails, that
     * model call is not offered the tool.
     */
    CompletionStage<ToolDefinition> discoverDefinition();
  }

  /**
   * A function that blocks until it has the result.
   *
   * @param <A> the type of the arguments
   */
  @FunctionalInterface
  interface Blocking<A> {
    /** Returns a value that Jackson can serialize. The thread is interrupted at the timeout. */
    @Nullable
    Object call(A arguments, ToolRequest request) throws Exception;
  }
}
