package dev.lull.connectors.internal.mcp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Durations;
import dev.lull.Json;
import dev.lull.Tool;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/** One read of all pages of {@code tools/list}. */
final class ToolListing {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_PAGES = 200;
  private static final int MAX_CHARS = 16_000_000;

  /** Also the default, because a change is not always announced. */
  private static final long MAX_TTL_MS = 60_000;

  private final McpSession session;
  private final Redactor redactor;
  private final CompletableFuture<Void> deadline;
  private final Map<String, ToolDefinition> tools = new LinkedHashMap<>();
  private long ttlMs = MAX_TTL_MS;
  private long charCount;

  private ToolListing(McpSession session, Redactor redactor, CompletableFuture<Void> deadline) {
    this.session = session;
    this.redactor = redactor;
    this.deadline = deadline;
  }

  /** Lists the tools. A server that misses the timeout hangs, so its session is replaced. */
  static CompletionStage<ToolListing> fetchTools(
      McpSession session, Redactor redactor, DelayScheduler scheduler) {
    ToolListing listing = new ToolListing(session, redactor, scheduler.startDelay(TIMEOUT));
    return Futures.recoverWith(
        listing.fetchPage(null, 1),
        failure -> {
          if (!listing.deadline.isDone()) {
            return failedFuture(failure);
          }
          session.drain();
          return failedFuture(
              new ToolException("tools/list timed out after " + Durations.format(TIMEOUT)));
        });
  }

  /** Returns the definitions by name. */
  Map<String, ToolDefinition> getTools() {
    return tools;
  }

  Duration getTtl() {
    return Duration.ofMillis(Math.max(0, ttlMs));
  }

  private CompletionStage<ToolListing> fetchPage(@Nullable String cursor, int pageNumber) {
    McpRequest request = new McpRequest("tools/list", Tool.Effect.READ, deadline);
    if (cursor != null) {
      request.params.put("cursor", cursor);
    }
    return session.sendRequest(request).thenCompose(page -> readPage(page, pageNumber));
  }

  private CompletionStage<ToolListing> readPage(JsonNode page, int pageNumber) {
    String nextCursor = page.path("nextCursor").textValue();
    charCount += JsonNodes.estimateSizeChars(page);
    if (charCount > MAX_CHARS || (nextCursor != null && pageNumber == MAX_PAGES)) {
      throw new ToolException(
          "tools/list exceeds the limit of "
              + MAX_PAGES
              + " pages or "
              + MAX_CHARS
              + " characters");
    }
    ttlMs = Math.min(ttlMs, page.path("ttlMs").asLong(MAX_TTL_MS));
    page.path("tools").forEach(this::addTool);
    return nextCursor == null ? completedFuture(this) : fetchPage(nextCursor, pageNumber + 1);
  }

  /** Annotations such as readOnlyHint are dropped: only the configuration sets a tool's effect. */
  private void addTool(JsonNode tool) {
    String name = tool.path("name").asText();
    JsonNode schema = tool.path("inputSchema");
    tools.putIfAbsent(
        name,
        ToolDefinition.of(
            name,
            redactor.redactOutput(tool.path("description").asText("")),
            schema.isObject()
                ? redactor.redactOutput(schema)
                : Json.object().put("type", "object")));
  }
}
