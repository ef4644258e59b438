package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Anthropic's Messages API. */
final class AnthropicAdapter implements ProviderAdapter {
  static final Map<String, String> CHAT_FIELDS =
      Map.of(
          "temperature", "temperature",
          "top_p", "top_p",
          "max_tokens", "max_tokens",
          "max_completion_tokens", "max_tokens",
          "stop", "stop_sequences");

  private static final Map<String, Outcome> OUTCOME_BY_STOP_REASON =
      Map.of(
          "max_tokens", Outcome.TRUNCATED,
          "model_context_window_exceeded", Outcome.TRUNCATED,
          "pause_turn", Outcome.TRUNCATED,
          "refusal", Outcome.REFUSED);

  /** The API rejects a tool if one of its top-level properties has any other name. */
  private static final Pattern PROPERTY_NAME = Pattern.compile("[a-zA-Z0-9_.-]{1,64}");

  private final ProviderSettings settings;
  private final String model;
  private final AnthropicParameters parameters;
  private final HttpUrl baseUrl;
  private final HttpUrl endpoint;

  AnthropicAdapter(ProviderSettings settings) {
    this.settings = settings;
    this.model = settings.requireModel();
    this.parameters = new AnthropicParameters(model, settings.patch());
    this.baseUrl = settings.getUrlOrDefault("https://api.anthropic.com");
    HttpUrl versioned = baseUrl.getPath().matches(".*/v1/*") ? baseUrl : baseUrl.appendPath("/v1");
    this.endpoint =
        baseUrl.getPath().endsWith("/messages") ? baseUrl : versioned.appendPath("/messages");
  }

  @Override
  public HttpUrl getBaseUrl() {
    return baseUrl;
  }

  @Override
  public ObjectNode buildBody(ModelRequest request) {
    StructuredOutputMode outputMode = selectOutputMode(request);
    ObjectNode body = buildTranscript(request, outputMode).getBody();
    ProviderSchemaConverter converter = outputMode.getNativeSchema();
    if (converter != null) {
      AnthropicSchema.splitMixedEnums(converter);
      ObjectNode field = body.putObject("output_config").putObject("format");
      field.put("type", "json_schema").set("schema", converter.getSchema());
    }
    OpenAiFieldMapper.copyMappedFields(request, CHAT_FIELDS, body);
    parameters.applyTo(body);
    if (request.streamListener() != null) {
      body.put("stream", true);
    }
    return body;
  }

  private StructuredOutputMode selectOutputMode(ModelRequest request) {
    return StructuredOutputMode.selectMode(
        request, settings, AnthropicSchema::acceptsConstraint, AnthropicSchema::acceptsShape);
  }

  private AnthropicTranscript buildTranscript(
      ModelRequest request, StructuredOutputMode outputMode) {
    NormalizedPrompt prompt =
        new NormalizedPrompt(
            request,
            WireFormat.ANTHROPIC,
            outputMode.getInstruction(request),
            settings.filterImageMimeTypes(ImageInput.COMMON_MIME_TYPES));
    ObjectNode body = Json.object().put("model", model);
    if (!prompt.getSystemText().isEmpty()) {
      body.put("system", prompt.getSystemText());
    }
    ToolOffer offer = ToolOffer.fromRequest(request);
    if (!offer.isEmpty()) {
      declareTools(offer, body);
    }
    return new AnthropicTranscript(body, prompt);
  }

  private static void declareTools(ToolOffer offer, ObjectNode body) {
    ArrayNode tools = body.putArray("tools");
    for (ToolDefinition tool : offer.getTools()) {
      tools.add(
          ToolSchemas.buildDeclaration(tool, "input_schema", PROPERTY_NAME.asMatchPredicate()));
    }
    ObjectNode choice = body.putObject("tool_choice");
    if (offer.getChoice() == ToolOffer.Choice.NONE) {
      choice.put("type", "none");
      return;
    }
    if (offer.getRequiredName() != null) {
      choice.put("type", "tool").put("name", offer.getRequiredName());
    } else {
      choice.put("type", offer.getChoice() == ToolOffer.Choice.REQUIRED ? "any" : "auto");
    }
    if (!offer.allowsParallelCalls()) {
      choice.put("disable_parallel_tool_use", true);
    }
  }

  @Override
  public HttpRequestSpec buildRequest(ModelRequest request, ObjectNode body) {
    // With a thinking budget, the API rejects a tool loop that did not start with a thinking block.
    if (body.at("/thinking/type").asText().equals("enabled")
        && AnthropicTranscript.endsInLoopWithoutThinking(body.path("messages"))) {
      body.remove("thinking");
    }
    HttpRequestSpec httpRequest =
        HttpRequestSpec.post(endpoint)
            .setHeader("anthropic-version", "2023-06-01")
            .setJsonBody(body);
    return settings.addAuthorization(httpRequest, "x-api-key", "");
  }

  @Override
  public Answer parseAnswer(ModelRequest request, int status, JsonNode body) {
    String text = ResponseParsing.joinContent(body.path("content"));
    String stopReason = ResponseParsing.getText(body.path("stop_reason"));
    Outcome outcome = OUTCOME_BY_STOP_REASON.get(stopReason);
    if (outcome != null) {
      throw ResponseParsing.createStopError(
          outcome, stopReason, outcome == Outcome.REFUSED ? text : "");
    }
    JsonNode blocks = body.path("content");
    List<ToolUse> uses = new ArrayList<>();
    for (JsonNode block : ResponseParsing.filterItems(blocks, AnthropicTranscript::isToolUse)) {
      uses.add(ResponseParsing.parseToolUse(block.path("id"), block, "input"));
    }
    return uses.isEmpty()
        ? ResponseParsing.createAnswer(text, body.path("model"))
        : ResponseParsing.createToolAnswer(
            request, text, uses, () -> createState(request, blocks, uses), body.path("model"));
  }

  private @Nullable JsonNode createState(
      ModelRequest request, JsonNode blocks, List<ToolUse> uses) {
    return ResponseParsing.filterItems(blocks, AnthropicTranscript::isThinking).isEmpty()
        ? null
        : buildTranscript(request, selectOutputMode(request)).createState(blocks, uses);
  }

  @Override
  public StreamAccumulator createAccumulator() {
    return new AnthropicStreamAccumulator();
  }

  @Override
  public @Nullable Usage parseUsage(JsonNode body) {
    return ResponseParsing.parseUsage(
        body.path("usage"),
        List.of("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
        List.of("output_tokens"),
        "/cache_read_input_tokens");
  }

  @Override
  public Outcome classifyError(ProviderError error) {
    // Exhausted credit is reported as a 400 or a 429, depending on which limit was reached.
    boolean isOutOfCredit =
        error.getDetails().at("/details/error_code").asText().equals("enforced_spend_limit_reached")
            || error.getSearchText().contains("credit balance is too low")
            || error.getSearchText().contains("api usage limits");
    return isOutOfCredit ? Outcome.ACCOUNT : error.classifyByStatus();
  }
}
