package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.RunRequest;
import dev.lull.Runs;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.JsonFields;
import dev.lull.server.http.support.QueryParameters;
import dev.lull.server.http.support.QuotaOwner;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;

/** Runs of steps and workflows: submitting, reading, review, events, cancellation and erasure. */
public final class RunRoutes {
  private static final Duration DEFAULT_WAIT_TIMEOUT = Duration.ofSeconds(30);
  private static final List<Run.Priority> PRIORITIES = List.of(Run.Priority.values());

  private final Runs runs;

  public RunRoutes(Runs runs) {
    this.runs = runs;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(POST, "/v1/steps/{step}/runs", CLIENT, this::submitStepRun)
            .withQueryParameters("wait"),
        Endpoint.of(POST, "/v1/workflows/{workflow}/runs", CLIENT, this::submitWorkflowRun)
            .withQueryParameters("wait"),
        Endpoint.of(POST, "/v1/runs/cancel", OPERATOR, this::cancelRuns).withScopeFilter(),
        Endpoint.of(GET, "/v1/runs/{id}", CLIENT, this::readRun).withQueryParameters("wait"),
        Endpoint.of(GET, "/v1/runs", CLIENT, this::listRuns)
            .withScopeFilter()
            .withQueryParameters(
                "step", "workflow", "status", "source", "search", "limit", "after"),
        Endpoint.of(POST, "/v1/runs/{id}/approve", REVIEWER, this::approveRun),
        Endpoint.of(POST, "/v1/runs/{id}/reject", REVIEWER, this::rejectRun),
        Endpoint.of(POST, "/v1/runs/{id}/events", CLIENT, this::postEvent),
        Endpoint.of(POST, "/v1/runs/{id}/cancel", OPERATOR, this::cancelRun),
        Endpoint.of(DELETE, "/v1/runs/{id}", OPERATOR, this::eraseRun));
  }

  private void submitStepRun(ApiRequest request, ResponseWriter responseWriter) {
    String step = request.getPathVariable("step");
    submitRun(request, responseWriter, (subject, input) -> RunRequest.of(step, subject, input));
  }

  private void submitWorkflowRun(ApiRequest request, ResponseWriter responseWriter) {
    String workflow = request.getPathVariable("workflow");
    submitRun(
        request,
        responseWriter,
        (subject, input) -> RunRequest.ofWorkflow(workflow, subject, input));
  }

  private void submitRun(
      ApiRequest request,
      ResponseWriter responseWriter,
      BiFunction<String, JsonNode, RunRequest> factory) {
    Duration requestedTimeout = request.getQuery().getDuration("wait").orElse(DEFAULT_WAIT_TIMEOUT);
    responseWriter.sendAfterWait(
        requestedTimeout,
        timeout -> runs.submit(parseRunRequest(request, factory), timeout),
        RunRoutes::toSubmissionResponse);
  }

  private void readRun(ApiRequest request, ResponseWriter responseWriter) {
    String id = request.getPathVariable("id");
    Duration requestedTimeout = request.getQuery().getDuration("wait").orElse(Duration.ZERO);
    // Read first and wait separately, so that a long wait holds no read permit.
    responseWriter.runWithPermit(
        responseWriter.getLimits().getReads(),
        () -> runs.get(id, Duration.ZERO),
        run -> {
          responseWriter.setOwner(QuotaOwner.ofRun(run));
          if (run.status().isActive() && !requestedTimeout.isZero()) {
            responseWriter.sendAfterWait(
                requestedTimeout, timeout -> runs.get(id, timeout), ApiResponse::ok);
          } else {
            responseWriter.send(ApiResponse.ok(run));
          }
        });
  }

  private void listRuns(ApiRequest request, ResponseWriter responseWriter) {
    QueryParameters query = request.getQuery();
    Run.Status status = query.getChoice("status", List.of(Run.Status.values())).orElse(null);
    String source = query.getString("source").orElse(null);
    responseWriter.sendReadResult(
        () -> runs.list(query.toPageQuery().status(status).source(source)));
  }

  private void approveRun(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("task", "output", "by");
    String task = body.getString("task").orElse(null);
    JsonNode editedOutput = body.getJson("output").orElse(null);
    String reviewer = body.getId("by").orElse(null);
    responseWriter.send(
        runs.approveTask(
            request.getPathVariable("id"),
            task,
            editedOutput,
            reviewer,
            request.getToken().getName()),
        ApiResponse::ok);
  }

  private void rejectRun(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("task", "reason", "by");
    String task = body.getString("task").orElse(null);
    String reason = body.getString("reason").orElse(null);
    String reviewer = body.getId("by").orElse(null);
    responseWriter.send(
        runs.rejectTask(
            request.getPathVariable("id"), task, reason, reviewer, request.getToken().getName()),
        ApiResponse::ok);
  }

  private void postEvent(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("name", "data");
    JsonNode data = body.getJson("data").orElse(null);
    responseWriter.send(
        runs.postEvent(request.getPathVariable("id"), body.getRequiredString("name"), data),
        ApiResponse::ok);
  }

  private void cancelRun(ApiRequest request, ResponseWriter responseWriter) {
    request.parseFields();
    responseWriter.send(runs.cancel(request.getPathVariable("id")), ApiResponse::ok);
  }

  private void cancelRuns(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("step", "workflow", "priority");
    Query query =
        request
            .createQuery()
            .step(body.getString("step").orElse(null))
            .workflow(body.getString("workflow").orElse(null));
    responseWriter.send(
        runs.cancelAll(query, body.getChoice("priority", PRIORITIES).orElse(null)),
        count -> ApiResponse.ok(Json.object().put("cancelled", count)));
  }

  private void eraseRun(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(
        runs.erase(request.getPathVariable("id")), unused -> ApiResponse.noContent());
  }

  private static RunRequest parseRunRequest(
      ApiRequest request, BiFunction<String, JsonNode, RunRequest> factory) {
    JsonFields body =
        request.parseFields("subject", "version", "input", "workflow_budget", "priority", "notify");
    String subject =
        body.getId("subject")
            .or(request::getIdempotencyKey)
            .orElseThrow(
                () -> LullException.invalid("subject, or an Idempotency-Key header, is required"));
    JsonNode input = body.getJson("input").orElseThrow(body.missingFieldError("input"));
    RunRequest run =
        factory
            .apply(subject, input)
            .version(body.getPositiveLong("version", Long.MAX_VALUE).orElse(1L))
            .priority(body.getChoice("priority", PRIORITIES).orElse(Run.Priority.NORMAL))
            .notifies(body.getBoolean("notify").orElse(true));
    return body.getDuration("workflow_budget").map(run::workflowBudget).orElse(run);
  }

  private static ApiResponse toSubmissionResponse(Submission submission) {
    Run run = submission.run();
    ApiResponse response = ApiResponse.ofJson(getHttpStatus(run), run);
    if (!run.status().isTerminal()) {
      response.setHeader(HttpHeaders.LOCATION, "/v1/runs/" + run.id());
    }
    return response.setReplayed(submission.replayed());
  }

  /** Only a run with output gets a 200, so a client that checks only the status is safe. */
  private static int getHttpStatus(Run run) {
    if (run.status() == Run.Status.SUCCEEDED) {
      return 200;
    }
    return run.status().isTerminal() ? 424 : 202;
  }
}
