package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.server.client.ApiClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Formats the events of one chat, each after the tool calls that it refers to. Not thread-safe. */
final class ChatEventFormatter {
  private final ApiClient client;

  /** Several events can refer to a call in one status, which is printed once. */
  private final Map<String, String> lastLinesByCallId = new HashMap<>();

  ChatEventFormatter(ApiClient client) {
    this.client = client;
  }

  List<String> formatEvent(JsonNode event) {
    List<String> lines = new ArrayList<>();
    for (JsonNode call : client.getToolCalls(listToolCallIds(event))) {
      String line = ToolCallFormatter.formatStatusLine(call);
      if (!line.equals(lastLinesByCallId.put(call.path("id").asText(), line))) {
        lines.add(line);
      }
    }
    lines.addAll(ConversationFormatter.formatEvent(event));
    return lines;
  }

  /** A call first appears with its turn, so that reads and writes are in request order. */
  private Iterable<JsonNode> listToolCallIds(JsonNode event) {
    JsonNode ref = event.path("ref");
    boolean isUpdate =
        event.path("type").asText().equals("TOOL_CALL")
            && lastLinesByCallId.containsKey(ref.asText());
    return isUpdate ? List.of(ref) : event.at("/turn/tool_call_ids");
  }
}
