package dev.lull.connectors.channel.chatwoot;

import com.fasterxml.jackson.databind.JsonNode;

/** A conversation's status in Chatwoot, grouped by who is responsible for it. */
enum ChatwootStatus {
  /** The bot is responsible. */
  PENDING,
  /** Closed. The customer's next message goes to the bot. */
  RESOLVED,
  /** Agents are responsible: the status is open, snoozed or unknown to Lull. */
  ASSIGNED;

  static ChatwootStatus parseStatus(JsonNode conversation) {
    switch (conversation.path("status").asText()) {
      case "pending":
        return PENDING;
      case "resolved":
        return RESOLVED;
      default:
        return ASSIGNED;
    }
  }
}
