package dev.lull.server.batch.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the candidate's writes without sending them. Thread-safe. */
final class WriteSimulator implements ToolHandler {
  private final Map<String, JsonNode> storedCallsBySubject = new ConcurrentHashMap<>();
  private final Map<String, Long> countsByTool = new ConcurrentHashMap<>();

  /** Sets the tool calls of the stored run of {@code subject} that is replayed next. */
  void setStoredCalls(String subject, JsonNode calls) {
    storedCallsBySubject.put(subject, calls);
  }

  /** Returns the number of answered writes of each tool. */
  Map<String, Long> getCounts() {
    return new TreeMap<>(countsByTool);
  }

  /** An output may quote a write's result, so an identical write gets the stored one. */
  @Override
  public CompletionStage<JsonNode> call(ToolRequest request) {
    countsByTool.merge(request.tool(), 1L, Long::sum);
    for (JsonNode call : requireNonNull(storedCallsBySubject.get(request.subject()))) {
      if (call.path("tool").asText().equals(request.tool())
          && call.hasNonNull("result")
          && JsonNodes.areEqual(call.path("arguments"), request.arguments())) {
        return completedFuture(call.get("result"));
      }
    }
    return completedFuture(Json.object().put("ok", true));
  }
}
