package dev.lull.internal.util;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RE2/J 1.7 loops forever when it folds the case of nine Cyrillic letters that it predates. */
public final class Re2CaseFoldingWorkaround {
  private static final int FIRST_AFFECTED_CODE_POINT = 0x1C80;
  private static final int LAST_AFFECTED_CODE_POINT = 0x1C88;

  private static final Pattern CASE_INSENSITIVE_FLAG = Pattern.compile("\\(\\?[msU]*+i");
  private static final String CHARACTER = "(\\\\x\\{\\p{XDigit}{1,7}\\}|.)";
  private static final Pattern RANGE =
      Pattern.compile(CHARACTER + "(?:-(?!\\])" + CHARACTER + ")?", Pattern.DOTALL);

  private Re2CaseFoldingWorkaround() {}

  public static boolean isCaseInsensitive(String pattern) {
    return CASE_INSENSITIVE_FLAG.matcher(pattern).find();
  }

  /**
   * Whether {@code pattern} is case-insensitive and includes an affected letter, even in a range.
   */
  public static boolean triggersInfiniteLoop(String pattern) {
    if (!isCaseInsensitive(pattern)) {
      return false;
    }
    Matcher range = RANGE.matcher(pattern);
    int firstClassIndex = pattern.indexOf('[');
    while (range.find()) {
      boolean isRange =
          range.group(2) != null && firstClassIndex >= 0 && range.start() > firstClassIndex;
      int first = parseCodePoint(range.group(1));
      int last = isRange ? parseCodePoint(range.group(2)) : first;
      if (first <= LAST_AFFECTED_CODE_POINT && last >= FIRST_AFFECTED_CODE_POINT) {
        return true;
      }
    }
    return false;
  }

  private static int parseCodePoint(String character) {
    return character.startsWith("\\x{")
        ? Integer.parseInt(character, 3, character.length() - 1, 16)
        : character.codePointAt(0);
  }
}
