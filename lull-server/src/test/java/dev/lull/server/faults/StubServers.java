package dev.lull.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Nullable;

/**
 * The stub models and receivers, on loopback. Every model response is unique, so a duplicated or
 * replaced response is detectable.
 */
final class StubServers implements AutoCloseable {
  private static final int FAILURE_ONE_IN = 50;
  private static final int MAX_RESPONSE_DELAY_MS = 300;

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
  private final RecordedHistory history;
  private final int port;
  private final Map<CallKind, InterceptedCall> pendingInterceptions = new ConcurrentHashMap<>();
  private final ToolStubs toolStubs;
  private volatile CompletableFuture<Void> modelReleased = CompletableFuture.completedFuture(null);
  private volatile @Nullable Random faultRandom;
  private int callCount;

  /** The kinds of call that a fault can interrupt. */
  enum CallKind {
    STEP_MODEL_CALL,
    WRITE,
    WORKFLOW_CALL
  }

  /** Delays the response to one model call or write, so that a fault always interrupts a call. */
  static final class InterceptedCall {
    final CompletableFuture<String> nodeName = new CompletableFuture<>();
    final CompletableFuture<Void> released = new CompletableFuture<>();
  }

  StubServers(RecordedHistory history) {
    this.history = history;
    this.toolStubs = new ToolStubs(history.writeLedger, new Random(1));
    this.port =
        AsyncSupport.awaitResult(
                vertx
                    .createHttpServer()
                    .requestHandler(
                        request ->
                            request
                                .body()
                                .onSuccess(body -> handleRequest(request, body.toString())))
                    .listen(0, "127.0.0.1")
                    .toCompletionStage()
                    .toCompletableFuture())
            .actualPort();
  }

  String getUrl() {
    return "http://127.0.0.1:" + port;
  }

  /** Delays the responses to subsequent calls until {@link #releaseModel()}. */
  void holdModel() {
    modelReleased = new CompletableFuture<>();
  }

  void releaseModel() {
    modelReleased.complete(null);
  }

  /** Enables random response delays and random failures of calls and webhooks. */
  void enableFaults(Random random) {
    faultRandom = random;
  }

  InterceptedCall interceptNextCall(CallKind kind) {
    InterceptedCall interception = new InterceptedCall();
    pendingInterceptions.put(kind, interception);
    return interception;
  }

  private void handleRequest(HttpServerRequest request, String body) {
    String nodeName = request.path().substring(request.path().lastIndexOf('/') + 1);
    if (request.path().startsWith("/tool/")) {
      handleWrite(request, body, nodeName);
    } else if (request.path().startsWith("/task-model/")) {
      handleTaskModelCall(request, Json.parse(body), nodeName);
    } else if (request.path().equals("/tool-model")) {
      scheduleResponse(() -> respondToToolModelCall(Json.parse(body), request.response()));
    } else if (request.path().equals("/receiver")) {
      history.recordWebhook(request.getHeader("webhook-id"), body);
      // Status 500 after recording the webhook is an unknown outcome, so Lull must resend it.
      int status = shouldFail() ? 500 : 200;
      scheduleResponse(() -> request.response().setStatusCode(status).end());
    } else {
      JsonNode call = Json.parse(body);
      CompletableFuture<Void> released =
          call.has("input") && isFirstAttempt(call)
              ? getReleaseSignal(CallKind.STEP_MODEL_CALL, nodeName, modelReleased)
              : modelReleased;
      history.recordModelCall(call);
      released.thenRun(() -> scheduleResponse(() -> respondToCall(call, request.response())));
    }
  }

