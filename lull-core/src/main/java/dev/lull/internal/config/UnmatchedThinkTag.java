package dev.lull.internal.config;

import dev.lull.LullException;
import dev.lull.internal.util.JsonReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the {@code </think>} that ends reasoning whose {@code <think>} was in the prompt, as in
 * DeepSeek-R1's chat template. A tag that the answer only mentions does not count.
 */
final class UnmatchedThinkTag {
  static final String TAG = "</think>";

  /** Each alternative but the last consumes a construct in which a tag is ordinary text. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "(?<fence>^[ \\t]*+(?:`{3,}+[^`\\n]*+$|~{3,}+))",
              "(?<!`)`++[^`\\n]++`++", // Inline code
              "[{\\[:,]\\s*+\"(?:[^\"\\\\]++|\\\\.)*+\"(?=\\s*+[:,}\\]])", // JSON string
              "[\"'(]</think>[\"')]", // Quoted
              "(?: {4}|\\t)</think>", // Indented code
              "(?<=\\p{L} )</think>(?= \\p{Ll}|[.,;:!?]|\\z)", // Inside a sentence
              "(?<opening><think>)",
              "(?<closing></think>)"),
          Pattern.MULTILINE | Pattern.UNIX_LINES);

  private UnmatchedThinkTag() {}

  /** Returns the index after the tag, or 0 if {@code text} has no such tag. */
  static int findEnd(String text) {
    return text.contains(TAG) && !isJson(text) ? scanTokens(text, true) : 0;
  }

  /**
   * Like {@link #findEnd}, for the start of an answer, which may continue as JSON or close a fence.
   */
  static int findEndInPrefix(String prefix) {
    String start = prefix.stripLeading();
    return start.startsWith("{") || start.startsWith("[") || start.startsWith("\"")
        ? 0
        : scanTokens(prefix, false);
  }

  /**
   * Whether enough follows the tag at {@code tagStart} to tell if it is quoted or in a sentence.
   */
  static boolean hasContext(StringBuilder prefix, int tagStart) {
    if (prefix.indexOf("\n", tagStart) >= 0) {
      return true;
    }
    String lineStart = prefix.substring(prefix.lastIndexOf("\n", tagStart) + 1, tagStart);
    boolean hasNextWord = prefix.length() >= tagStart + TAG.length() + 2;
    return lineStart.isEmpty()
        || (hasNextWord && !lineStart.contains("`") && !lineStart.contains("\""));
  }

  private static int scanTokens(String text, boolean isComplete) {
    boolean inFence = false;
    boolean inThinkElement = false;
    int endInOpenFence = 0;
    Matcher token = TOKEN.matcher(text);
    while (token.find()) {
      if (token.group("fence") != null) {
        inFence = !inFence;
      } else if (token.group("opening") != null) {
        inThinkElement = true;
      } else if (token.group("closing") != null) {
        if (!inThinkElement && !inFence) {
          return token.end();
        }
        if (!inThinkElement && endInOpenFence == 0) {
          endInOpenFence = token.end();
        }
        inThinkElement = false;
      }
    }
    // An odd number of fence lines means that the reasoning left a fence open.
    return inFence && isComplete ? endInOpenFence : 0;
  }

  private static boolean isJson(String text) {
    try {
      JsonReader.MODEL_ANSWER.parseValue(text);
      return true;
    } catch (LullException notJson) {
      return false;
    }
  }
}
