package dev.lull.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;

/** Formats example shell commands, which reference the token but never contain it. */
final class CurlExamples {
  private CurlExamples() {}

  static String quotePath(Path file) {
    String path = file.toString();
    return path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
  }

  /** Formats a command substitution that reads the token from {@code file}. */
  static String formatTokenSubstitution(Path file) {
    return "$(cat " + quotePath(file) + ")";
  }

  /** Formats commands that post a message to {@code bot} and stream the conversation's events. */
  static List<String> formatChatCommands(URI server, String token, String bot) {
    String conversation =
        server + "/v1/bots/" + URLEncoder.encode(bot, UTF_8) + "/conversations/me";
    return List.of(
        formatPost(conversation + "/messages", token, "{\"text\": \"Hello\"}"),
        formatCurl("-N " + conversation + "/events", token));
  }

  /** Formats a command that lists runs. A submit example would need the step's input format. */
  static String formatListRunsCommand(URI server, String token) {
    return formatCurl(server + "/v1/runs", token);
  }

  private static String formatPost(String url, String token, String body) {
    return formatCurl(url, token)
        + " \\\n    -H 'Content-Type: application/json' -d '"
        + body
        + "'";
  }

  private static String formatCurl(String arguments, String token) {
    return "  curl " + arguments + " \\\n    -H \"Authorization: Bearer " + token + "\"";
  }
}
