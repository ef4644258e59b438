package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.StreamListener;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins {@code chat.completion.chunk} events into the equivalent {@code chat.completion}. */
final class OpenAiStreamAccumulator extends StreamAccumulator {
  private static final List<String> TEXT_FIELDS =
      List.of("content", "refusal", "reasoning_content");

  private final ObjectNode choice = body.putArray("choices").addObject();
  private final ObjectNode message = choice.putObject("message");
  private final Map<String, ObjectNode> callsByKey = new HashMap<>();
  private final Map<Integer, ObjectNode> latestCallsByIndex = new HashMap<>();
  private final Map<String, ObjectNode> reasoningDetails = new HashMap<>();
  private boolean hasOnlyChunks = true;

  @Override
  void addEvent(JsonNode chunk, StreamListener listener) {
    hasOnlyChunks &= chunk.has("choices") || chunk.has("usage");
    copyIfPresent("model", chunk, body);
    copyIfPresent("usage", chunk, body);
    copyIfPresent("finish_reason", chunk.at("/choices/0"), choice);
    JsonNode delta = chunk.at("/choices/0/delta");
    for (String field : TEXT_FIELDS) {
      if (delta.hasNonNull(field)) {
        appendText(message, field, ResponseParsing.joinContent(delta.path(field)));
      }
    }
    delta.path("reasoning_details").forEach(this::addReasoningDetail);
    delta.path("tool_calls").forEach(this::addToolCallDelta);
    String text = ResponseParsing.joinContent(delta.path("content"));
    if (!text.isEmpty()) {
      listener.onText(text);
    } else if (hasGeneratedData(delta)) {
      listener.onActivity();
    }
  }

  @Override
  boolean isComplete() {
    return choice.has("finish_reason");
  }

  /** Some servers send no finish reason. An event that is not a chunk may have been an error. */
  @Override
  boolean isCompleteAtEndMarker() {
    return hasOnlyChunks;
  }

  /** Servers have many names for reasoning, so every field but the role counts. */
  private static boolean hasGeneratedData(JsonNode delta) {
    for (String field : JsonNodes.getKeys(delta)) {
      JsonNode value = delta.get(field);
      if (!field.equals("role")
          && (value.size() > 0 || !ResponseParsing.getText(value).isEmpty())) {
        return true;
      }
    }
    return false;
  }

  /** OpenRouter streams the text of one detail in fragments, and its signature in the last. */
  private void addReasoningDetail(JsonNode fragment) {
    String key = fragment.path("index") + ":" + fragment.path("type") + ":" + fragment.path("id");
    ObjectNode detail =
        reasoningDetails.computeIfAbsent(
            key, absent -> message.withArray("reasoning_details").addObject());
    for (String field : JsonNodes.getKeys(fragment)) {
      if (field.equals("text") || field.equals("summary")) {
        appendText(detail, field, ResponseParsing.getText(fragment.path(field)));
      } else if (fragment.hasNonNull(field)) {
        detail.set(field, fragment.get(field));
      }
    }
  }

  /** Some servers omit {@code index}, or repeat 0, so a new {@code id} also starts a call. */
  private void addToolCallDelta(JsonNode delta) {
    String id = ResponseParsing.getText(delta.path("id"));
    int index = delta.path("index").asInt(-1);
    ObjectNode call = latestCallsByIndex.get(index);
    if (call == null || !id.isEmpty()) {
      call =
          callsByKey.computeIfAbsent(
              index + ":" + id,
              absent -> message.withArray("tool_calls").addObject().put("type", "function"));
      latestCallsByIndex.put(index, call);
    }
    copyIfPresent("id", delta, call);
    copyIfPresent("extra_content", delta, call);
    ObjectNode function = call.with("function");
    copyIfPresent("name", delta.path("function"), function);
    JsonNode arguments = delta.at("/function/arguments");
    appendText(
        function,
        "arguments",
        arguments.isObject() ? arguments.toString() : ResponseParsing.getText(arguments));
  }
}
