package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.StreamListener;
import java.util.Set;

/** Reads a stream of the Responses API, whose last event contains the whole response. */
final class ResponsesStreamAccumulator extends StreamAccumulator {
  private static final Set<String> LAST_EVENT_TYPES =
      Set.of("response.completed", "response.incomplete", "response.failed");

  private boolean isInCommentary;
  private boolean isComplete;

  @Override
  void addEvent(JsonNode event, StreamListener listener) {
    String type = event.path("type").asText();
    if (isLastEvent(event) && event.path("response").isObject()) {
      body.put("status", type.substring(type.indexOf('.') + 1));
      body.setAll((ObjectNode) event.get("response"));
      isComplete = true;
    } else if (type.equals("response.output_item.added")) {
      isInCommentary = ResponsesAdapter.isCommentary(event.path("item"));
      listener.onActivity();
    } else if (type.equals("response.output_text.delta") && !isInCommentary) {
      listener.onText(ResponseParsing.getText(event.path("delta")));
    } else if (type.endsWith(".delta") || type.equals("response.output_item.done")) {
      listener.onActivity();
    }
  }

  @Override
  boolean isComplete() {
    return isComplete;
  }

  @Override
  boolean isLastEvent(JsonNode event) {
    return LAST_EVENT_TYPES.contains(event.path("type").asText());
  }

  @Override
  boolean repeatsAnswerAtEnd() {
    return true;
  }
}
