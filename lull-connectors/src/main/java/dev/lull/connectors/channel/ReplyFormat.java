package dev.lull.connectors.channel;

/** How a channel interprets the text of a reply. */
public enum ReplyFormat {
  /** Parses it as Markdown and renders the service's own formatting. This is the default. */
  MARKDOWN,
  /** Sends it as literal text. */
  PLAIN
}
