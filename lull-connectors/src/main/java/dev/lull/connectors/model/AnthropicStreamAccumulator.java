package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.StreamListener;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins the events of Anthropic's Messages API into the equivalent message. */
final class AnthropicStreamAccumulator extends StreamAccumulator {
  private static final String PARTIAL_INPUT = "partial_json";

  /** A delta and its block have the same field name. */
  private static final List<String> TEXT_FIELDS =
      List.of("text", "thinking", "signature", PARTIAL_INPUT);

  private final ArrayNode content = body.putArray("content");
  private final Map<Integer, ObjectNode> blocksByIndex = new HashMap<>();

  @Override
  void addEvent(JsonNode event, StreamListener listener) {
    int index = event.path("index").asInt();
    switch (event.path("type").asText()) {
      case "message_start":
        copyIfPresent("model", event.path("message"), body);
        addUsage(event.at("/message/usage"));
        break;
      case "content_block_start":
        startBlock(index, event.path("content_block"), listener);
        break;
      case "content_block_delta":
        addDelta(index, event.path("delta"), listener);
        break;
      case "message_delta":
        copyIfPresent("stop_reason", event.path("delta"), body);
        addUsage(event.path("usage"));
        break;
      default:
        break;
    }
  }

  @Override
  boolean isComplete() {
    return body.has("stop_reason");
  }

  @Override
  boolean isLastEvent(JsonNode event) {
    return event.path("type").asText().equals("message_stop");
  }

  @Override
  ObjectNode buildBody() {
    super.buildBody();
    for (ObjectNode block : blocksByIndex.values()) {
      if (!block.path(PARTIAL_INPUT).asText().isBlank()) {
        ToolUse use = ResponseParsing.parseToolUse(block.path("id"), block, PARTIAL_INPUT);
        block.set("input", use.arguments());
      }
      block.remove(PARTIAL_INPUT);
    }
    return body;
  }

  private void startBlock(int index, JsonNode block, StreamListener listener) {
    if (block.isObject()) {
      content.add(block);
      blocksByIndex.put(index, (ObjectNode) block);
      reportOutput(block, block, listener);
    }
  }

  private void addDelta(int index, JsonNode delta, StreamListener listener) {
    ObjectNode block = blocksByIndex.get(index);
    if (block == null) {
      throw new UnusableAnswerException(
          Outcome.TRANSIENT,
          "incomplete_stream",
          "the event stream has no content_block_start for index " + index);
    }
    for (String field : TEXT_FIELDS) {
      if (delta.hasNonNull(field)) {
        appendText(block, field, ResponseParsing.getText(delta.path(field)));
      }
    }
    reportOutput(block, delta, listener);
  }

  private static void reportOutput(JsonNode block, JsonNode delta, StreamListener listener) {
    if (block.path("type").asText().equals("text")) {
      listener.onText(ResponseParsing.getText(delta.path("text")));
    } else {
      listener.onActivity();
    }
  }

  /** The counts are running totals, and a later event may omit some or set them to null. */
  private void addUsage(JsonNode usage) {
    for (String field : JsonNodes.getKeys(usage)) {
      if (usage.hasNonNull(field)) {
        body.with("usage").set(field, usage.get(field));
      }
    }
  }
}
