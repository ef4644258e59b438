package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** The tools that one request offers a model, and the constraints on its choice. Immutable. */
final class ToolOffer {
  /** Whether the model may, must not or must call a tool. */
  enum Choice {
    AUTO,
    NONE,
    REQUIRED
  }

  private static final ToolOffer EMPTY = new ToolOffer(List.of(), Choice.AUTO, null, true);

  private final List<ToolDefinition> tools;
  private final Choice choice;
  private final @Nullable String requiredName;
  private final boolean allowsParallelCalls;

  private ToolOffer(
      List<ToolDefinition> tools,
      Choice choice,
      @Nullable String requiredName,
      boolean allowsParallelCalls) {
    this.tools = tools;
    this.choice = choice;
    this.requiredName = requiredName;
    this.allowsParallelCalls = allowsParallelCalls;
  }

  /** Returns whether {@code request} offers any tool. */
  static boolean hasTools(ModelRequest request) {
    return !request.tools().isEmpty()
        || !OpenAiFieldMapper.getChatRequest(request).path("tools").isEmpty();
  }

  /** Returns the tools of the bot or step or, if it has none, those of the chat request. */
  static ToolOffer fromRequest(ModelRequest request) {
    if (request.tools().isEmpty()) {
      return fromChatRequest(OpenAiFieldMapper.getChatRequest(request));
    }
    return new ToolOffer(
        request.tools(), request.mayCallTools() ? Choice.AUTO : Choice.NONE, null, true);
  }

  private static ToolOffer fromChatRequest(JsonNode chat) {
    if (chat.path("tools").isEmpty()) {
      return EMPTY;
    }
    List<ToolDefinition> tools = new ArrayList<>();
    for (JsonNode tool : chat.path("tools")) {
      JsonNode function = tool.path("function");
      JsonNode parameters = function.path("parameters");
      tools.add(
          ToolDefinition.of(
              ResponseParsing.getText(function.path("name")),
              ResponseParsing.getText(function.path("description")),
              parameters.isObject() ? parameters : Json.object()));
    }
    String mode = chat.path("tool_choice").asText();
    String requiredName = chat.at("/tool_choice/function/name").textValue();
    Choice choice = mode.equals("none") ? Choice.NONE : Choice.AUTO;
    return new ToolOffer(
        tools,
        requiredName != null || mode.equals("required") ? Choice.REQUIRED : choice,
        requiredName,
        chat.path("parallel_tool_calls").asBoolean(true));
  }

  boolean isEmpty() {
    return tools.isEmpty();
  }

  List<ToolDefinition> getTools() {
    return tools;
  }

  Choice getChoice() {
    return choice;
  }

  /** Returns the tool that the model must call, or null if it may select one. */
  @Nullable
  String getRequiredName() {
    return requiredName;
  }

  boolean allowsParallelCalls() {
    return allowsParallelCalls;
  }
}
