package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.WebhookSigner;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** A user's own bot or agent behind a URL. It receives the complete turn or run. */
final class CustomHttpAdapter implements ProviderAdapter {
  static final Map<String, String> CHAT_FIELDS =
      Map.of(
          "temperature", "temperature",
          "top_p", "top_p",
          "max_tokens", "max_tokens",
          "max_completion_tokens", "max_tokens",
          "stop", "stop");

  private static final int NO_CONTENT = 204;

  private final ProviderSettings settings;
  private final HttpUrl url;
  private final WebhookSigner signer;

  CustomHttpAdapter(ProviderSettings settings) {
    HttpUrl configuredUrl = settings.parsedUrl();
    if (configuredUrl == null) {
      throw LullException.invalid("url is required for the http provider");
    }
    this.settings = settings;
    this.url = configuredUrl;
    this.signer = new WebhookSigner(settings.secret());
  }

  @Override
  public HttpUrl getBaseUrl() {
    return url;
  }

  @Override
  public ObjectNode buildBody(ModelRequest request) {
    ObjectNode body = Json.object().put("id", request.id()).put("attempt", request.attempt());
    putIfPresent(body, "model", settings.model());
    putIfPresent(body, "bot", request.bot());
    putIfPresent(body, "conversation", request.conversation());
    ArrayNode messages = body.putArray("messages");
    request.messages().forEach(message -> messages.add(buildMessage(message)));
    for (ToolDefinition tool : request.tools()) {
      body.withArray("tools")
          .addObject()
          .put("name", tool.name())
          .put("description", tool.description())
          .set("parameters", tool.parameters());
    }
    if (!request.tools().isEmpty() && !request.mayCallTools()) {
      body.put("tool_choice", "none");
    }
    putIfPresent(body, "unanswered", request.unanswered().isEmpty() ? null : request.unanswered());
    putIfPresent(body, "input", request.input());
    putIfPresent(body, "schema", request.schema());
    OpenAiFieldMapper.copyMappedFields(request, CHAT_FIELDS, body);
    return body;
  }

  private static ObjectNode buildMessage(ChatMessage message) {
    ObjectNode json = NormalizedPrompt.toJson(message);
    for (ToolUse use : message.toolUses()) {
      json.withArray("tool_calls")
          .addObject()
          .put("id", use.id())
          .put("name", use.name())
          .set("arguments", use.arguments());
    }
    ToolUse answeredUse = message.answeredUse();
    if (answeredUse != null) {
      json.put("tool_call_id", answeredUse.id())
          .put("name", answeredUse.name())
          .put("is_error", message.isError());
    }
    return json;
  }

  private static void putIfPresent(ObjectNode body, String field, @Nullable Object value) {
    if (value != null) {
      body.putPOJO(field, value);
    }
  }

  @Override
  public HttpRequestSpec buildRequest(ModelRequest request, ObjectNode body) {
    HttpRequestSpec httpRequest =
        settings.addAuthorization(HttpRequestSpec.post(url), "Authorization", "Bearer ");
    return signer.signRequest(
        httpRequest, request.idempotencyKey(), Instant.now(), JsonCodec.toBytes(body));
  }

  @Override
  public Answer parseAnswer(ModelRequest request, int status, JsonNode body) {
    JsonNode output = body.path("output");
    boolean isSilent =
        !body.hasNonNull("output") || (output.isTextual() && output.asText().isBlank());
    boolean requestsPause = body.path("pause").asBoolean();
    List<ToolUse> uses = parseUses(request, body);
    if (isSilent && !requestsPause && uses.isEmpty() && status != NO_CONTENT) {
      throw new UnusableAnswerException(
          Outcome.TRANSIENT,
          "empty_answer",
          "the response has no \"output\"; respond with 204 to send no reply");
    }
    Answer answer = (isSilent ? Answer.silence() : Answer.json(output)).withToolUses(uses);
    return requestsPause ? answer.thenPause() : answer;
  }

  /** A bot that is offered no tools may use the field for its own purposes. */
  private static List<ToolUse> parseUses(ModelRequest request, JsonNode body) {
    List<ToolUse> uses = new ArrayList<>();
    if (!request.tools().isEmpty()) {
      body.path("tool_calls")
          .forEach(
              call -> uses.add(ResponseParsing.parseToolUse(call.path("id"), call, "arguments")));
    }
    return uses;
  }

  /** The {@code code} of a bot's error is application-defined, and not an HTTP status. */
  @Override
  public Outcome classifyError(ProviderError error) {
    return error.isInSuccessResponse() ? Outcome.TRANSIENT : error.classifyByStatus();
  }

  @Override
  public @Nullable Usage parseUsage(JsonNode body) {
    return ResponseParsing.parseUsage(
        body.path("usage"),
        List.of("input_tokens"),
        List.of("output_tokens"),
        "/cached_input_tokens");
  }
}
