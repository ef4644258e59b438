package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.annotation.Nullable;

/** OpenAI's Responses API, without server-side state. */
final class ResponsesAdapter extends AbstractOpenAiAdapter {

  /** Any other reason for an unfinished response is a transient server error. */
  private static final Map<String, Outcome> OUTCOME_BY_INCOMPLETE_REASON =
      Map.of(
          "max_output_tokens", Outcome.TRUNCATED,
          "max_tokens", Outcome.TRUNCATED,
          "content_filter", Outcome.REFUSED);

  private final ResponsesRequestBuilder requestBuilder;

  ResponsesAdapter(ProviderSettings settings) {
    super(settings, "/responses");
    this.requestBuilder = new ResponsesRequestBuilder(settings, server);
  }

  @Override
  public ObjectNode buildBody(ModelRequest request) {
    return requestBuilder.buildBody(request);
  }

  @Override
  public Answer parseAnswer(ModelRequest request, int status, JsonNode body) {
    requireFinished(body);
    JsonNode items = body.path("output");
    List<ToolUse> uses = new ArrayList<>();
    for (JsonNode call : ResponseParsing.filterItems(items, ResponsesRequestBuilder::isCall)) {
      uses.add(ResponseParsing.parseToolUse(call.path("call_id"), call, "arguments"));
    }
    StringBuilder text = new StringBuilder();
    for (JsonNode message : listItems(items, "message")) {
      if (!uses.isEmpty() || !isCommentary(message)) {
        text.append(ResponseParsing.joinContent(message.path("content")));
      }
    }
    return uses.isEmpty()
        ? ResponseParsing.createAnswer(text.toString(), body.path("model"))
        : ResponseParsing.createToolAnswer(
            request, text.toString(), uses, () -> createState(items, uses), body.path("model"));
  }

  /** Commentary is a progress note that precedes the answer or a call. */
  static boolean isCommentary(JsonNode item) {
    return item.path("phase").asText().equals("commentary");
  }

  private static void requireFinished(JsonNode body) {
    for (JsonNode message : listItems(body.path("output"), "message")) {
      String refusal = ResponseParsing.getText(message.path("content").findPath("refusal"));
      if (!refusal.isBlank()) {
        throw ResponseParsing.createStopError(Outcome.REFUSED, "refusal", refusal);
      }
    }
    String status = body.path("status").asText("completed");
    if (!status.equals("completed")) {
      String reason = body.at("/incomplete_details/reason").asText(status);
      throw ResponseParsing.createStopError(
          OUTCOME_BY_INCOMPLETE_REASON.getOrDefault(reason, Outcome.TRANSIENT), reason, "");
    }
  }

  /** The server stores nothing, so it rejects a reasoning item without its encrypted content. */
  private static @Nullable JsonNode createState(JsonNode items, List<ToolUse> uses) {
    List<JsonNode> reasoningItems = listItems(items, "reasoning");
    boolean isReplayable =
        !reasoningItems.isEmpty()
            && reasoningItems.stream().allMatch(item -> item.hasNonNull("encrypted_content"));
    return isReplayable
        ? WireFormat.OPENAI_RESPONSES
            .createState(uses)
            .set(ResponsesRequestBuilder.STORED_ITEMS, items)
        : null;
  }

  private static List<JsonNode> listItems(JsonNode items, String type) {
    return ResponseParsing.filterItems(items, item -> item.path("type").asText().equals(type));
  }

  @Override
  public StreamAccumulator createAccumulator() {
    return new ResponsesStreamAccumulator();
  }

  @Override
  public @Nullable Usage parseUsage(JsonNode body) {
    return ResponseParsing.parseUsage(
        body.path("usage"),
        List.of("input_tokens"),
        List.of("output_tokens"),
        "/input_tokens_details/cached_tokens");
  }
}
