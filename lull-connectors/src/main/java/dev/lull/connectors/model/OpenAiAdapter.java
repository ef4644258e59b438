package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** OpenAI's Chat Completions API, and compatible servers. */
final class OpenAiAdapter extends AbstractOpenAiAdapter {
  /** Lists only failures, because compatible servers use many names for normal completion. */
  private static final Map<String, Outcome> OUTCOME_BY_FINISH_REASON =
      Map.of(
          "length", Outcome.TRUNCATED,
          "model_length", Outcome.TRUNCATED,
          "content_filter", Outcome.REFUSED,
          "function_call", Outcome.INVALID,
          "error", Outcome.TRANSIENT,
          "abort", Outcome.TRANSIENT,
          "insufficient_system_resource", Outcome.TRANSIENT);

  private final OpenAiRequestBuilder requestBuilder;

  OpenAiAdapter(ProviderSettings settings) {
    super(settings, "/chat/completions");
    this.requestBuilder = new OpenAiRequestBuilder(settings, server);
  }

  @Override
  public ObjectNode buildBody(ModelRequest request) {
    return requestBuilder.buildBody(request);
  }

  @Override
  public Answer parseAnswer(ModelRequest request, int status, JsonNode body) {
    JsonNode choice = body.path("choices").path(0);
    requireFinished(choice);
    JsonNode message = choice.path("message");
    String text = ResponseParsing.joinContent(message.path("content"));
    JsonNode toolCalls = message.path("tool_calls");
    if (toolCalls.isEmpty()) {
      return ResponseParsing.createAnswer(text, body.path("model"));
    }
    if (!request.chat() || !request.tools().isEmpty()) {
      List<ToolUse> uses = OpenAiTools.parseUses(message);
      return ResponseParsing.createToolAnswer(
          request, text, uses, () -> OpenAiTools.createState(message, uses), body.path("model"));
    }
    return Answer.of(text)
        .withToolCalls(toolCalls)
        .withReasoning(message.path("reasoning_content").textValue())
        .withUpstreamModel(body.path("model").textValue());
  }

  private static void requireFinished(JsonNode choice) {
    JsonNode message = choice.path("message");
    String refusal =
        ResponseParsing.getText(message.path("refusal"))
            + ResponseParsing.getText(message.path("content").findPath("refusal"));
    if (!refusal.isBlank()) {
      throw ResponseParsing.createStopError(Outcome.REFUSED, "refusal", refusal);
    }
    String finishReason = ResponseParsing.getText(choice.path("finish_reason"));
    Outcome outcome = OUTCOME_BY_FINISH_REASON.get(finishReason);
    if (outcome != null) {
      throw ResponseParsing.createStopError(outcome, finishReason, "");
    }
  }

  @Override
  public StreamAccumulator createAccumulator() {
    return new OpenAiStreamAccumulator();
  }

  @Override
  public @Nullable Usage parseUsage(JsonNode body) {
    return ResponseParsing.parseUsage(
        body.path("usage"),
        List.of("prompt_tokens"),
        List.of("completion_tokens"),
        "/prompt_tokens_details/cached_tokens",
        "/prompt_cache_hit_tokens");
  }

  @Override
  public String getConfigurationHint(ProviderError error) {
    return requiresResponsesApi(error)
        ? "set \"api: responses\" on this model (in Java, ProviderType.OPENAI_RESPONSES)"
        : "";
  }

  @Override
  public String getInvalidOutput(ProviderError error) {
    return ResponseParsing.getText(error.getDetails().path("failed_generation"));
  }

  /** Returns whether chat completions rejected a request that the Responses API accepts. */
  private static boolean requiresResponsesApi(ProviderError error) {
    String text = error.getSearchText();
    boolean rejectsToolsWithReasoning =
        error.getDetails().path("param").asText().equals("reasoning_effort")
            && text.contains("tools");
    return rejectsToolsWithReasoning || text.contains("v1/responses");
  }
}
