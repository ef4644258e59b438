package dev.lull.server.faults;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** The model that requests writes, and the receiver of those writes. Thread-safe. */
final class ToolStubs {
  private static final int APPROVAL_ONE_IN = 4;
  private static final int REPEAT_ONE_IN = 5;
  private static final int MODEL_FAILURE_ONE_IN = 20;
  private static final int RECEIVER_FAILURE_ONE_IN = 20;

  private static final Pattern MESSAGE_TEXT = Pattern.compile("Message (\\d+)");

  private final WriteLedger ledger;
  private final Random random;
  private final Set<Integer> failedSerials = new HashSet<>();

  ToolStubs(WriteLedger ledger, Random random) {
    this.ledger = ledger;
    this.random = random;
  }

  /**
   * Requests one write for each version of a conversation or subject, and then answers with the
   * receipts in the prompt. Returns null for a failure.
   */
  @Nullable
  synchronized JsonNode answerModelCall(JsonNode call) {
    boolean isRun = call.has("input");
    String owner = call.requiredAt(isRun ? "/input/subject" : "/conversation").asText();
    JsonNode messages = call.required("messages");
    long version = isRun ? call.requiredAt("/input/version").asLong() : findLastMessageId(messages);
    List<JsonNode> uses = new ArrayList<>();
    messages.forEach(message -> message.path("tool_calls").forEach(uses::add));
    ledger.recordPrompt(owner, version, uses.stream().map(ToolStubs::getSerial).collect(toSet()));

    uses.removeIf(use -> use.requiredAt("/arguments/version").asLong() != version);
    boolean mayWrite = (isRun || call.has("unanswered")) && !call.has("tool_choice");
    if (uses.isEmpty()) {
      return mayWrite ? requestWrite(owner, version) : createOutput(call);
    }
    int serial = getSerial(uses.get(0));
    if (serial % MODEL_FAILURE_ONE_IN == 0 && failedSerials.add(serial)) {
      return null;
    }
    return mayWrite && uses.size() == 1 && random.nextInt(REPEAT_ONE_IN) == 0
        ? createToolCall(uses.get(0).required("name").asText(), uses.get(0).required("arguments"))
        : createOutput(call);
  }

  private static long findLastMessageId(JsonNode messages) {
    return MESSAGE_TEXT
        .matcher(messages.toString())
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .max()
        .orElseThrow();
  }

  static int getSerial(JsonNode toolCall) {
    return toolCall.requiredAt("/arguments/serial").asInt();
  }

  private JsonNode requestWrite(String owner, long version) {
    boolean needsApproval = random.nextInt(APPROVAL_ONE_IN) == 0;
    return createToolCall(
        random.nextBoolean() ? WriteLedger.WRITE_TOOL : WriteLedger.IDEMPOTENT_TOOL,
        Json.object()
            .put("serial", ledger.recordRequest(owner, version, needsApproval))
            .put("version", version)
            .put("amount", needsApproval ? 500 : 5));
  }

  private static JsonNode createToolCall(String tool, JsonNode arguments) {
    ObjectNode answer = Json.object();
    answer.putArray("tool_calls").addObject().put("name", tool).set("arguments", arguments);
    return answer;
  }

  /** Reads receipts only from tool results, since earlier replies repeat them. */
  private static JsonNode createOutput(JsonNode call) {
    StringJoiner text = new StringJoiner(" ");
    for (JsonNode message : call.required("messages")) {
      if (message.has("tool_call_id")) {
        WriteLedger.findReceipts(message.toString())
            .forEach(serial -> text.add(WriteLedger.formatReceipt(serial)));
      }
    }
    return Json.object().put("output", text + " answers " + StubServers.getUnansweredIds(call));
  }

  /** Processes a write, and returns the response's status. */
  int receiveWrite(String idempotencyKey, String body, boolean mayFail) {
    int draw = mayFail ? random.nextInt(RECEIVER_FAILURE_ONE_IN) : -1;
    if (draw == 0) {
      ledger.recordArrival(idempotencyKey, body, WriteLedger.Action.THROTTLE);
      return 429;
    }
    WriteLedger.Action action = draw == 1 ? WriteLedger.Action.DROP : WriteLedger.Action.APPLY;
    boolean isApplied = ledger.recordArrival(idempotencyKey, body, action);
    return isApplied && draw != 2 ? 200 : 500;
  }
}
