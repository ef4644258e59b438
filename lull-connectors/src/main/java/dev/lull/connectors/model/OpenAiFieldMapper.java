package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.ModelRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Maps the fields of a caller's OpenAI chat request to those of each provider's API. */
final class OpenAiFieldMapper {
  /** Lull handles these fields itself, or they are only metadata. */
  private static final Set<String> HANDLED_FIELDS =
      Set.of(
          "model", "messages", "stream", "stream_options", "response_format", "user", "metadata");

  /** These fields request output that an answer, which is one text or tool calls, cannot hold. */
  private static final Set<String> UNSUPPORTED_FIELDS =
      Set.of("n", "logprobs", "top_logprobs", "audio", "functions", "function_call");

  /** Default values that client libraries send explicitly. */
  private static final JsonNode DEFAULT_VALUES =
      Json.parse(
          "{\"n\":1,\"logprobs\":false,\"top_logprobs\":0,\"store\":false,\"modalities\":[\"text\"],"
              + "\"frequency_penalty\":0,\"presence_penalty\":0,\"tool_choice\":\"none\"}");

  private static final Set<String> ROLES = Set.of("system", "developer", "user", "assistant");
  private static final Set<String> PART_TYPES = Set.of("text", "image_url");

  private OpenAiFieldMapper() {}

  /** Returns the chat request of {@code request}, or a missing node. */
  static JsonNode getChatRequest(ModelRequest request) {
    JsonNode input = request.input();
    return request.chat() && input != null ? input : MissingNode.getInstance();
  }

  /** Returns the fields that are unsupported even if {@code chat} is forwarded unchanged. */
  static List<String> findUnsupportedFields(JsonNode chat) {
    List<String> fields = listEffectiveFields(chat);
    fields.retainAll(UNSUPPORTED_FIELDS);
    return fields;
  }

  /** Returns the fields that an API with only {@code nameMapping} and plain messages lacks. */
  static List<String> findUnmappedFields(JsonNode chat, Map<String, String> nameMapping) {
    return findUnmappedFields(chat, nameMapping, false);
  }

  /** Returns the fields that an API with only {@code nameMapping} and function calls lacks. */
  static List<String> findUnmappedFieldsWithTools(JsonNode chat, Map<String, String> nameMapping) {
    List<String> fields = findUnmappedFields(chat, nameMapping, true);
    fields.removeAll(ChatToolMapper.FIELDS);
    fields.addAll(ChatToolMapper.findUnmappedFields(chat));
    return fields;
  }

  private static List<String> findUnmappedFields(
      JsonNode chat, Map<String, String> nameMapping, boolean mapsTools) {
    List<String> fields = listEffectiveFields(chat);
    fields.removeIf(field -> HANDLED_FIELDS.contains(field) || nameMapping.containsKey(field));
    JsonNode messages = chat.path("messages");
    for (int index = 0; index < messages.size(); index++) {
      for (String field : findUnmappedMessageFields(messages.path(index), mapsTools)) {
        fields.add("messages[" + index + "]." + field);
      }
    }
    return fields;
  }

  /** Copies the fields in {@code nameMapping} to {@code target}, under their mapped names. */
  static void copyMappedFields(
      ModelRequest request, Map<String, String> nameMapping, ObjectNode target) {
    JsonNode chat = getChatRequest(request);
    for (String field : listEffectiveFields(chat)) {
      String mappedName = nameMapping.get(field);
      JsonNode value = chat.path(field);
      if (mappedName != null) {
        boolean isSingleStop = field.equals("stop") && value.isTextual();
        target.set(mappedName, isSingleStop ? target.arrayNode().add(value) : value);
      }
    }
  }

  private static List<String> findUnmappedMessageFields(JsonNode message, boolean mapsTools) {
    List<String> fields = listEffectiveFields(message);
    fields.retainAll(Set.of("tool_calls", "function_call", "audio"));
    String role = message.path("role").asText();
    if (mapsTools && role.equals("assistant")) {
      fields.remove("tool_calls");
    }
    boolean isResult = mapsTools && role.equals("tool");
    if (!ROLES.contains(role) && !isResult) {
      fields.add("role");
    }
    JsonNode parts = message.path("content");
    for (int index = 0; index < parts.size(); index++) {
      String type = parts.path(index).path("type").asText();
      if (isResult ? !type.equals("text") : !PART_TYPES.contains(type)) {
        fields.add("content[" + index + "].type");
      }
    }
    return fields;
  }

  private static List<String> listEffectiveFields(JsonNode object) {
    List<String> fields = new ArrayList<>();
    object.fieldNames().forEachRemaining(fields::add);
    fields.removeIf(field -> hasNoEffect(object.path(field), DEFAULT_VALUES.path(field)));
    return fields;
  }

  private static boolean hasNoEffect(JsonNode value, JsonNode defaultValue) {
    if (value.isNumber() && defaultValue.isNumber()) {
      return value.decimalValue().compareTo(defaultValue.decimalValue()) == 0;
    }
    return value.isNull()
        || value.equals(defaultValue)
        || (value.isContainerNode() && value.isEmpty());
  }
}
