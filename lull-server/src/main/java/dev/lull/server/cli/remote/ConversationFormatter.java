package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * Formats a conversation as human-readable text. Each line of a message is prefixed with its role,
 * so that it cannot be mistaken for a status line or for another message.
 */
final class ConversationFormatter {
  private static final String UNDELIVERED_MESSAGE = "the channel did not deliver the reply";

  private ConversationFormatter() {}

  /** Formats the messages of one page of a conversation. */
  static List<String> formatTranscript(JsonNode conversation) {
    List<String> lines = new ArrayList<>();
    if (conversation.hasNonNull("earlier")) {
      lines.add("(earlier messages are in the console)");
    }
    conversation.path("messages").forEach(message -> lines.addAll(formatMessage(message)));
    return lines;
  }

  private static List<String> formatMessage(JsonNode message) {
    String role = message.path("role").asText();
    String prefix = (role.equals("assistant") ? "bot" : role) + "> ";
    List<String> lines = new ArrayList<>();
    message.path("text").asText().lines().map(prefix::concat).forEach(lines::add);
    message
        .path("attachments")
        .forEach(file -> lines.add(prefix + "[" + file.path("type").asText() + "]"));
    return lines;
  }

  /** Formats an event for the user, who has already seen their own messages. */
  static List<String> formatEvent(JsonNode event) {
    switch (event.path("type").asText()) {
      case "REPLY":
        return formatReply(event);
      case "DELETED":
        return List.of("(a message was deleted)");
      case "TURN_ENDED":
        return List.of("(" + describeTurnOutcome(event.path("turn")) + ")");
      case "PAUSED":
        boolean pausedByBot = event.path("paused_by").asText().equals("bot");
        return List.of(pausedByBot ? "(the bot handed over to a person)" : "(a person took over)");
      case "RESUMED":
        return List.of("(the bot is back)");
      default:
        return List.of();
    }
  }

  private static List<String> formatReply(JsonNode event) {
    List<String> lines = new ArrayList<>(formatMessage(event.path("message")));
    if (event.at("/turn/outcome").asText().equals("UNDELIVERED")
        || event.at("/delivery/status").asText().equals("FAILED")) {
      lines.add("(" + UNDELIVERED_MESSAGE + ")");
    }
    return lines;
  }

  private static String describeTurnOutcome(JsonNode turn) {
    switch (turn.path("outcome").asText()) {
      case "DISCARDED":
        return "a draft was discarded, because you wrote more";
      case "SILENT":
        return "the bot chose to say nothing";
      case "UNDELIVERED":
        return UNDELIVERED_MESSAGE + ": " + turn.path("reason").asText("");
      default:
        return "no reply: " + turn.path("reason").asText("the turn was closed");
    }
  }
}
