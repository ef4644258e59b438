package dev.lull.internal.util;

import java.util.regex.Pattern;

/** Finds grapheme cluster boundaries. Java 11 handles accents and Hangul, but not emoji. */
final class Graphemes {
  private static final Pattern GRAPHEME_CLUSTER = Pattern.compile("\\X");
  private static final int FIRST_COMBINING_MARK = 0x300;
  private static final int ZERO_WIDTH_JOINER = 0x200D;

  private Graphemes() {}

  /**
   * Returns the last cluster boundary in ({@code start}, {@code maxIndex}], or the last code point
   * boundary if there is none.
   */
  static int findLastBoundary(String text, int start, int maxIndex) {
    for (int i = maxIndex; i > start; i--) {
      if (isBoundary(text, start, i)) {
        return i;
      }
    }
    return splitsSurrogatePair(text, maxIndex) ? maxIndex - 1 : maxIndex;
  }

  /** Whether a cluster ends before {@code index}, given that one begins at {@code start}. */
  static boolean isBoundary(String text, int start, int index) {
    if (splitsSurrogatePair(text, index)) {
      return false;
    }
    int before = text.codePointBefore(index);
    int after = text.codePointAt(index);
    if (before < FIRST_COMBINING_MARK && after < FIRST_COMBINING_MARK) {
      return true;
    }
    if (isRegionalIndicator(before) && isRegionalIndicator(after)) {
      return countPrecedingRegionalIndicators(text, start, index) % 2 == 0;
    }
    if (continuesEmoji(before, after)) {
      return false;
    }
    return !GRAPHEME_CLUSTER
        .matcher(Character.toString(before) + Character.toString(after))
        .matches();
  }

  private static boolean splitsSurrogatePair(String text, int index) {
    return Character.isSurrogatePair(text.charAt(index - 1), text.charAt(index));
  }

  private static boolean continuesEmoji(int before, int after) {
    boolean isSkinTone = after >= 0x1F3FB && after <= 0x1F3FF;
    boolean isTag = after >= 0xE0020 && after <= 0xE007F;
    return isSkinTone || isTag || (before == ZERO_WIDTH_JOINER && !Character.isWhitespace(after));
  }

  private static int countPrecedingRegionalIndicators(String text, int start, int index) {
    int count = 0;
    for (int i = index; i > start && isRegionalIndicator(text.codePointBefore(i)); i -= 2) {
      count++;
    }
    return count;
  }

  private static boolean isRegionalIndicator(int codePoint) {
    return codePoint >= 0x1F1E6 && codePoint <= 0x1F1FF;
  }
}
