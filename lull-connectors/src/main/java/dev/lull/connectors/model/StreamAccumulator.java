package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.StreamListener;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Joins the events of one stream into the body of the equivalent non-streaming response, so that an
 * adapter parses only that form. Not thread-safe.
 */
abstract class StreamAccumulator {
  /** The body so far, without the text of {@link #appendText}. */
  final ObjectNode body = Json.object();

  private final IdentityHashMap<ObjectNode, Map<String, StringBuilder>> textFields =
      new IdentityHashMap<>(4);
  private long textChars;

  /**
   * Adds an event that reports no error, and passes what the model generated to {@code listener}.
   *
   * @throws UnusableAnswerException if the event shows that an earlier one is missing
   */
  abstract void addEvent(JsonNode event, StreamListener listener);

  /** Returns whether the model has stopped, so that later events can add only usage. */
  abstract boolean isComplete();

  /** Returns whether no event follows {@code event}. */
  boolean isLastEvent(JsonNode event) {
    return false;
  }

  /** Returns whether {@code [DONE]} alone proves that the model has stopped. */
  boolean isCompleteAtEndMarker() {
    return false;
  }

  /** Returns whether the last event repeats the whole answer, so that others may be lost. */
  boolean repeatsAnswerAtEnd() {
    return false;
  }

  /** Returns the body. Call it once, after the last event. */
  ObjectNode buildBody() {
    textFields.forEach(
        (target, fields) -> fields.forEach((field, text) -> target.put(field, text.toString())));
    return body;
  }

  /** Returns the approximate size of the body, in time that is linear in its number of nodes. */
  final long estimateSizeChars() {
    return JsonNodes.estimateSizeChars(body) + textChars;
  }

  /** Appends {@code text} to a field of {@code target}, which is part of the body. */
  final void appendText(ObjectNode target, String field, String text) {
    textChars += text.length();
    textFields
        .computeIfAbsent(target, absent -> new LinkedHashMap<>(4))
        .computeIfAbsent(
            field, absent -> new StringBuilder(ResponseParsing.getText(target.path(field))))
        .append(text);
  }

  /** Copies {@code field} if it is an object or a string that is not empty. */
  static void copyIfPresent(String field, JsonNode source, ObjectNode target) {
    JsonNode value = source.path(field);
    if (value.isObject() || !ResponseParsing.getText(value).isEmpty()) {
      target.set(field, value);
    }
  }
}
