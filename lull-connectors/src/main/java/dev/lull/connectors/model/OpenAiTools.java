package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** Tool declarations, calls and results in the Chat Completions format. */
final class OpenAiTools {
  /** DeepSeek's reasoning and OpenRouter's signatures, which they require back. */
  private static final List<String> STATE_FIELDS =
      List.of("reasoning_content", "reasoning_details");

  /** The field of a call in which Gemini's compatible endpoint puts its signature. */
  private static final String EXTRA_CONTENT = "extra_content";

  private OpenAiTools() {}

  /** Declares the tools of a bot or step. A caller's choice does not apply to them. */
  static void declareTools(ModelRequest request, ObjectNode body) {
    ArrayNode tools = body.putArray("tools");
    for (ToolDefinition tool : request.tools()) {
      tools
          .addObject()
          .put("type", "function")
          .set("function", ToolSchemas.buildDeclaration(tool, "parameters"));
    }
    body.remove("tool_choice");
    if (!request.mayCallTools()) {
      body.put("tool_choice", "none");
    }
  }

  /** Appends the assistant message of {@code round}, and one message for each result. */
  static void writeRound(String text, ToolRound round, ArrayNode messages) {
    JsonNode state = round.getState();
    ObjectNode message =
        messages.addObject().put("role", "assistant").put("content", text.isBlank() ? null : text);
    copyStateFields(state, message);
    ArrayNode calls = message.putArray("tool_calls");
    for (ToolRound.Call call : round.getCalls()) {
      ObjectNode callJson =
          ChatToolMapper.formatCall(call.getId(), call.getName(), call.getArguments());
      JsonNode extraContent = state.path(EXTRA_CONTENT).path(calls.size());
      if (extraContent.isObject()) {
        callJson.set(EXTRA_CONTENT, extraContent);
      }
      calls.add(callJson);
      messages
          .addObject()
          .put("role", "tool")
          .put("tool_call_id", call.getId())
          .put("content", call.getLabeledResult());
    }
  }

  /** Adds the bypass signature to the first call of each message that Gemini did not sign. */
  static void addMissingSignatures(JsonNode messages) {
    for (JsonNode message : messages) {
      JsonNode call = message.path("tool_calls").path(0);
      if (call.isObject() && !call.hasNonNull(EXTRA_CONTENT)) {
        ((ObjectNode) call)
            .putObject(EXTRA_CONTENT)
            .putObject("google")
            .put("thought_signature", GeminiTools.BYPASS_SIGNATURE);
      }
    }
  }

  static List<ToolUse> parseUses(JsonNode message) {
    List<ToolUse> uses = new ArrayList<>();
    for (JsonNode call : message.path("tool_calls")) {
      uses.add(ResponseParsing.parseToolUse(call.path("id"), call.path("function"), "arguments"));
    }
    return uses;
  }

  /** Returns the fields of {@code message} that the server requires back, or null if none. */
  static @Nullable JsonNode createState(JsonNode message, List<ToolUse> uses) {
    boolean hasExtraContent = message.path("tool_calls").findValue(EXTRA_CONTENT) != null;
    if (!hasExtraContent && STATE_FIELDS.stream().noneMatch(message::hasNonNull)) {
      return null;
    }
    ObjectNode state = WireFormat.OPENAI_CHAT.createState(uses);
    copyStateFields(message, state);
    ArrayNode extraContents = state.putArray(EXTRA_CONTENT);
    message.path("tool_calls").forEach(call -> extraContents.add(call.get(EXTRA_CONTENT)));
    return state;
  }

  private static void copyStateFields(JsonNode source, ObjectNode target) {
    STATE_FIELDS.stream()
        .filter(source::hasNonNull)
        .forEach(field -> target.set(field, source.get(field)));
  }
}
