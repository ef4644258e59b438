package dev.lull.server.demo;

import static dev.lull.server.demo.DemoAssertionException.checkCondition;
import static dev.lull.server.demo.DemoAssertionException.waitUntil;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiPath;
import java.util.function.Supplier;

/** The second scenario: a workflow's timed-out call returns after the later tasks have run. */
final class LateResponseScenario {
  private static final String FIRST_ATTEMPT = "/tasks/classify/attempts/0";
  private static final String TITLE = "I was charged twice";
  private static final String DRAFT = "We have refunded the second charge.";
  private static final long LATE_RESPONSE_DELAY_MS = 1500;

  /** The time allowed for a duplicate notification to arrive before the count is checked. */
  private static final long DUPLICATE_CHECK_DELAY_MS = 700;

  private final ApiClient client;
  private final StubServer stubServer;
  private final EventPrinter printer;

  LateResponseScenario(ApiClient client, StubServer stubServer, EventPrinter printer) {
    this.client = client;
    this.stubServer = stubServer;
    this.printer = printer;
  }

  void run() throws InterruptedException {
    printer.printHeading(
        "2. The late response",
        "A call times out, then answers after its retry. Plain code would page and draft twice.");
    ApiPath path = submitRun();
    Supplier<JsonNode> run = () -> client.get(path);
    StubModelRequest firstRequest = stubServer.waitForModelRequest(TITLE);
    printer.printEvent("Lull", "asks the model to classify it, and the model stalls");
    JsonNode attempt =
        waitUntil("a timeout", run, LateResponseScenario::hasTimedOut).at(FIRST_ATTEMPT);
    printer.printEvent("Lull", "records a timeout: %s", attempt.path("error").asText());

    JsonNode classification = respondToRetry(firstRequest);
    stubServer.waitForModelRequest("urgent ticket: " + TITLE).respondWithText(DRAFT);
    JsonNode notification =
        waitUntil("a notification", () -> stubServer.getNotifications().stream().findFirst());
    printer.printEvent("team", "is paged: %s", notification.path("text"));
    waitUntil("a draft in review", run, current -> current.path("draft").asText().equals(DRAFT));
    printer.printEvent("Lull", "holds the model's draft for review: \"%s\"", DRAFT);

    Thread.sleep(LATE_RESPONSE_DELAY_MS);
    printer.printEvent(
        "model", "answers the first call: %s", firstRequest.respondWithPriority("low"));
    waitUntil("the late answer to be ignored", run, LateResponseScenario::hasIgnoredLateResponse);
    printer.printEvent("Lull", "ignores the late answer, and records its tokens");
    Thread.sleep(DUPLICATE_CHECK_DELAY_MS);
    verifyResult(run.get(), classification);
  }

  /** Returns the run's path. */
  private ApiPath submitRun() {
    ObjectNode request = Json.object().put("subject", "ticket-8472");
    request.putObject("input").put("title", TITLE);
    JsonNode run =
        client.post(ApiPath.of("/v1/workflows/ticket/runs").withParameter("wait", "0s"), request);
    printer.printEvent(
        "app", "starts the workflow for %s, \"%s\"", run.path("subject").asText(), TITLE);
    return ApiPath.of("/v1/runs/%s", run.path("id").asText());
  }

  private JsonNode respondToRetry(StubModelRequest firstRequest) throws InterruptedException {
    StubModelRequest retry = stubServer.waitForModelRequest(TITLE);
    checkCondition(
        retry.getIdempotencyKey().equals(firstRequest.getIdempotencyKey()), "the same key again");
    printer.printEvent("Lull", "retries, with the same idempotency key");
    JsonNode classification = retry.respondWithPriority("urgent");
    printer.printEvent("model", "answers the retry: %s", classification);
    return classification;
  }

  private void verifyResult(JsonNode run, JsonNode classification) {
    JsonNode tasks = run.path("tasks");
    checkCondition(
        tasks.at("/classify/output").equals(classification), "the retry's output: " + run);
    checkCondition(tasks.at("/draft/attempts").size() == 1, "one call for the draft: " + run);
    checkCondition(tasks.at("/reply/status").asText().equals("PENDING"), "no reply yet: " + run);
    int notificationCount = stubServer.getNotifications().size();
    checkCondition(notificationCount == 1, "one notification: " + stubServer.getNotifications());
    printer.printResult(
        "still %s, %d page and one draft. Approve the draft in the console to send it.",
        classification.path("priority"), notificationCount);
  }

  private static boolean hasTimedOut(JsonNode run) {
    return run.at(FIRST_ATTEMPT).path("outcome").asText().equals("TIMEOUT");
  }

  private static boolean hasIgnoredLateResponse(JsonNode run) {
    return run.at(FIRST_ATTEMPT).has("usage");
  }
}