  private void handleWrite(HttpServerRequest request, String body, String nodeName) {
    int status =
        toolStubs.receiveWrite(request.getHeader("idempotency-key"), body, faultRandom != null);
    String result =
        status == 200 ? WriteLedger.formatReceipt(ToolStubs.getSerial(Json.parse(body))) : "";
    JsonNode arguments = Json.parse(body).required("arguments");
    boolean isTask = WorkflowLedger.isWorkflowPayload(arguments);
    if (isTask) {
      history.workflowLedger.recordWrite(arguments);
    }
    getReleaseSignal(
            isTask ? CallKind.WORKFLOW_CALL : CallKind.WRITE,
            nodeName,
            CompletableFuture.completedFuture(null))
        .thenRun(
            () -> scheduleResponse(() -> request.response().setStatusCode(status).end(result)));
  }

  /** The path is {@code /task-model/REVISION/NODE}. */
  private void handleTaskModelCall(HttpServerRequest request, JsonNode call, String nodeName) {
    int attemptNumber = call.required("attempt").asInt();
    JsonNode input = call.required("input");
    int nodeRevision = Integer.parseInt(request.path().split("/", -1)[2]);
    history.workflowLedger.recordModelCall(input, attemptNumber, nodeRevision);
    ObjectNode result = Json.object();
    result
        .putObject("output")
        .put("attempt", attemptNumber)
        .put("nonce", UUID.randomUUID().toString());
    HttpServerResponse response = request.response().putHeader("content-type", "application/json");
    response.setStatusCode(isFirstAttempt(call) && shouldFail() ? 500 : 200);
    // A run's first task has no finished task to repeat, so it is not intercepted.
    CompletableFuture<Void> released =
        input.required("outputs").isEmpty()
            ? modelReleased
            : getReleaseSignal(CallKind.WORKFLOW_CALL, nodeName, modelReleased);
    released.thenRun(() -> scheduleResponse(() -> response.end(result.toString())));
  }

  private void respondToToolModelCall(JsonNode call, HttpServerResponse response) {
    JsonNode answer = toolStubs.answerModelCall(call);
    if (answer == null) {
      // Lull blames no message for a 404, so it does not reduce the prompts that are checked.
      response.setStatusCode(404).end();
    } else {
      response.putHeader("content-type", "application/json").end(answer.toString());
    }
  }

  private CompletableFuture<Void> getReleaseSignal(
      CallKind kind, String nodeName, CompletableFuture<Void> defaultSignal) {
    InterceptedCall interception = pendingInterceptions.remove(kind);
    if (interception == null) {
      return defaultSignal;
    }
    interception.nodeName.complete(nodeName);
    return interception.released;
  }

  /**
   * An {@code always_fails} run gets one error and then invalid outputs, which exhausts its call
   * limit.
   */
  private synchronized void respondToCall(JsonNode call, HttpServerResponse response) {
    boolean alwaysFails = call.path("input").path("always_fails").asBoolean();
    ObjectNode result = Json.object();
    callCount++;
    if (isFirstAttempt(call) && (alwaysFails || shouldFail())) {
      response.setStatusCode(500);
    } else if (call.has("conversation")) {
      result.put("output", "Call " + callCount + " answers " + getUnansweredIds(call));
    } else {
      result.putObject("output").put(alwaysFails ? "invalid" : "call", callCount);
    }
    response.putHeader("content-type", "application/json").end(result.toString());
  }

  static List<String> getUnansweredIds(JsonNode call) {
    List<String> messageIds = new ArrayList<>();
    call.path("unanswered").forEach(message -> messageIds.add(message.get("id").asText()));
    return messageIds;
  }

  private static boolean isFirstAttempt(JsonNode call) {
    return call.required("attempt").asInt() == 1;
  }

  private boolean shouldFail() {
    Random random = faultRandom;
    return random != null && random.nextInt(FAILURE_ONE_IN) == 0;
  }

  private void scheduleResponse(Runnable result) {
    Random random = faultRandom;
    int delayMs = random == null ? 0 : random.nextInt(MAX_RESPONSE_DELAY_MS);
    vertx.setTimer(1 + delayMs, timer -> result.run());
  }

  @Override
  public void close() {
    AsyncSupport.awaitResult(vertx.close().toCompletionStage().toCompletableFuture());
  }
}
