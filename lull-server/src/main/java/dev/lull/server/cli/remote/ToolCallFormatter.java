package dev.lull.server.cli.remote;

import static dev.lull.server.cli.remote.TextFormatter.formatTimestamp;
import static dev.lull.server.cli.remote.TextFormatter.getText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.ToolCall;
import java.util.ArrayList;
import java.util.List;

/** Formats tool calls as human-readable text. */
final class ToolCallFormatter {
  private static final int ARGUMENTS_WIDTH = 80;

  private ToolCallFormatter() {}

  static List<String> formatCalls(JsonNode calls) {
    TextTable table =
        new TextTable().addRow("ID", "TOOL", "STATUS", "FLOW", "CREATED", "ABOUT", "ARGUMENTS");
    for (JsonNode call : calls) {
      table.addRow(
          getText(call, "id"),
          TextFormatter.formatName(call, "tool"),
          getText(call, "status"),
          TextFormatter.getFlowName(call),
          formatTimestamp(call, "created_at"),
          TextFormatter.formatOwner(call),
          formatArguments(call));
    }
    return calls.isEmpty() ? List.of("No tool calls.") : table.formatLines();
  }

  /** Formats a call without truncation, and the commands that apply to its status. */
  static List<String> formatCall(JsonNode call) {
    List<String> lines =
        new ArrayList<>(
            TextFormatter.formatDetails(
                call,
                "id tool effect status bot conversation version sender step workflow subject run reviewed_by"
                    + " resolved_by created_at expires_at arguments result late_result error"));
    String id = getText(call, "id");
    ToolCall.Status status = getStatus(call);
    if (status == ToolCall.Status.AWAITING_APPROVAL) {
      String version = call.hasNonNull("version") ? " --version " + getText(call, "version") : "";
      lines.addAll(List.of("", "To approve it: lull tool-calls approve " + id + version));
    } else if (status == ToolCall.Status.UNKNOWN) {
      lines.addAll(
          List.of(
              "",
              "Check at the receiver whether it took effect, then: lull tool-calls resolve "
                  + id
                  + " --status succeeded|failed"));
    }
    return lines;
  }

  /** Formats a status line for a chat. It has the id only if a person must act on the call. */
  static String formatStatusLine(JsonNode call) {
    ToolCall.Status status = getStatus(call);
    // The status precedes the model's text, which could otherwise imitate one.
    return String.format(
        "(tool call %s: %s %s)",
        status.needsPerson() ? getText(call, "id") + " " + status : status,
        TextFormatter.formatName(call, "tool"),
        formatArguments(call));
  }

  private static String formatArguments(JsonNode call) {
    return TextTable.truncate(call.path("arguments").toString(), ARGUMENTS_WIDTH);
  }

  private static ToolCall.Status getStatus(JsonNode call) {
    return ToolCall.Status.valueOf(getText(call, "status"));
  }
}
