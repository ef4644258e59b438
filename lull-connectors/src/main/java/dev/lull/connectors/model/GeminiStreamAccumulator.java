package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.StreamListener;

/** Joins Gemini's partial responses, each of which has only the new parts, into one. */
final class GeminiStreamAccumulator extends StreamAccumulator {
  private final ObjectNode candidate = body.putArray("candidates").addObject();
  private final ArrayNode parts = candidate.putObject("content").putArray("parts");

  @Override
  void addEvent(JsonNode event, StreamListener listener) {
    copyIfPresent("modelVersion", event, body);
    copyIfPresent("usageMetadata", event, body);
    copyIfPresent("promptFeedback", event, body);
    copyIfPresent("finishReason", event.at("/candidates/0"), candidate);
    for (JsonNode part : event.at("/candidates/0/content/parts")) {
      addPart(part);
      if (part.has("text") && !GeminiAdapter.isThought(part)) {
        listener.onText(ResponseParsing.getText(part.path("text")));
      } else {
        listener.onActivity();
      }
    }
  }

  @Override
  boolean isComplete() {
    return candidate.has("finishReason") || body.path("promptFeedback").has("blockReason");
  }

  /** Merges consecutive text, except that a signed part must be returned as it was received. */
  private void addPart(JsonNode part) {
    JsonNode lastPart = parts.path(parts.size() - 1);
    String text = ResponseParsing.getText(part.path("text"));
    if (isPlainText(part)
        && isPlainText(lastPart)
        && GeminiAdapter.isThought(part) == GeminiAdapter.isThought(lastPart)) {
      appendText((ObjectNode) lastPart, "text", text);
    } else if (!isPlainText(part) || !text.isEmpty()) {
      parts.add(part);
    }
  }

  private static boolean isPlainText(JsonNode part) {
    return part.has("text") && part.size() == (part.has("thought") ? 2 : 1);
  }
}
