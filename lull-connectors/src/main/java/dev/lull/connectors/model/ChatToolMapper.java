package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Converts the tool calls of a caller's OpenAI chat request to Lull's types, and back. */
final class ChatToolMapper {
  /** The request fields that {@link ToolOffer} reads. */
  static final Set<String> FIELDS = Set.of("tools", "tool_choice", "parallel_tool_calls");

  private ChatToolMapper() {}

  /**
   * Returns the paths of what cannot be converted: a tool that is not a function, a list of allowed
   * tools, a call without a result, and a result without a call.
   */
  static List<String> findUnmappedFields(JsonNode chat) {
    List<String> fields = new ArrayList<>();
    JsonNode tools = chat.path("tools");
    if (chat.hasNonNull("tools") && !tools.isArray()) {
      return List.of("tools");
    }
    for (int index = 0; index < tools.size(); index++) {
      if (!hasFunctionName(tools.path(index))) {
        fields.add("tools[" + index + "] without function.name");
      }
    }
    if (!isChoiceValid(chat.path("tool_choice"), !tools.isEmpty())) {
      fields.add("tool_choice");
    }
    JsonNode messages = chat.path("messages");
    int index = 0;
    while (index < messages.size()) {
      JsonNode message = messages.path(index);
      List<Integer> resultIndexes = findResultIndexes(messages, index);
      if (isResult(message)) {
        fields.add("messages[" + index + "].tool_call_id without its tool call");
      } else if (resultIndexes.size() != message.path("tool_calls").size()) {
        fields.add("messages[" + index + "].tool_calls without a name and a result for each");
      }
      index += 1 + resultIndexes.size();
    }
    return fields;
  }

  /**
   * Returns the request's prompt, in which the caller's tool calls and results are typed. {@link
   * ModelRequest#messages()} has only their text, at the same indexes after any system prompt.
   */
  static List<ChatMessage> readMessages(ModelRequest request) {
    JsonNode chatMessages = OpenAiFieldMapper.getChatRequest(request).path("messages");
    if (chatMessages.findValue("tool_call_id") == null) {
      return request.messages();
    }
    List<ChatMessage> messages = new ArrayList<>(request.messages());
    int offset = request.system() == null ? 0 : 1;
    for (int index = 0; index < chatMessages.size(); index++) {
      List<ToolUse> uses = new ArrayList<>();
      for (int resultIndex : findResultIndexes(chatMessages, index)) {
        // The caller's id may be one that the provider rejects.
        ToolUse use =
            readCall(
                String.format(Locale.ROOT, "c%08d", resultIndex),
                chatMessages.path(index).path("tool_calls").path(uses.size()));
        uses.add(use);
        String result = request.messages().get(offset + resultIndex).content();
        messages.set(offset + index + uses.size(), ChatMessage.ofToolResult(use, result, false));
      }
      if (!uses.isEmpty()) {
        String text = messages.get(offset + index).content();
        messages.set(offset + index, ChatMessage.ofToolUses(text, uses, null));
      }
    }
    return messages;
  }

  /** Returns {@code uses} as OpenAI {@code tool_calls}. A call without an id gets a random one. */
  static ArrayNode formatCalls(List<ToolUse> uses) {
    ArrayNode calls = Json.object().arrayNode();
    for (ToolUse use : uses) {
      String id =
          use.id().isEmpty() ? "call_" + UUID.randomUUID().toString().replace("-", "") : use.id();
      calls.add(formatCall(id, use.name(), use.arguments()));
    }
    return calls;
  }

  /** Returns one element of {@code tool_calls}. Textual {@code arguments} are malformed JSON. */
  static ObjectNode formatCall(String id, String name, JsonNode arguments) {
    ObjectNode call = Json.object().put("id", id).put("type", "function");
    call.putObject("function")
        .put("name", name)
        .put("arguments", arguments.isTextual() ? arguments.textValue() : arguments.toString());
    return call;
  }

  private static ToolUse readCall(String id, JsonNode call) {
    ToolUse use = ResponseParsing.parseToolUse(call.path("id"), call.path("function"), "arguments");
    return ToolUse.of(id, use.name(), use.arguments().isObject() ? use.arguments() : Json.object());
  }

  /**
   * Returns the index of the result of each call of the message at {@code index}. The results
   * follow it directly, in any order. A call without a name or a result is omitted.
   */
  private static List<Integer> findResultIndexes(JsonNode messages, int index) {
    JsonNode calls = messages.path(index).path("tool_calls");
    Map<String, Deque<Integer>> indexesById = new HashMap<>();
    for (int next = index + 1;
        next <= index + calls.size() && isResult(messages.path(next));
        next++) {
      String id = messages.path(next).path("tool_call_id").textValue();
      indexesById.computeIfAbsent(id, absent -> new ArrayDeque<>()).add(next);
    }
    List<Integer> resultIndexes = new ArrayList<>();
    for (int callIndex = 0; callIndex < calls.size(); callIndex++) {
      JsonNode call = calls.path(callIndex);
      Deque<Integer> candidates = indexesById.get(call.path("id").asText());
      if (hasFunctionName(call) && candidates != null && !candidates.isEmpty()) {
        resultIndexes.add(candidates.remove());
      }
    }
    return resultIndexes;
  }

  private static boolean isChoiceValid(JsonNode choice, boolean hasTools) {
    String mode = choice.asText("auto");
    boolean requiresCall = mode.equals("required") || hasFunctionName(choice);
    return requiresCall ? hasTools : mode.equals("auto") || mode.equals("none");
  }

  private static boolean isResult(JsonNode message) {
    return message.path("role").asText().equals("tool");
  }

  private static boolean hasFunctionName(JsonNode node) {
    return node.at("/function/name").isTextual();
  }
}
