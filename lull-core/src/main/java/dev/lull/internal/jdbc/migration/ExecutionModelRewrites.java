package dev.lull.internal.jdbc.migration;

import static dev.lull.internal.jdbc.migration.DocumentRewrites.rewriteDocuments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/** Migration 6. A field that had its default value is absent from a document. */
final class ExecutionModelRewrites {
  private static final String ALL_ROWS = "true";
  private static final long DEFAULT_HOLD_FOR_MS = Duration.ofHours(1).toMillis();

  private ExecutionModelRewrites() {}

  static List<DocumentRewrite> getRewrites() {
    return List.of(
        rewriteDocuments(
            "lull_conversations", ALL_ROWS, ExecutionModelRewrites::convertConversation),
        rewriteDocuments(
            "lull_events",
            "doc LIKE '%\"first_text\":%' OR doc LIKE '%\"dead_letter\":%'",
            event ->
                renameFields(
                    event, "first_text>original_text_hash dead_letter>dead_letter_number")),
        rewriteDocuments("lull_runs", ALL_ROWS, ExecutionModelRewrites::convertRun),
        rewriteDocuments("lull_subjects", ALL_ROWS, ExecutionModelRewrites::convertOutbox),
        rewriteDocuments("lull_deliveries", ALL_ROWS, ExecutionModelRewrites::convertDelivery),
        rewriteDocuments("lull_dead_letters", ALL_ROWS, ExecutionModelRewrites::convertDeadLetter),
        rewriteDocuments("lull_alerts", ALL_ROWS, ExecutionModelRewrites::convertAlert));
  }

  private static void convertConversation(ObjectNode state) {
    if (state.has("paused_at")) {
      state.put("status", "PAUSED");
    }
    state.remove(List.of("failed_messages", "prompt_limits"));
    renameFields(
        state,
        "last_event>last_event_id kept_since>retention_start wait>debounce_window discards_in_a_row>consecutive_discards paused_at>last_staff_activity_at pause_started_at>paused_at letter>dead_letter_number pinned_letter>pinned_dead_letter_number");
    state
        .path("unanswered")
        .forEach(message -> renameFields(message, "event>event_id chars>size_chars"));
    renameFields(state.path("debounce_window"), "since>opened_at ends_at>closes_at");
    editObject(state.path("turn"), ExecutionModelRewrites::convertTurn);
    convertOutbox(state);
  }

  private static void convertTurn(ObjectNode turn) {
    String status =
        turn.has("abandoned")
            ? "STOPPING"
            : turn.has("sending") ? "SENDING" : turn.has("draft") ? "DRAFTED" : "GENERATING";
    turn.put("status", status).remove(List.of("abandoned", "sending", "reduction"));
    renameFields(turn, "through>last_covered_event_id held_until>release_not_before");
    renameFields(turn.path("draft"), "why_no_model>fallback_reason");
    convertExecution(turn, turn.has("draft") ? "SUCCEEDED" : "RUNNING");
  }

  private static void convertRun(ObjectNode run) {
    renameFields(run, "letter>dead_letter_number");
    Map<String, String> executionStatuses =
        Map.of(
            "QUEUED", "RUNNING", "RUNNING", "RUNNING", "DEAD", "FAILED", "SUPERSEDED", "CANCELLED");
    convertExecution(
        run, executionStatuses.getOrDefault(run.path("status").asText("QUEUED"), "SUCCEEDED"));
  }

  private static void convertExecution(ObjectNode owner, String status) {
    ObjectNode execution = owner.putObject("execution").put("status", status);
    editObject(
        owner.remove("ladder"),
        call -> {
          editObject(call.remove("budget"), budget -> execution.set("budget", budget));
          renameFields(
              execution.path("budget"),
              "spent>spent_ms share_of>current_model share>model_budget_ms");
          editObject(call.remove("attempts"), call::setAll);
          renameFields(
              call,
              "all>attempts round>redrive_count round_begins>attempts_before_redrive fenced>last_fenced_attempt");
          JsonNode attempts = call.path("attempts");
          editObject(call.path("repair"), repair -> repair.put("model", findRepairModel(attempts)));
          setModelCallState(call, status);
          call.remove(List.of("backoff_until", "queued_since", "fatal_error", "rejection"));
          execution.set("call", call);
        });
  }

  private static String findRepairModel(JsonNode attempts) {
    String model = "";
    for (JsonNode attempt : attempts) {
      model =
          attempt.path("outcome").asText().equals("INVALID")
              ? attempt.path("model").asText()
              : model;
    }
    return model;
  }

  private static void setModelCallState(ObjectNode call, String executionStatus) {
    if (!executionStatus.equals("RUNNING")) {
      call.put("state", executionStatus.equals("SUCCEEDED") ? "SUCCEEDED" : "FAILED");
    } else if (call.has("lease")) {
      call.put("state", "RUNNING");
    } else if (call.has("queued_since")) {
      call.put("state", call.has("held_since") ? "HELD" : "QUEUED")
          .put("was_queued", true)
          .set("wait_time", call.get("queued_since"));
    } else {
      call.put("state", "BACKOFF").put("wait_time", call.path("backoff_until").asLong());
    }
    if (call.has("held_since") && !call.has("held_until")) {
      call.put("held_until", call.get("held_since").asLong() + DEFAULT_HOLD_FOR_MS);
    }
  }

  private static void convertAlert(ObjectNode state) {
    renameFields(state, "quiet_until>suppressed_until unsent>pending_count");
    convertOutbox(state);
  }

  private static void convertOutbox(ObjectNode owner) {
    renameFields(owner.path("outbox"), "lines>queues");
    for (JsonNode queue : owner.at("/outbox/queues")) {
      renameFields(queue, "front>head behind>pending_ids");
      editObject(queue.path("head"), ExecutionModelRewrites::convertDelivery);
    }
  }

  private static void convertDelivery(ObjectNode delivery) {
    String state =
        delivery.has("lease")
            ? "RUNNING"
            : delivery.has("failure") ? "FAILED" : delivery.has("queued") ? "QUEUED" : "BACKOFF";
    delivery
        .put("state", state)
        .put("operation", delivery.has("asking") ? "VERIFY" : "SEND")
        .remove(List.of("queued", "asking"));
    renameFields(
        delivery,
        "route>destination made_at>created_at gives_up_at>retry_deadline not_before>wait_time parts_delivered>accepted_part_count failures>consecutive_failures failure>error");
  }

  private static void convertDeadLetter(ObjectNode deadLetter) {
    editObject(deadLetter.remove("view"), deadLetter::setAll);
    deadLetter.remove(List.of("bot", "step"));
    renameFields(deadLetter, "at>created_at conversation>entity_name subject>entity_name");
    editObject(deadLetter.path("delivery"), ExecutionModelRewrites::convertDelivery);
  }

  private static void editObject(@Nullable JsonNode node, Consumer<ObjectNode> edit) {
    if (node instanceof ObjectNode) {
      edit.accept((ObjectNode) node);
    }
  }

  /** Applies {@code renames}, a space-separated list of {@code old>new}, in order. */
  private static void renameFields(JsonNode node, String renames) {
    editObject(
        node,
        object -> {
          for (String rename : renames.split(" ")) {
            String[] names = rename.split(">");
            if (object.has(names[0])) {
              object.set(names[1], object.remove(names[0]));
            }
          }
        });
  }
}
