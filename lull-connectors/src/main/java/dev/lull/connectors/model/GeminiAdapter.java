package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.RetryAfterParser;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;
import javax.annotation.Nullable;

/** Google's generateContent API. */
final class GeminiAdapter implements ProviderAdapter {
  static final Map<String, String> CHAT_FIELDS =
      Map.of(
          "temperature", "temperature",
          "top_p", "topP",
          "max_tokens", "maxOutputTokens",
          "max_completion_tokens", "maxOutputTokens",
          "stop", "stopSequences",
          "seed", "seed");

  private static final Set<String> IMAGE_MIME_TYPES =
      Set.of("image/png", "image/jpeg", "image/webp", "image/heic", "image/heif");
  private static final Set<String> BOUND_KEYWORDS =
      Set.of("minimum", "maximum", "minItems", "maxItems");

  /**
   * Any other finish reason except STOP is transient. So is MALFORMED_FUNCTION_CALL: the response
   * has no call to report an error for, and a retry samples a new one.
   */
  private static final Map<String, Outcome> OUTCOME_BY_FINISH_REASON =
      Map.of(
          "MAX_TOKENS", Outcome.TRUNCATED,
          "SAFETY", Outcome.REFUSED,
          "IMAGE_SAFETY", Outcome.REFUSED,
          "IMAGE_PROHIBITED_CONTENT", Outcome.REFUSED,
          "IMAGE_RECITATION", Outcome.REFUSED,
          "RECITATION", Outcome.REFUSED,
          "BLOCKLIST", Outcome.REFUSED,
          "PROHIBITED_CONTENT", Outcome.REFUSED,
          "SPII", Outcome.REFUSED,
          "LANGUAGE", Outcome.PERMANENT);

  private final ProviderSettings settings;
  private final HttpUrl baseUrl;
  private final HttpUrl endpoint;
  private final HttpUrl streamEndpoint;

  GeminiAdapter(ProviderSettings settings) {
    this.settings = settings;
    this.baseUrl = settings.getUrlOrDefault("https://generativelanguage.googleapis.com");
    String model = HttpUrl.encodeComponent(settings.requireModel().replaceFirst("^models/", ""));
    HttpUrl versioned =
        baseUrl.getPath().matches(".*/v\\d.*") ? baseUrl : baseUrl.appendPath("/v1beta");
    this.endpoint = versioned.appendPath("/models/" + model + ":generateContent");
    this.streamEndpoint =
        versioned
            .appendPath("/models/" + model + ":streamGenerateContent")
            .withParameter("alt", "sse");
  }

  @Override
  public HttpUrl getBaseUrl() {
    return baseUrl;
  }

  @Override
  public ObjectNode buildBody(ModelRequest request) {
    ToolOffer offer = ToolOffer.fromRequest(request);
    // Models before Gemini 3 reject tools together with a JSON response type.
    StructuredOutputMode outputMode =
        StructuredOutputMode.selectMode(
            request, settings, GeminiAdapter::acceptsConstraint, anyShape -> offer.isEmpty());
    NormalizedPrompt prompt =
        new NormalizedPrompt(
            request,
            WireFormat.GEMINI,
            outputMode.getInstruction(request),
            settings.filterImageMimeTypes(IMAGE_MIME_TYPES));
    ObjectNode body = Json.object();
    if (!prompt.getSystemText().isEmpty()) {
      ArrayNode parts = body.putObject("systemInstruction").putArray("parts");
      parts.addObject().put("text", prompt.getSystemText());
    }
    ArrayNode contents = body.putArray("contents");
    for (NormalizedPrompt.Turn turn : prompt.getTurns()) {
      ToolRound round = turn.getToolRound();
      if (round == null) {
        contents.add(buildContent(turn));
      } else {
        GeminiTools.writeRound(turn.getText(), round, contents);
      }
    }
    if (!offer.isEmpty()) {
      GeminiTools.declareTools(offer, body);
    }
    ObjectNode config = body.putObject("generationConfig");
    ProviderSchemaConverter converter = outputMode.getNativeSchema();
    if (converter != null) {
      config
          .put("responseMimeType", "application/json")
          .set("responseJsonSchema", converter.getSchema());
    }
    OpenAiFieldMapper.copyMappedFields(request, CHAT_FIELDS, config);
    return body;
  }

