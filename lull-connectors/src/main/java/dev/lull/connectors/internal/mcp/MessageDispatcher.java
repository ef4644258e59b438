package dev.lull.connectors.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import java.util.List;
import java.util.function.Consumer;

/** Routes a server's messages, and responds to its requests. */
final class MessageDispatcher {
  private final Consumer<JsonNode> onResponse;
  private final Runnable onToolListChanged;
  private final Consumer<ObjectNode> responseSender;

  MessageDispatcher(
      Consumer<JsonNode> onResponse,
      Runnable onToolListChanged,
      Consumer<ObjectNode> responseSender) {
    this.onResponse = onResponse;
    this.onToolListChanged = onToolListChanged;
    this.responseSender = responseSender;
  }

  /** Dispatches a message or a batch. Other text, such as a startup banner, is ignored. */
  void dispatchText(String text) {
    JsonNode parsed;
    try {
      parsed = Json.parse(text);
    } catch (LullException notJson) {
      return;
    }
    Iterable<JsonNode> messages = parsed.isArray() ? parsed : List.of(parsed);
    messages.forEach(this::dispatchMessage);
  }

  private void dispatchMessage(JsonNode message) {
    String method = message.path("method").textValue();
    if (method == null) {
      onResponse.accept(message);
    } else if (message.hasNonNull("id")) {
      responseSender.accept(buildResponse(message, method));
    } else if (method.equals("notifications/tools/list_changed")) {
      onToolListChanged.run();
    }
  }

  /** The client declares no capabilities, so it supports only ping. */
  private static ObjectNode buildResponse(JsonNode request, String method) {
    ObjectNode response = JsonRpc.buildResponse(request);
    if (method.equals("ping")) {
      response.putObject("result");
    } else {
      response
          .putObject("error")
          .put("code", JsonRpc.METHOD_NOT_FOUND)
          .put("message", "Method not found");
    }
    return response;
  }
}
