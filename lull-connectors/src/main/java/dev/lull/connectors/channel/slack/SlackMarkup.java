package dev.lull.connectors.channel.slack;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts Slack's {@code <target|label>} markup to the text that the user typed. */
final class SlackMarkup {
  private static final Pattern TOKEN = Pattern.compile("<([^<>|]++)(?:\\|([^<>]*+))?>");

  private SlackMarkup() {}

  static boolean mentionsUser(String text, String userId) {
    return text.contains("<@" + userId + ">") || text.contains("<@" + userId + "|");
  }

  /** Removes markup, and replaces a mention of {@code botUserId} with "@assistant". */
  static String toPlainText(String text, String botUserId) {
    String unmarked =
        TOKEN
            .matcher(text)
            .replaceAll(token -> Matcher.quoteReplacement(formatToken(token, botUserId)));
    return unmarked.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
  }

  private static String formatToken(MatchResult token, String botUserId) {
    String target = token.group(1);
    String label = token.group(2) == null ? "" : token.group(2);
    if (target.equals("@" + botUserId)) {
      return "@assistant";
    }
    switch (target.charAt(0)) {
      case '@':
      case '#':
        return label.isEmpty() ? target : target.charAt(0) + label;
      case '!':
        return label.isEmpty() ? "@" + target.substring(1) : label;
      default:
        return formatLink(target, label);
    }
  }

  /** Omits {@code url} if {@code label} is that URL, as in a link that Slack detected. */
  static String formatLink(String url, String label) {
    if (label.isEmpty()) {
      return url;
    }
    return url.endsWith(":" + label) || url.endsWith("://" + label) || url.equals(label)
        ? label
        : label + " (" + url + ")";
  }
}
