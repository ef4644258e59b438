package dev.lull.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.internal.util.JsonReader;
import dev.lull.internal.util.Preconditions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** A Markdown code block in a model's text. */
final class CodeFence {
  private static final Pattern OPENING =
      Pattern.compile("(?:`{3,}+|~{3,}+)[ \\t]*+([A-Za-z][\\w+-]*+)?");

  private static final Pattern CLOSING =
      Pattern.compile(
          "(?md)(?<delimiter>^[ \\t]*+(?:`{3,}+|~{3,}+)|(?<![`~])(?:`{3,}+|~{3,}+)[ \\t\\r]*+$)");

  /** A JSON string may contain line breaks, so a delimiter inside one does not close the fence. */
  private static final Pattern CLOSING_OR_STRING =
      Pattern.compile(CLOSING.pattern() + "|(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"?");

  private static final Pattern JSON_START = Pattern.compile("\\s*+[{\\[\"]");

  private final boolean hasJsonLabel;
  private final String body;
  private final boolean closed;

  private CodeFence(@Nullable String label, String body, boolean closed) {
    this.hasJsonLabel = "json".equalsIgnoreCase(label);
    this.body = body.strip();
    this.closed = closed;
  }

  static List<CodeFence> findAll(String text) {
    List<CodeFence> fences = new ArrayList<>();
    Matcher opening = OPENING.matcher(text);
    int searchIndex = 0;
    while (opening.find(searchIndex)) {
      boolean isJson = JSON_START.matcher(text).region(opening.end(), text.length()).lookingAt();
      Matcher closing = (isJson ? CLOSING_OR_STRING : CLOSING).matcher(text);
      boolean closed = closing.find(opening.end());
      while (closed && closing.group("delimiter") == null) {
        closed = closing.find();
      }
      String body = text.substring(opening.end(), closed ? closing.start() : text.length());
      fences.add(new CodeFence(opening.group(1), body, closed));
      searchIndex = closed ? closing.end() : text.length();
    }
    return fences;
  }

  /** True for malformed JSON too, since it may be the intended answer. */
  boolean looksLikeJson() {
    return hasJsonLabel || body.startsWith("{") || body.startsWith("[");
  }

  JsonNode parseJson() {
    Preconditions.checkArgument(closed, "not JSON: unclosed code fence");
    try {
      return JsonReader.MODEL_ANSWER.parseValue(body);
    } catch (LullException e) {
      throw LullException.invalid("the code fence is " + e.getMessage());
    }
  }
}
