package dev.lull.internal.util;

import java.util.ArrayList;
import java.util.List;

/** Splits long text into parts, preferring paragraph, line, sentence and word boundaries. */
public final class MessageSplitter {
  /** The kinds of split point, in ascending order of preference. */
  private enum Boundary {
    NONE,
    WORD,
    SENTENCE,
    LINE,
    PARAGRAPH
  }

  private static final String TERMINATORS = ".!?…।؟";
  private static final String CLOSING_MARKS = "\"')]”’»」』）";

  /** Chinese and Japanese put no space after these. */
  private static final String FULLWIDTH_TERMINATORS = "。！？";

  private final String text;
  private final int maxChars;

  private MessageSplitter(String text, int maxChars) {
    this.text = text;
    this.maxChars = maxChars;
  }

  /** Returns one or more parts of at most {@code maxChars}. Drops only whitespace at the splits. */
  public static List<String> split(String text, int maxChars) {
    Preconditions.checkRange("maxChars", maxChars, 2, Integer.MAX_VALUE);
    if (text.length() <= maxChars) {
      return List.of(text);
    }
    return text.isBlank()
        ? List.of("")
        : new MessageSplitter(text.stripTrailing(), maxChars).splitIntoParts();
  }

  private List<String> splitIntoParts() {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (start < text.length()) {
      int end = text.length() - start <= maxChars ? text.length() : findSplitIndex(start);
      String part = text.substring(start, end).stripTrailing();
      if (!part.isEmpty()) {
        parts.add(part);
      }
      start = findNextStart(end);
    }
    return List.copyOf(parts);
  }

  /**
   * Returns the last boundary of the most preferred kind. The rescanned text has only less
   * preferred boundaries, so the total time is linear.
   */
  private int findSplitIndex(int start) {
    int maxIndex = start + maxChars;
    Boundary bestBoundary = Boundary.NONE;
    int splitIndex = start;
    for (int i = start + 1; i <= maxIndex; i++) {
      Boundary boundary = classifyBoundary(i);
      if (boundary != Boundary.NONE
          && boundary.compareTo(bestBoundary) >= 0
          && Graphemes.isBoundary(text, start, i)) {
        bestBoundary = boundary;
        splitIndex = i;
      }
    }
    return bestBoundary == Boundary.NONE
        ? Graphemes.findLastBoundary(text, start, maxIndex)
        : splitIndex;
  }

  /** Returns the kind of boundary just before {@code index}. */
  private Boundary classifyBoundary(int index) {
    char previous = text.charAt(index - 1);
    if (Character.isWhitespace(previous)) {
      return Boundary.NONE;
    }
    if (!Character.isWhitespace(text.charAt(index))) {
      boolean sentenceContinues =
          isOneOf(CLOSING_MARKS, index) || isOneOf(FULLWIDTH_TERMINATORS, index);
      return !sentenceContinues && endsWithTerminator(FULLWIDTH_TERMINATORS, index)
          ? Boundary.SENTENCE
          : Boundary.NONE;
    }
    int newlineCount = 0;
    for (int i = index, end = skipWhitespace(index); i < end; i++) {
      newlineCount += text.charAt(i) == '\n' ? 1 : 0;
    }
    if (newlineCount > 0) {
      return newlineCount > 1 ? Boundary.PARAGRAPH : Boundary.LINE;
    }
    return endsWithTerminator(TERMINATORS, index)
            || endsWithTerminator(FULLWIDTH_TERMINATORS, index)
        ? Boundary.SENTENCE
        : Boundary.WORD;
  }

  /** Returns the start of the next part. Indentation is kept, since it matters in code. */
  private int findNextStart(int splitIndex) {
    int end = skipWhitespace(splitIndex);
    for (int i = end; i > splitIndex; i--) {
      if (text.charAt(i - 1) == '\n') {
        return i;
      }
    }
    // A space followed by a combining mark belongs to that grapheme cluster.
    return end > splitIndex && !Graphemes.isBoundary(text, splitIndex, end) ? end - 1 : end;
  }

  private int skipWhitespace(int start) {
    int end = start;
    while (end < text.length() && Character.isWhitespace(text.charAt(end))) {
      end++;
    }
    return end;
  }

  /** Whether a terminator, with an optional closing quote or bracket, precedes {@code index}. */
  private boolean endsWithTerminator(String terminators, int index) {
    return isOneOf(terminators, index - 1)
        || (index > 1 && isOneOf(CLOSING_MARKS, index - 1) && isOneOf(terminators, index - 2));
  }

  private boolean isOneOf(String marks, int index) {
    return marks.indexOf(text.charAt(index)) >= 0;
  }
}
