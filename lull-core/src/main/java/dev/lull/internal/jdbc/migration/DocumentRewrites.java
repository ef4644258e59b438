package dev.lull.internal.jdbc.migration;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.util.JsonCodec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The parts of the numbered migrations that edit JSON. Each script describes its own. They use only
 * stored names, which never change for a given format.
 */
final class DocumentRewrites {
  private static final int MAX_INLINE_PAYLOAD_CHARS = 4096;
  private static final Set<String> RETRYABLE_OUTCOMES =
      Set.of("OPEN", "OK", "TRANSIENT", "TIMEOUT", "INTERRUPTED");
  private static final Table<ObjectNode> PAYLOADS =
      DocumentRewrite.createDocumentTable("lull_message_payloads");
  private static final SqlTemplate MARK_FALLBACK_RUN =
      new SqlTemplate(
          "UPDATE lull_runs SET is_fallback = 1 {FROM} WHERE key = ?1 AND n = ?2",
          Column.Type.TEXT,
          Column.Type.NUMBER);

  private DocumentRewrites() {}

  /** The rewrites that run after the script of {@code format}. */
  static List<DocumentRewrite> getRewrites(long format) {
    String hasModelIndex = "doc LIKE '%\"rung\":%'";
    switch ((int) format) {
      case 3:
        return List.of(
            rewriteDocuments(
                "lull_conversations",
                "status = 'paused'",
                state -> state.set("pause_started_at", state.get("active_at"))),
            new DocumentRewrite(
                "lull_events",
                "name IS NOT NULL AND length(doc) > " + MAX_INLINE_PAYLOAD_CHARS,
                DocumentRewrites::detachPayload));
      case 4:
        return List.of(
            rewriteDocuments(
                "lull_conversations",
                hasModelIndex,
                state -> replaceModelIndexWithNames(state.at("/turn/ladder"))),
            rewriteDocuments(
                "lull_runs", hasModelIndex, run -> replaceModelIndexWithNames(run.path("ladder"))));
      case 5:
        return Stream.of("lull_alerts", "lull_deliveries", "lull_dead_letters")
            .map(
                table ->
                    rewriteDocuments(
                        table, "key >= 'a' AND key < 'b'", DocumentRewrites::removeQuotedErrors))
            .collect(toList());
      case 6:
        return ExecutionModelRewrites.getRewrites();
      case 11:
        return List.of(
            new DocumentRewrite(
                "lull_runs",
                "doc LIKE '%\"source\":\"fallback\"%'",
                DocumentRewrites::markFallbackRun));
      default:
        return List.of();
    }
  }

  static DocumentRewrite rewriteDocuments(
      String table, String condition, Consumer<ObjectNode> edit) {
    return new DocumentRewrite(
        table, condition, (id, document, additions) -> edit.accept(document));
  }

  /** The SQL condition also matches a run whose input or output has such a field. */
  private static void markFallbackRun(RowId id, ObjectNode run, List<BatchUpdate> additions) {
    if (run.path("source").asText().equals("fallback")) {
      additions.add(
          BatchUpdate.of(
              MARK_FALLBACK_RUN, JdbcSession.singleTuple(TableStatements.toIdTuple(id))));
    }
  }

  private static void detachPayload(RowId id, ObjectNode eventRecord, List<BatchUpdate> additions) {
    JsonNode message = eventRecord.at("/event/message");
    ObjectNode payload = Json.object();
    payload.set("sender", message.get("sender"));
    payload.set("attachments", message.get("attachments"));
    int payloadChars = payload.toString().length();
    if (payloadChars <= MAX_INLINE_PAYLOAD_CHARS) {
      return;
    }
    TableChanges insertion = new TableChanges();
    insertion.getInsertedRows().add(PAYLOADS.encode(id, payload));
    additions.addAll(TableStatements.of(PAYLOADS).buildUpdates(insertion));
    eventRecord.put("payload_chars", payloadChars);
    message
        .path("attachments")
        .forEach(attachment -> ((ObjectNode) attachment).put("url", "detached"));
    if (message.hasNonNull("sender")) {
      ((ObjectNode) message.get("sender")).remove("metadata");
    }
  }

  /**
   * The index cannot be resolved without the old configuration, but the attempts name their models.
   * Every model before the last one attempted has failed; the last one has if its error cannot be
   * retried or repaired.
   */
  private static void replaceModelIndexWithNames(JsonNode retryState) {
    if (!retryState.has("rung")) {
      return;
    }
    JsonNode attempts = retryState.at("/attempts/all");
    Set<String> failedModels = new LinkedHashSet<>();
    for (int index = retryState.at("/attempts/round_begins").asInt();
        index < attempts.size();
        index++) {
      JsonNode attempt = attempts.get(index);
      String model = attempt.path("model").asText();
      boolean mayContinue =
          RETRYABLE_OUTCOMES.contains(attempt.path("outcome").asText()) || retryState.has("repair");
      if (index == attempts.size() - 1 && mayContinue) {
        failedModels.remove(model);
      } else if (!attempt.has("probe")) {
        failedModels.add(model);
      }
    }
    ((ObjectNode) retryState).remove("rung");
    ((ObjectNode) retryState).set("failed_models", JsonCodec.toTree(failedModels));
  }

  /** An alert's text was its topic, a colon, and an error that may quote a user. */
  private static void removeQuotedErrors(JsonNode node) {
    for (String field : List.of("latest_text", "text")) {
      if (node.path(field).isTextual()) {
        ((ObjectNode) node).put(field, node.get(field).asText().split(": ", 2)[0]);
      }
    }
    // The parts repeat the text, which now fits in one.
    if (node.has("parts")) {
      ((ObjectNode) node).remove(List.of("parts", "parts_delivered"));
    }
    node.forEach(DocumentRewrites::removeQuotedErrors);
  }
}
