package dev.lull.server.batch.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.view.Run;
import javax.annotation.Nullable;

/** What became of one record. Its JSON is a line of the output. */
@AutoValue
public abstract class RecordResult {
  /** The status of a record that is invalid, or that the server rejected. */
  public static final String NOT_SUBMITTED = "NOT_SUBMITTED";

  RecordResult() {}

  static RecordResult ofRun(JsonNode run) {
    return new AutoValue_RecordResult(
        run.path("subject").asText(),
        run.path("status").asText(),
        run.path("source").textValue(),
        run.hasNonNull("output") ? run.get("output") : null,
        run.path("reason").textValue());
  }

  static RecordResult ofError(InputRecord record, String error) {
    return new AutoValue_RecordResult(
        record.getSubject(),
        NOT_SUBMITTED,
        null,
        null,
        "line " + record.getLineNumber() + ": " + error);
  }

  abstract String getSubject();

  /** The name of a {@link Run.Status}, or {@link #NOT_SUBMITTED}. */
  public abstract String getStatus();

  abstract @Nullable String getSource();

  abstract @Nullable JsonNode getOutput();

  public abstract @Nullable String getReason();

  public boolean isSubmitted() {
    return !getStatus().equals(NOT_SUBMITTED);
  }
}
