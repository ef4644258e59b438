package dev.lull.internal.util;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Collection;
import java.util.TreeSet;

/** Formats values for error messages, with bounded length. */
public final class ErrorMessages {
  private static final int MAX_QUOTED_CHARS = 80;

  private ErrorMessages() {}

  /** Truncates {@code text} to {@code maxChars}, including a final ellipsis. */
  public static String truncate(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    boolean splitsSurrogatePair = Character.isHighSurrogate(text.charAt(maxChars - 2));
    return text.substring(0, splitsSurrogatePair ? maxChars - 2 : maxChars - 1) + "…";
  }

  /** Returns a scalar's truncated text on one line, or a container's type. */
  public static String describeValue(JsonNode value) {
    if (value.isContainerNode()) {
      return value.isArray() ? "an array" : "an object";
    }
    return value.isTextual()
        ? quote(value.textValue())
        : truncate(value.asText(), MAX_QUOTED_CHARS);
  }

  /** Returns {@code text}, truncated, as a JSON string. */
  public static String quote(String text) {
    return TextNode.valueOf(truncate(text, MAX_QUOTED_CHARS)).toString();
  }

  /** Returns a "did you mean" suffix, or "" if no candidate is similar to {@code name}. */
  public static String formatSuggestion(String name, Collection<String> candidates) {
    String truncatedName = truncate(name, MAX_QUOTED_CHARS);
    return NameSuggestions.findClosest(truncatedName, new TreeSet<>(candidates))
        .filter(
            closest ->
                NameSuggestions.getEditDistance(truncatedName, closest)
                    <= Math.max(2, closest.length() / 2))
        .map(closest -> " (did you mean " + quote(closest) + "?)")
        .orElse("");
  }
}
