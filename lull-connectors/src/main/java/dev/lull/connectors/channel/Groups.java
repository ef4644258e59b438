package dev.lull.connectors.channel;

/** Selects the group chat messages that the bot receives. Other messages are not stored. */
public enum Groups {
  /** Messages that mention the bot or reply to it. */
  ADDRESSED,
  /** All messages from users. */
  ALL
}
