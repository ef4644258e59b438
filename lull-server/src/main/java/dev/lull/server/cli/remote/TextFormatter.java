package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Formats runs, dead letters and their attempts as human-readable text. */
final class TextFormatter {
  private static final int NAME_WIDTH = 30;
  private static final int REASON_WIDTH = 160;

  private TextFormatter() {}

  static List<String> formatRuns(JsonNode runs) {
    TextTable table =
        new TextTable().addRow("ID", "FLOW", "STATUS", "UPDATED", "VERSION", "SUBJECT");
    for (JsonNode run : runs) {
      table.addRow(
          getText(run, "id"),
          getFlowName(run),
          getText(run, "status"),
          formatTimestamp(run, "updated_at"),
          getText(run, "version"),
          formatOwner(run));
    }
    return runs.isEmpty() ? List.of("No runs.") : table.formatLines();
  }

  static List<String> formatRun(JsonNode run) {
    List<String> lines =
        formatDetails(
            run,
            "id step workflow subject version priority status source reason reviewed_by reviewer_token"
                + " updated_at input draft output tool_calls");
    if (run.has("tasks")) {
      lines.add("");
      lines.addAll(TaskFormatter.formatTasks(run));
    }
    return lines;
  }

  static List<String> formatDeadLetters(JsonNode deadLetters) {
    TextTable table =
        new TextTable().addRow("ID", "KIND", "PINNED", "FLOW", "AT", "ABOUT", "REASON");
    for (JsonNode deadLetter : deadLetters) {
      table.addRow(
          getText(deadLetter, "id"),
          getText(deadLetter, "kind"),
          deadLetter.path("pinned").asBoolean() ? "yes" : "no",
          getFlowName(deadLetter),
          formatTimestamp(deadLetter, "at"),
          formatOwner(deadLetter),
          TextTable.truncate(getText(deadLetter, "reason"), REASON_WIDTH));
    }
    return deadLetters.isEmpty() ? List.of("No open dead letters.") : table.formatLines();
  }

  static List<String> formatDeadLetter(JsonNode deadLetter) {
    return formatDetails(
        deadLetter,
        "id kind status pinned closed_by ref bot conversation step workflow subject at reason input");
  }

  /** Formats the non-null {@code fields} without truncation, followed by events and attempts. */
  static List<String> formatDetails(JsonNode object, String fields) {
    TextTable table = new TextTable();
    for (String field : fields.split(" ")) {
      if (object.hasNonNull(field)) {
        table.addRow(field, getText(object, field));
      }
    }
    object
        .path("events")
        .forEach(e -> table.addRow("event", formatTimestamp(e, "at") + " " + getText(e, "type")));
    List<String> lines = new ArrayList<>(table.formatLines());
    if (!object.path("attempts").isEmpty()) {
      lines.add("");
      lines.addAll(formatAttempts(object.path("attempts")));
    }
    return lines;
  }

  private static List<String> formatAttempts(JsonNode attempts) {
    TextTable table =
        new TextTable().addRow("ATTEMPT AT", "MODEL", "OUTCOME", "TOOK", "TOKENS", "ERROR");
    for (JsonNode attempt : attempts) {
      JsonNode durationMs = attempt.path("duration_ms");
      JsonNode usage = attempt.path("usage");
      table.addRow(
          formatTimestamp(attempt, "at"),
          getText(attempt, "model"),
          getText(attempt, "outcome"),
          durationMs.isNumber() ? Durations.format(Duration.ofMillis(durationMs.asLong())) : "",
          usage.isObject()
              ? getText(usage, "input_tokens") + "+" + getText(usage, "output_tokens")
              : "",
          getText(attempt, "error"));
    }
    return table.removeEmptyColumns().formatLines();
  }

  /** Returns the bot, step or workflow of {@code item}. */
  static String getFlowName(JsonNode item) {
    return getText(
        item, Stream.of("bot", "workflow").filter(item::hasNonNull).findFirst().orElse("step"));
  }

  /** Formats the conversation or subject of {@code item} for a column. */
  static String formatOwner(JsonNode item) {
    return formatName(item, item.hasNonNull("bot") ? "conversation" : "subject");
  }

  static String formatName(JsonNode item, String field) {
    return TextTable.truncate(getText(item, field), NAME_WIDTH);
  }

  static String getText(JsonNode object, String field) {
    JsonNode value = object.path(field);
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  static String formatTimestamp(JsonNode object, String field) {
    return getText(object, field).replaceFirst("\\.\\d+", "");
  }
}
