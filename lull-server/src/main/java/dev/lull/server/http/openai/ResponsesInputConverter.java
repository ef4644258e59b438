package dev.lull.server.http.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.server.http.support.JsonFields;
import java.util.List;

/** Converts the {@code instructions} and {@code input} of the Responses API to chat messages. */
final class ResponsesInputConverter {
  private static final List<String> ROLES = List.of("user", "assistant", "system", "developer");
  private static final List<String> TEXT_PART_TYPES =
      List.of("input_text", "output_text", "refusal");
  private static final List<String> USER_PART_TYPES = List.of("input_text", "input_image");

  private final ArrayNode messages = Json.object().arrayNode();

  private ResponsesInputConverter() {}

  /**
   * Returns the messages of {@code request}.
   *
   * @throws LullException naming the item, if it is malformed or has no equivalent
   */
  static ArrayNode buildMessages(JsonFields request) {
    ResponsesInputConverter converter = new ResponsesInputConverter();
    request
        .getString("instructions")
        .filter(text -> !text.isEmpty())
        .ifPresent(text -> converter.addMessage("system").put("content", text));
    JsonNode input = request.getJson("input").orElseThrow(request.missingFieldError("input"));
    if (input.isTextual()) {
      converter.addMessage("user").set("content", input);
    } else {
      request.getObjectList("input").forEach(converter::addItem);
    }
    if (converter.messages.isEmpty()) {
      throw request.newInvalidFieldError("input", "must contain at least one message");
    }
    return converter.messages;
  }

  private void addItem(JsonFields item) {
    String type = item.getString("type").orElse("message");
    switch (type) {
      case "message":
        addMessageItem(item);
        break;
      case "function_call":
        addCall(item);
        break;
      case "function_call_output":
        addMessage("tool")
            .put("tool_call_id", item.getRequiredString("call_id"))
            .set("content", convertContent(item, "output", TEXT_PART_TYPES));
        break;
      case "reasoning":
        // Only the model that wrote it can read it, and any of the step's models may answer.
        break;
      case "item_reference":
        throw item.newInvalidFieldError(
            "type",
            "item_reference is not supported, because this endpoint is stateless:"
                + " set store to false, so that the client sends the item itself");
      default:
        throw item.newInvalidFieldError(
            "type",
            "must be message, function_call, function_call_output or reasoning, not "
                + ErrorMessages.quote(type));
    }
  }

  private void addMessageItem(JsonFields item) {
    String role = item.getRequiredChoice("role", ROLES);
    JsonNode content =
        convertContent(item, "content", role.equals("user") ? USER_PART_TYPES : TEXT_PART_TYPES);
    JsonNode lastMessage = messages.path(messages.size() - 1);
    if (role.equals("assistant") && lastMessage.path("content").isNull()) {
      // In a chat request, no message may come between calls and their results.
      ((ObjectNode) lastMessage).set("content", content);
    } else {
      // Many compatible servers reject the developer role, and OpenAI treats both alike.
      addMessage(role.equals("developer") ? "system" : role).set("content", content);
    }
  }

  /** The text and the calls of one answer are separate items, but one chat message. */
  private void addCall(JsonFields item) {
    JsonNode lastMessage = messages.path(messages.size() - 1);
    ObjectNode message =
        lastMessage.path("role").asText().equals("assistant")
            ? (ObjectNode) lastMessage
            : addMessage("assistant").putNull("content");
    message
        .withArray("tool_calls")
        .addObject()
        .put("id", item.getRequiredString("call_id"))
        .put("type", "function")
        .putObject("function")
        .put("name", item.getRequiredString("name"))
        .put("arguments", item.getRequiredString("arguments"));
  }

  private ObjectNode addMessage(String role) {
    return messages.addObject().put("role", role);
  }

  /** Returns a string unless there is an image, because some servers accept only that for text. */
  private static JsonNode convertContent(JsonFields item, String field, List<String> partTypes) {
    JsonNode content = item.getJson(field).orElseThrow(item.missingFieldError(field));
    if (content.isTextual()) {
      return content;
    }
    ArrayNode parts = Json.object().arrayNode();
    for (JsonFields part : item.getObjectList(field)) {
      parts.add(convertPart(part, part.getRequiredChoice("type", partTypes)));
    }
    List<String> texts = parts.findValuesAsText("text");
    return texts.size() == parts.size() ? TextNode.valueOf(String.join("\n", texts)) : parts;
  }

  private static ObjectNode convertPart(JsonFields part, String type) {
    if (!type.equals("input_image")) {
      String text = part.getRequiredString(type.equals("refusal") ? "refusal" : "text");
      return Json.object().put("type", "text").put("text", text);
    }
    ObjectNode converted = Json.object().put("type", "image_url");
    ObjectNode image =
        converted.putObject("image_url").put("url", part.getRequiredString("image_url"));
    part.getString("detail").ifPresent(detail -> image.put("detail", detail));
    return converted;
  }
}
