package dev.lull.server.http.openai;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.view.Run;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;

/**
 * An error in OpenAI's format. Its response sets {@code x-should-retry}, so that the SDK's retries
 * do not multiply Lull's.
 */
final class OpenAiError {
  private static final Map<Integer, String> CODES_BY_STATUS =
      Map.of(401, "invalid_api_key", 404, "model_not_found", 429, "rate_limit_exceeded");

  private final int status;
  private final @Nullable String code;
  private final String message;

  private OpenAiError(int status, @Nullable String code, String message) {
    this.status = status;
    this.code = code;
    this.message = message;
  }

  static OpenAiError fromProblem(HttpProblemException problem) {
    int status = problem.getStatus() == 422 ? 400 : problem.getStatus();
    String errors =
        problem.getErrors().isEmpty() ? "" : ": " + String.join("; ", problem.getErrors());
    return new OpenAiError(status, CODES_BY_STATUS.get(status), problem.getDetail() + errors);
  }

  /**
   * Creates the error for a run that has no output. It is never a 2xx, which SDKs would parse as a
   * completion.
   */
  static OpenAiError fromRun(Run run) {
    String name = "run " + run.id();
    if (run.status().isActive()) {
      return new OpenAiError(
          503, "run_pending", name + " is still " + run.status() + "; a retry joins it");
    }
    if (run.status() == Run.Status.AWAITING_HUMAN_REVIEW) {
      return new OpenAiError(
          409, "awaiting_review", name + " has a draft that a person must approve");
    }
    if (run.status() == Run.Status.WAITING) {
      return new OpenAiError(
          409, "run_waiting", name + " is WAITING for a person to approve or resolve a tool call");
    }
    String reason = Objects.requireNonNullElse(run.reason(), run.status().name());
    return new OpenAiError(424, "no_output", name + " ended without output: " + reason);
  }

  /** Creates the error for a stream whose text so far is not the start of the run's output. */
  static OpenAiError ofDiscardedDraft(String runId, int attemptNumber) {
    return new OpenAiError(
        502,
        "stream_interrupted",
        "the streamed text of attempt "
            + attemptNumber
            + " is not the answer; read run "
            + runId
            + " for its result");
  }

  ObjectNode toJson() {
    ObjectNode body = Json.object();
    body.putObject("error")
        .put("message", message)
        .put("type", status >= 500 ? "server_error" : "invalid_request_error")
        .putNull("param")
        .put("code", code);
    return body;
  }

  ApiResponse toResponse() {
    boolean retryable = status == 408 || status == 429 || status >= 500;
    return ApiResponse.ofJson(status, toJson())
        .setHeader("x-should-retry", String.valueOf(retryable));
  }
}
