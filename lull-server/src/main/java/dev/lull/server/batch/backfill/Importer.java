package dev.lull.server.batch.backfill;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Durations;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.batch.OrderedExecutor;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiException;
import dev.lull.server.client.ApiPath;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Submits records at low priority, without notifications. It keeps no checkpoint: a submission is
 * idempotent, so a repeated import reads the runs that exist.
 */
public final class Importer {
  private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(30);

  /** With doubling delays, these cover a minute, which is enough for a restart of the server. */
  private static final int MAX_RETRIES = 8;

  private static final Duration INITIAL_BACKOFF = Duration.ofMillis(250);

  private final ApiClient client;
  private final ApiPath submitPath;
  private final long version;

  public Importer(ApiClient client, ImportTarget target, long version) {
    this.client = client;
    this.submitPath = target.getRunsPath().withParameter("wait", Durations.format(WAIT_TIMEOUT));
    this.version = version;
  }

  /**
   * Passes the result of each record to {@code consumer}, in input order. At most {@code
   * maxParallel} runs are active at a time, so an interrupted import leaves no backlog.
   *
   * @throws ApiException if the token is rejected, or the server stays unavailable
   */
  public void importRecords(InputFile input, int maxParallel, Consumer<RecordResult> consumer) {
    try (OrderedExecutor<RecordResult> executor = new OrderedExecutor<>(maxParallel, consumer)) {
      // Of two records with one subject, the first must create the run.
      input.forEachRecord(
          record ->
              executor.submit(
                  record.getError() == null
                      ? "subject " + record.getSubject()
                      : "line " + record.getLineNumber(),
                  () -> importRecord(record)));
      executor.drain();
    }
  }

  private RecordResult importRecord(InputRecord record) {
    String error = record.getError();
    if (error != null) {
      return RecordResult.ofError(record, error);
    }
    ObjectNode body =
        Json.object()
            .put("subject", record.getSubject())
            .put("version", version)
            .put("priority", "low")
            .put("notify", false);
    body.set("input", record.getInput());
    // The server closes the connection of an oversized request, which would look like an outage.
    if (JsonCodec.toBytes(body).length > Limits.BODY_BYTES) {
      return RecordResult.ofError(
          record, "the record is larger than " + Limits.BODY_BYTES + " bytes as JSON");
    }
    try {
      JsonNode run;
      do {
        run = submitWithRetries(body);
      } while (Run.Status.valueOf(run.path("status").asText()).isActive());
      return RecordResult.ofRun(run);
    } catch (ApiException e) {
      if (e.getKind() == ApiException.Kind.UNAUTHORIZED
          || e.getKind() == ApiException.Kind.UNAVAILABLE) {
        throw e;
      }
      return RecordResult.ofError(record, String.valueOf(e.getMessage()));
    }
  }

  private JsonNode submitWithRetries(JsonNode body) {
    for (int retryCount = 0; ; retryCount++) {
      try {
        return client.post(submitPath, body, WAIT_TIMEOUT);
      } catch (ApiException e) {
        if (e.getKind() != ApiException.Kind.UNAVAILABLE || retryCount == MAX_RETRIES) {
          throw e;
        }
        try {
          Thread.sleep(INITIAL_BACKOFF.toMillis() << retryCount);
        } catch (InterruptedException interrupted) {
          Thread.currentThread().interrupt();
          throw e;
        }
      }
    }
  }
}
