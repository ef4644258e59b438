package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import java.util.Locale;
import java.util.Map;

/** Builds stateless requests for OpenAI's Responses API. */
final class ResponsesRequestBuilder {
  static final Map<String, String> CHAT_FIELDS =
      Map.of(
          "temperature", "temperature",
          "top_p", "top_p",
          "max_tokens", "max_output_tokens",
          "max_completion_tokens", "max_output_tokens",
          "service_tier", "service_tier",
          "prompt_cache_key", "prompt_cache_key",
          "reasoning_effort", "reasoning_effort");

  /** The field of a provider state that holds the response's output items. */
  static final String STORED_ITEMS = "items";

  private final ProviderSettings settings;
  private final OpenAiServer server;
  private final OpenAiOutputFormat outputFormat;

  ResponsesRequestBuilder(ProviderSettings settings, OpenAiServer server) {
    this.settings = settings;
    this.server = server;
    this.outputFormat = new OpenAiOutputFormat(settings, server);
  }

  static boolean isCall(JsonNode item) {
    return item.path("type").asText().equals("function_call");
  }

  ObjectNode buildBody(ModelRequest request) {
    ToolOffer offer = ToolOffer.fromRequest(request);
    StructuredOutputMode outputMode = outputFormat.selectMode(request, !offer.isEmpty());
    NormalizedPrompt prompt =
        new NormalizedPrompt(
            request,
            WireFormat.OPENAI_RESPONSES,
            outputMode.getInstruction(request),
            settings.filterImageMimeTypes(ImageInput.COMMON_MIME_TYPES));
    ObjectNode body = Json.object().put("model", settings.model()).put("store", false);
    body.put("stream", request.streamListener() != null);
    writeInput(prompt, body.putArray("input"));
    if (!offer.isEmpty()) {
      declareTools(offer, body);
    }
    ProviderSchemaConverter converter = outputMode.getNativeSchema();
    if (converter != null) {
      ObjectNode format = outputFormat.buildResponseFormat(converter, request);
      JsonNode spec = format.remove("json_schema");
      body.putObject("text")
          .set("format", spec == null ? format : format.setAll((ObjectNode) spec));
    }
    OpenAiFieldMapper.copyMappedFields(request, CHAT_FIELDS, body);
    if (body.has("reasoning_effort")) {
      body.putObject("reasoning").set("effort", body.remove("reasoning_effort"));
    }
    return body;
  }

  private void declareTools(ToolOffer offer, ObjectNode body) {
    ArrayNode tools = body.putArray("tools");
    for (ToolDefinition tool : offer.getTools()) {
      // The default is strict, which makes every optional argument required.
      ObjectNode declaration = tools.addObject().put("type", "function").put("strict", false);
      declaration.setAll(ToolSchemas.buildDeclaration(tool, "parameters"));
    }
    if (offer.getRequiredName() != null) {
      body.putObject("tool_choice").put("type", "function").put("name", offer.getRequiredName());
    } else if (offer.getChoice() != ToolOffer.Choice.AUTO) {
      body.put("tool_choice", offer.getChoice().name().toLowerCase(Locale.ROOT));
    }
    if (!offer.allowsParallelCalls()) {
      body.put("parallel_tool_calls", false);
    }
    if (server.acceptsEncryptedReasoning()) {
      body.putArray("include").add("reasoning.encrypted_content");
    }
  }

  /** The system text is a message, because JSON mode does not search {@code instructions}. */
  private static void writeInput(NormalizedPrompt prompt, ArrayNode input) {
    addTextMessage("system", prompt.getSystemText(), input);
    for (NormalizedPrompt.Turn turn : prompt.getTurns()) {
      ToolRound round = turn.getToolRound();
      if (round != null) {
        writeRound(turn.getText(), round, input);
      } else if (turn.getImages().isEmpty()) {
        addTextMessage(turn.getRole("assistant"), turn.getText(), input);
      } else {
        writeParts(turn, input.addObject().put("role", "user").putArray("content"));
      }
    }
  }

  private static void writeParts(NormalizedPrompt.Turn turn, ArrayNode parts) {
    if (!turn.getText().isEmpty()) {
      parts.addObject().put("type", "input_text").put("text", turn.getText());
    }
    for (ImageInput image : turn.getImages()) {
      parts
          .addObject()
          .put("type", "input_image")
          .put("image_url", image.getUrl())
          .put("detail", "auto");
    }
  }

  /** A foreign call has no item id, because the API would look for its reasoning item. */
  private static void writeRound(String text, ToolRound round, ArrayNode input) {
    if (round.getState().isMissingNode()) {
      addTextMessage("assistant", text, input);
      round.getCalls().forEach(call -> writeCall(call, input.addObject()));
    } else {
      round.replayItems(
          round.getState().path(STORED_ITEMS),
          ResponsesRequestBuilder::isCall,
          ResponsesRequestBuilder::writeCall,
          input);
    }
    for (ToolRound.Call call : round.getCalls()) {
      input
          .addObject()
          .put("type", "function_call_output")
          .put("call_id", call.getId())
          .put("output", call.getLabeledResult());
    }
  }

  private static void writeCall(ToolRound.Call call, ObjectNode item) {
    item.put("type", "function_call")
        .put("call_id", call.getId())
        .put("name", call.getName())
        .put("arguments", call.getArguments().toString());
  }

  private static void addTextMessage(String role, String text, ArrayNode input) {
    if (!text.isEmpty()) {
      input.addObject().put("role", role).put("content", text);
    }
  }
}
