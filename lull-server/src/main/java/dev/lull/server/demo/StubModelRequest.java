package dev.lull.server.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;

/** An OpenAI-format request that the stub model has received and not yet responded to. */
final class StubModelRequest {
  private final JsonNode request;
  private final String idempotencyKey;
  private final HttpServerResponse response;

  StubModelRequest(RoutingContext context) {
    this.request = Json.parse(context.body().buffer().getBytes());
    this.idempotencyKey = String.valueOf(context.request().getHeader("Idempotency-Key"));
    this.response = context.response();
  }

  String getIdempotencyKey() {
    return idempotencyKey;
  }

  boolean expectsJson() {
    return request.has("response_format");
  }

  boolean endsWithToolResult() {
    JsonNode messages = request.path("messages");
    return messages.path(messages.size() - 1).path("role").asText().equals("tool");
  }

  /** Returns the non-blank lines of the user messages after the last message of another role. */
  List<String> getPendingUserLines() {
    List<String> lines = new ArrayList<>();
    for (JsonNode message : request.path("messages")) {
      if (message.path("role").asText().equals("user")) {
        String content = message.path("content").asText();
        content.lines().filter(line -> !line.isBlank()).forEach(lines::add);
      } else {
        lines.clear();
      }
    }
    return lines;
  }

  /** Responds with JSON that matches the schema of the {@code classify} step. */
  JsonNode respondWithPriority(String priority) {
    JsonNode classification = Json.object().put("priority", priority);
    respondWithText(classification.toString());
    return classification;
  }

  void respondWithText(String text) {
    sendCompletion(Json.object().put("content", text), "stop");
  }

  void respondWithToolCall(String tool, JsonNode arguments) {
    ObjectNode message = Json.object().putNull("content");
    message
        .putArray("tool_calls")
        .addObject()
        .put("id", "call_1")
        .put("type", "function")
        .putObject("function")
        .put("name", tool)
        .put("arguments", arguments.toString());
    sendCompletion(message, "tool_calls");
  }

  private void sendCompletion(ObjectNode message, String finishReason) {
    ObjectNode completion = Json.object().put("model", request.path("model").asText());
    ObjectNode choice =
        completion.putArray("choices").addObject().put("finish_reason", finishReason);
    choice.set("message", message.put("role", "assistant"));
    completion
        .putObject("usage")
        .put("prompt_tokens", estimateTokenCount(request.path("messages").toString()))
        .put("completion_tokens", estimateTokenCount(message.toString()));
    response.putHeader("Content-Type", "application/json").end(completion.toString());
  }

  private static int estimateTokenCount(String text) {
    return text.length() / 4 + 1;
  }
}