  private static ObjectNode buildContent(NormalizedPrompt.Turn turn) {
    ObjectNode content = Json.object().put("role", turn.getRole("model"));
    ArrayNode parts = content.putArray("parts");
    for (ImageInput image : turn.getImages()) {
      ObjectNode data =
          image.isInline()
              ? parts.addObject().putObject("inlineData").put("data", image.getBase64Data())
              : parts.addObject().putObject("fileData").put("fileUri", image.getUrl());
      if (image.getMimeType() != null) {
        data.put("mimeType", image.getMimeType());
      }
    }
    if (!turn.getText().isEmpty()) {
      parts.addObject().put("text", turn.getText());
    }
    return content;
  }

  static boolean isThought(JsonNode part) {
    return part.path("thought").asBoolean();
  }

  private static boolean acceptsConstraint(String keyword, JsonNode value) {
    if (keyword.equals("enum")) {
      return !value.isEmpty()
          && StreamSupport.stream(value.spliterator(), false)
              .allMatch(choice -> choice.isTextual() || choice.isNumber());
    }
    return keyword.equals("format") || BOUND_KEYWORDS.contains(keyword);
  }

  @Override
  public HttpRequestSpec buildRequest(ModelRequest request, ObjectNode body) {
    HttpUrl url = request.streamListener() == null ? endpoint : streamEndpoint;
    return settings.addAuthorization(
        HttpRequestSpec.post(url).setJsonBody(body), "x-goog-api-key", "");
  }

  @Override
  public Answer parseAnswer(ModelRequest request, int status, JsonNode body) {
    String blockReason = ResponseParsing.getText(body.at("/promptFeedback/blockReason"));
    if (!blockReason.isEmpty()) {
      throw ResponseParsing.createStopError(
          Outcome.REFUSED, blockReason, "the prompt was blocked for " + blockReason);
    }
    JsonNode candidate = body.path("candidates").path(0);
    String finishReason = candidate.path("finishReason").asText("STOP");
    if (!finishReason.equals("STOP")) {
      throw ResponseParsing.createStopError(
          OUTCOME_BY_FINISH_REASON.getOrDefault(finishReason, Outcome.TRANSIENT), finishReason, "");
    }
    JsonNode parts = candidate.path("content").path("parts");
    String text = ResponseParsing.joinText(parts, part -> !isThought(part));
    List<ToolUse> uses = GeminiTools.parseUses(parts);
    JsonNode modelName = body.path("modelVersion");
    return uses.isEmpty()
        ? ResponseParsing.createAnswer(text, modelName)
        : ResponseParsing.createToolAnswer(
            request, text, uses, () -> GeminiTools.createState(parts, uses), modelName);
  }

  @Override
  public StreamAccumulator createAccumulator() {
    return new GeminiStreamAccumulator();
  }

  @Override
  public @Nullable Usage parseUsage(JsonNode body) {
    return ResponseParsing.parseUsage(
        body.path("usageMetadata"),
        List.of("promptTokenCount"),
        List.of("candidatesTokenCount", "thoughtsTokenCount"),
        "/cachedContentTokenCount");
  }

  @Override
  public Outcome classifyError(ProviderError error) {
    JsonNode details = error.getDetails().path("details");
    boolean isKeyInvalid = details.findValuesAsText("reason").contains("API_KEY_INVALID");
    boolean isDailyQuotaExhausted =
        details.findValuesAsText("quotaId").stream()
            .anyMatch(quota -> quota.contains("PerDay") || quota.contains("Daily"));
    boolean isAccountError =
        isKeyInvalid || isDailyQuotaExhausted || error.hasName("FAILED_PRECONDITION");
    return isAccountError ? Outcome.ACCOUNT : error.classifyByStatus();
  }

  @Override
  public @Nullable Duration findRetryAfter(ProviderError error) {
    String delay = ResponseParsing.getText(error.getDetails().findPath("retryDelay"));
    return RetryAfterParser.parseSeconds(delay.replaceFirst("s$", ""));
  }
}
