package dev.lull.server.console;

import static dev.lull.server.auth.Role.REVIEWER;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Runs;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.JsonFields;
import dev.lull.server.http.support.ResponseWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The console's requests about a list of ids, which would otherwise take one round trip each. */
final class BatchRoutes {
  static final int MAX_IDS = 100;

  private final Runs runs;

  BatchRoutes(Lull lull) {
    this.runs = lull.runs();
  }

  List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(POST, "/console/api/run-statuses", REVIEWER, this::readRunStatuses)
            .withScopeFilter());
  }

  /** Responds with {@code items}, which omits the runs that no longer exist. */
  private void readRunStatuses(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields fields = request.parseFields("ids");
    List<String> ids =
        fields.getStringList("ids", MAX_IDS).orElseThrow(fields.missingFieldError("ids"));
    ObjectNode body = Json.object();
    ArrayNode items = body.putArray("items");
    responseWriter.sendReadResult(
        () ->
            request
                .filterIds(ids)
                .thenCompose(
                    includedIds -> runInSequence(includedIds, id -> addRunStatus(id, items)))
                .thenApply(ignored -> body));
  }

  private CompletableFuture<?> addRunStatus(String id, ArrayNode items) {
    return runs.get(id, Duration.ZERO)
        .thenApply(
            run ->
                items
                    .addObject()
                    .put("id", run.id())
                    .put("status", run.status().name())
                    .put("reason", run.reason())
                    .put("reviewed_by", run.reviewedBy()))
        .exceptionally(
            error -> {
              HttpProblemException httpError = HttpProblemException.fromFailure(error);
              if (httpError.getStatus() == 409) {
                // An undecodable row must not fail the statuses of the other runs.
                return items.addObject().put("id", id).put("status", "QUARANTINED");
              }
              if (httpError.getStatus() != 404) {
                throw httpError;
              }
              return Json.object();
            });
  }

  /** One at a time, which keeps the order of {@code ids} and holds one large row in memory. */
  private static CompletableFuture<Void> runInSequence(
      List<String> ids, Function<String, CompletableFuture<?>> action) {
    CompletableFuture<Void> sequence = CompletableFuture.completedFuture(null);
    for (String id : ids) {
      sequence = sequence.thenCompose(previous -> action.apply(id).thenRun(() -> {}));
    }
    return sequence;
  }
}
