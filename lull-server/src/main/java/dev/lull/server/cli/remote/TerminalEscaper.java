package dev.lull.server.cli.remote;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Escapes control characters in untrusted text before it is printed to a terminal. */
public final class TerminalEscaper {
  /** Control characters, line separators, and bidirectional overrides and isolates. */
  private static final Pattern CONTROL_CHARACTERS =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

  private TerminalEscaper() {}

  /** Returns {@code text} as one line. Uses JSON escapes, so compact JSON stays equivalent. */
  public static String escapeLine(String text) {
    return CONTROL_CHARACTERS
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(escapeCharacter(match.group().charAt(0))));
  }

  private static String escapeCharacter(char character) {
    switch (character) {
      case '\n':
        return "\\n";
      case '\t':
        return "\\t";
      default:
        return String.format("\\u%04x", (int) character);
    }
  }
}
