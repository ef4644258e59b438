package dev.lull.connectors.channel.chatwoot;

import dev.lull.connectors.channel.ReplyFormat;
import dev.lull.connectors.internal.markdown.MarkdownLinks;
import java.util.regex.Pattern;

/** Prepares a reply for Chatwoot, which renders every message as Liquid and then as Markdown. */
final class ChatwootMarkup {

  /** Group 1 is a URL, which a backslash would corrupt. Group 2 precedes an escaped character. */
  private static final Pattern URL_OR_SYNTAX =
      Pattern.compile(
          "(?m)(https?://[^\\s<>\\[\\]`\\\\]++)"
              + "|(^ *+[0-9]{1,9}+(?=[.)](?:\\s|$))|^ *+(?=[-+=#>])"
              + "|(?=[\\\\`*\\[\\]<~|]|&#?\\w++;)|(?<![\\p{L}\\p{N}])(?=_)|(?=_(?![\\p{L}\\p{N}])))"
              + "(.)");

  private ChatwootMarkup() {}

  /** Returns the {@code content} of the message. */
  static String renderContent(String text, ReplyFormat format) {
    return LiquidEscaper.escape(
        format == ReplyFormat.MARKDOWN ? MarkdownLinks.exposeTargets(text) : escapeMarkdown(text));
  }

  private static String escapeMarkdown(String text) {
    return URL_OR_SYNTAX
        .matcher(text)
        .replaceAll(match -> match.group(1) == null ? "$2\\\\$3" : "$1");
  }
}
