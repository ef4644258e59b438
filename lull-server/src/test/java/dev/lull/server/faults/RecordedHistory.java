package dev.lull.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.spi.Outgoing;
import dev.lull.view.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The events observed by clients, the model and the receivers. It never reads the database. */
final class RecordedHistory {
  /** Message ids are integers that increase in send order. */
  final Map<String, Set<String>> messagesByConversation = new HashMap<>();

  /** Deduplicated replies, in order of first arrival. */
  final Map<String, List<Reply>> repliesByConversation = new HashMap<>();

  final Set<String> runIds = new HashSet<>();
  final Map<String, Set<JsonNode>> resultsByRun = new HashMap<>();
  final Map<String, Set<String>> notificationIdsByRun = new HashMap<>();
  final Map<String, Set<String>> bodiesByWebhookId = new HashMap<>();
  final Map<String, Integer> callCountsByTurn = new HashMap<>();
  final Map<String, Integer> callCountsByRun = new HashMap<>();
  final WriteLedger writeLedger = new WriteLedger();
  final WorkflowLedger workflowLedger = new WorkflowLedger();

  private int resendCount;

  synchronized void recordMessage(String conversation, String messageId) {
    addToSet(messagesByConversation, conversation, messageId);
  }

  /** Records a run from an HTTP response or a notification. */
  synchronized void recordRun(JsonNode run) {
    String id = run.required("id").asText();
    runIds.add(id);
    if (run.hasNonNull("output")) {
      addToSet(resultsByRun, id, run.get("output"));
      if (run.has("workflow")) {
        workflowLedger.recordResult(run.get("output"));
      }
    }
  }

  synchronized void recordModelCall(JsonNode call) {
    Map<String, Integer> callCounts = call.has("conversation") ? callCountsByTurn : callCountsByRun;
    callCounts.merge(call.required("id").asText(), 1, Integer::sum);
  }

  /**
   * Records a webhook as an idempotent receiver would: each {@code webhookId} is processed once.
   */
  synchronized void recordWebhook(String webhookId, String body) {
    boolean isResend = bodiesByWebhookId.containsKey(webhookId);
    addToSet(bodiesByWebhookId, webhookId, body);
    if (isResend) {
      resendCount++;
      return;
    }
    JsonNode event = Json.parse(body);
    JsonNode data = event.required("data");
    writeLedger.recordOutput(data.path("text").asText() + data.path("output"));
    String type = event.required("type").asText();
    if (type.equals(Outgoing.WORKFLOW_MESSAGE)) {
      workflowLedger.recordSend(webhookId, data);
    } else if (type.equals("reply")) {
      Reply reply = Reply.from(data);
      repliesByConversation
          .computeIfAbsent(reply.conversation(), absent -> new ArrayList<>())
          .add(reply);
    } else {
      recordRun(data);
      addToSet(notificationIdsByRun, data.required("id").asText(), webhookId);
    }
  }

  synchronized int getCallCount() {
    return Stream.concat(callCountsByTurn.values().stream(), callCountsByRun.values().stream())
        .mapToInt(Integer::intValue)
        .sum();
  }

  synchronized int getMessageCount() {
    return messagesByConversation.values().stream().mapToInt(Set::size).sum();
  }

  synchronized int getReplyCount() {
    return repliesByConversation.values().stream().mapToInt(List::size).sum();
  }

  synchronized int getResendCount() {
    return resendCount;
  }

  private static <T> void addToSet(Map<String, Set<T>> sets, String key, T value) {
    sets.computeIfAbsent(key, absent -> new LinkedHashSet<>()).add(value);
  }
}
