package dev.lull.server.console;

import static dev.lull.server.auth.Role.REVIEWER;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.Runs;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.Run;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Approves and rejects drafts. Unlike the idempotent {@code /v1} endpoints, these respond 409 to a
 * repeated decision, which is the only way to distinguish two reviewers who share a token.
 */
final class ReviewRoutes {
  private final Runs runs;
  private final Set<String> pendingRunIds = ConcurrentHashMap.newKeySet();

  ReviewRoutes(Runs runs) {
    this.runs = runs;
  }

  List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(POST, "/console/api/runs/{id}/approve", REVIEWER, this::approveRun),
        Endpoint.of(POST, "/console/api/runs/{id}/reject", REVIEWER, this::rejectRun));
  }

  private void approveRun(ApiRequest request, ResponseWriter responseWriter) {
    String runId = request.getPathVariable("id");
    String tokenName = request.getToken().getName();
    JsonNode output = request.parseFields("output").getJson("output").orElse(null);
    responseWriter.send(
        decideOnce(runId, () -> runs.approve(runId, output, null, tokenName)), ApiResponse::ok);
  }

  private void rejectRun(ApiRequest request, ResponseWriter responseWriter) {
    String runId = request.getPathVariable("id");
    String tokenName = request.getToken().getName();
    String reason = request.parseFields("reason").getString("reason").orElse(null);
    responseWriter.send(
        decideOnce(runId, () -> runs.reject(runId, reason, null, tokenName)), ApiResponse::ok);
  }

  private CompletableFuture<Run> decideOnce(
      String runId, Supplier<CompletableFuture<Run>> decision) {
    if (!pendingRunIds.add(runId)) {
      throw LullException.conflict("another decision on run " + runId + " is in progress");
    }
    return runs.get(runId, Duration.ZERO)
        .thenCompose(
            run -> {
              if (run.status() != Run.Status.AWAITING_HUMAN_REVIEW) {
                throw LullException.conflict(
                    "run " + runId + " is not awaiting review: its status is " + run.status());
              }
              return decision.get();
            })
        .whenComplete((run, error) -> pendingRunIds.remove(runId));
  }
}
