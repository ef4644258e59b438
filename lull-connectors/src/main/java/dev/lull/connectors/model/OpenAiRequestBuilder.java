package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds chat completion requests, from Lull's prompt or from a caller's chat request. */
final class OpenAiRequestBuilder {
  private static final String REASONING_FIELD = "reasoning_content";

  private final ProviderSettings settings;
  private final OpenAiServer server;
  private final OpenAiOutputFormat outputFormat;

  OpenAiRequestBuilder(ProviderSettings settings, OpenAiServer server) {
    this.settings = settings;
    this.server = server;
    this.outputFormat = new OpenAiOutputFormat(settings, server);
  }

  ObjectNode buildBody(ModelRequest request) {
    StructuredOutputMode format = outputFormat.selectMode(request, !request.tools().isEmpty());
    JsonNode chat = OpenAiFieldMapper.getChatRequest(request);
    ObjectNode body = Json.object();
    if (chat.isObject()) {
      body.setAll((ObjectNode) chat);
      body.remove(List.of("stream_options", "response_format"));
      copyMessages(request, format.getInstruction(request), body.putArray("messages"));
    } else {
      Set<String> imageMimeTypes = settings.filterImageMimeTypes(ImageInput.COMMON_MIME_TYPES);
      NormalizedPrompt prompt =
          new NormalizedPrompt(
              request, WireFormat.OPENAI_CHAT, format.getInstruction(request), imageMimeTypes);
      writeMessages(prompt, body.putArray("messages"));
    }
    if (!request.tools().isEmpty()) {
      OpenAiTools.declareTools(request, body);
    }
    if (chat.isObject() || body.has("tools")) {
      adaptReasoning(body.path("messages"));
    }
    // Some servers stream when the field is absent. Others reject stream_options without it.
    boolean isStreamed = request.streamListener() != null && !settings.patch().has("stream");
    body.put("model", settings.model()).put("stream", isStreamed);
    if (isStreamed && server.acceptsStreamOptions()) {
      body.putObject("stream_options").put("include_usage", true);
    }
    ProviderSchemaConverter converter = format.getNativeSchema();
    if (converter != null) {
      body.set("response_format", outputFormat.buildResponseFormat(converter, request));
    }
    return body;
  }

  private static void writeMessages(NormalizedPrompt prompt, ArrayNode messages) {
    addSystemMessage(prompt.getSystemText(), messages);
    for (NormalizedPrompt.Turn turn : prompt.getTurns()) {
      ToolRound round = turn.getToolRound();
      if (round != null) {
        OpenAiTools.writeRound(turn.getText(), round, messages);
        continue;
      }
      ObjectNode message = messages.addObject().put("role", turn.getRole("assistant"));
      if (turn.getImages().isEmpty()) {
        message.put("content", turn.getText());
        continue;
      }
      ArrayNode parts = message.putArray("content");
      if (!turn.getText().isEmpty()) {
        parts.add(createTextPart(turn.getText()));
      }
      for (ImageInput image : turn.getImages()) {
        parts
            .addObject()
            .put("type", "image_url")
            .putObject("image_url")
            .put("url", image.getUrl());
      }
    }
  }

  private void copyMessages(ModelRequest request, String instruction, ArrayNode messages) {
    String system = request.system();
    addSystemMessage(
        (system == null ? instruction : system + "\n\n" + instruction).strip(), messages);
    for (JsonNode message : OpenAiFieldMapper.getChatRequest(request).path("messages")) {
      messages.add(settings.images() ? message.deepCopy() : replaceImages(message));
    }
    List<ChatMessage> toolMessages = request.toolMessages();
    Set<String> usedIds = new HashSet<>();
    for (int index = 0; index < toolMessages.size(); index++) {
      ChatMessage message = toolMessages.get(index);
      if (!message.toolUses().isEmpty()) {
        ToolRound round = new ToolRound(toolMessages, index, WireFormat.OPENAI_CHAT, usedIds);
        OpenAiTools.writeRound(message.content(), round, messages);
      }
    }
    request.repair().forEach(message -> messages.add(NormalizedPrompt.toJson(message)));
  }

  /**
   * Adds the placeholders that DeepSeek and Gemini require in place of missing reasoning, which
   * occurs when the caller drops it or another model made the tool call.
   */
  private void adaptReasoning(JsonNode messages) {
    if (server.requiresThoughtSignature()) {
      OpenAiTools.addMissingSignatures(messages);
    }
    boolean isRequired = server.requiresReasoning() && messages.findValue("tool_calls") != null;
    for (JsonNode message : messages) {
      if (!message.path("role").asText().equals("assistant")) {
        continue;
      }
      if (server.rejectsReasoning()) {
        ((ObjectNode) message).remove(REASONING_FIELD);
      } else if (isRequired && !message.hasNonNull(REASONING_FIELD)) {
        ((ObjectNode) message).put(REASONING_FIELD, "");
      }
    }
  }

  private static JsonNode replaceImages(JsonNode message) {
    JsonNode copy = message.deepCopy();
    JsonNode parts = copy.path("content");
    for (int index = 0; index < parts.size(); index++) {
      if (parts.path(index).has("image_url")) {
        ((ArrayNode) parts).set(index, createTextPart("[an image that you cannot see]"));
      }
    }
    return copy;
  }

  private static void addSystemMessage(String text, ArrayNode messages) {
    if (!text.isEmpty()) {
      messages.addObject().put("role", "system").put("content", text);
    }
  }

  private static ObjectNode createTextPart(String text) {
    return Json.object().put("type", "text").put("text", text);
  }
}
