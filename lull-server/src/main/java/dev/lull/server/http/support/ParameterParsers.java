package dev.lull.server.http.support;

import dev.lull.LullException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Parsers that JSON fields, query parameters and headers share. Each error names the parameter. */
public final class ParameterParsers {
  private static final Pattern ZERO_FRACTION = Pattern.compile("\\.0+$");

  private ParameterParsers() {}

  /** Parses an integer from {@code min} to {@code max}, inclusive. */
  public static long parseLong(String name, String text, long min, long max) {
    try {
      long value = Long.parseLong(ZERO_FRACTION.matcher(text).replaceFirst(""));
      if (value >= min && value <= max) {
        return value;
      }
    } catch (NumberFormatException notAnInteger) {
      // Reported below, like a value that is out of range.
    }
    String range = max == Long.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max;
    throw LullException.invalid(name + " must be an integer " + range + ", not " + text);
  }

  /** Returns the element of {@code choices} whose string form is {@code text}, ignoring case. */
  static <T> T parseChoice(String name, String text, List<T> choices) {
    for (T choice : choices) {
      if (choice.toString().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw LullException.invalid(name + " must be one of " + choices + ", not \"" + text + "\"");
  }

  static <T> T parseNamedValue(String name, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (LullException e) {
      throw LullException.invalid(name + ": " + e.getMessage());
    }
  }

  static LullException newUnknownNameError(String kind, String name, List<String> knownNames) {
    String hint =
        knownNames.isEmpty()
            ? "this endpoint accepts none"
            : "use " + String.join(", ", knownNames);
    return LullException.invalid("unknown " + kind + " \"" + name + "\": " + hint);
  }
}
