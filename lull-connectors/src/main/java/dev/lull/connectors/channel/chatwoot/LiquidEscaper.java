package dev.lull.connectors.channel.chatwoot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chatwoot evaluates each outgoing message as a Liquid template that can read contact data. */
final class LiquidEscaper {
  /** Chatwoot does not evaluate code between backticks. */
  private static final Pattern CODE_OR_DELIMITER = Pattern.compile("`[^`]*+`|\\{(?=[{%])");

  private static final String WORD_JOINER = "\u2060";

  private LiquidEscaper() {}

  /**
   * Inserts a word joiner into each opening delimiter. Liquid's own escapes would be visible on
   * Chatwoot versions without templates. Tags are escaped in code too, because one could end the
   * raw block that Chatwoot puts around it.
   */
  static String escape(String text) {
    return CODE_OR_DELIMITER
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(escapeMatch(match.group())));
  }

  private static String escapeMatch(String match) {
    return match.equals("{") ? match + WORD_JOINER : match.replace("{%", "{" + WORD_JOINER + "%");
  }
}
