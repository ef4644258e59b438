package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static dev.lull.server.http.TestHttpClient.toJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Fallback;
import dev.lull.Json;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.spi.Answer;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunApiTest {
  private static final AtomicBoolean RECOVERED = new AtomicBoolean();
  private static final String SCHEMA = toJson("{'properties': {'refund': {'minimum': 0}}}");
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);
  private final TestHttpClient reviewer = node.createClient(REVIEWER);
  private final TestHttpClient operator = node.createClient(OPERATOR);
  private final String subject = UUID.randomUUID().toString();
  private final String body = "{'subject': '" + subject + "', 'input': 'help'}";

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Model refund = StubModels.createSucceeding("refund", Answer.of(toJson("{'refund': 5.10}")));
    Model recoverable =
        Model.async(
            "recoverable", request -> completedFuture(Answer.of(RECOVERED.get() ? "{}" : "no")));
    List<Step<?, ?>> steps =
        List.of(
            Step.named("plain").model(refund).schema(SCHEMA).system("A private prompt"),
            Step.named("reviewed").model(refund).schema(SCHEMA).review(Step.Review.ALWAYS),
            Step.named("slow").model(StubModels.createHanging()),
            Step.named("failing").model(StubModels.createFailing()),
            Step.named("rule").model(StubModels.createFailing()).fallback(Fallback.to("default")),
            Step.named("recoverable").model(recoverable).schema(toJson("{'type': 'object'}")));
    node = new TestNode(directory, List.of(), steps);
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void replaysDuplicateAndRejectsDifferentInput() {
    TestResponse first = submitRun("plain").assertStatus(200);
    TestResponse duplicate = submitRun("plain").assertStatus(200);

    assertThat(first.getBody()).contains(toJson("'output':{'refund':5.10}"));
    assertThat(first.getHeader("idempotent-replayed")).isEmpty();
    assertThat(duplicate.getHeader("idempotent-replayed")).isEqualTo("true");
    client.post("/v1/steps/plain/runs", body.replace("help", "other")).assertProblem(422, "input");
  }

  @Test
  void usesIdempotencyKeyAsDefaultSubject() {
    for (String key : List.of(subject, '"' + subject + '"')) {
      TestResponse run =
          client.withHeader("Idempotency-Key", key).post("/v1/steps/plain/runs", "{'input': 1}");
      assertThat(run.getTextAt("/subject")).isEqualTo(subject);
    }
  }

  @Test
  void returns202ForUnfinishedRun() {
    TestResponse accepted = client.post("/v1/steps/slow/runs?wait=0", body).assertStatus(202);

    TestResponse read = client.get(accepted.getHeader("location") + "?wait=50ms").assertStatus(200);
    assertThat(read.getTextAt("/status")).isIn("QUEUED", "RUNNING");
  }

  @Test
  void returns424ForRunWithoutOutput() {
    assertThat(submitRun("failing").assertStatus(424).getTextAt("/reason")).contains("too long");

    client.post("/v1/steps/plain/runs", "{'version': 2, " + body.substring(1)).assertStatus(200);
    assertThat(submitRun("plain").assertStatus(424).getTextAt("/status")).isEqualTo("SUPERSEDED");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "``       | {'input': 1}                                      | subject, or an Idempotency",
        "``       | {'subject': 1, 'input': null}                     | input is required",
        "``       | {'subject': 1, 'input': 1, 'version': [2]}        | version must be a number",
        "``       | {'subject': 1, 'input': 1, 'version': 'two'}      | version must be an integer",
        "``       | {'subject': 1, 'input': 1, 'version': 1.5}        | version must be an integer",
        "``       | {'subject': 1, 'input': 1, 'version': 0}          | version must be an integer",
        "``       | {'subject': 1, 'input': 1, 'workflow_budget': 30} | workflow_budget: 30 has no",
        "?wait=30 | {'subject': 1, 'input': 1}                        | wait: 30 has no unit",
        "?wiat=1s | {'subject': 1, 'input': 1}                        | \"wiat\": use wait",
      })
  void namesInvalidFieldOfSubmission(String query, String submission, String cause) {
    client.post("/v1/steps/plain/runs" + query, submission).assertProblem(422, cause);
  }

  @Test
  void validatesReviewerEditAgainstSchema() {
    String run = submitRun("reviewed").assertStatus(202).getHeader("location");

    TestResponse invalid =
        reviewer.post(run + "/approve", "{'output': {'refund': -1}}").assertStatus(422);
    assertThat(invalid.getTextAt("/errors/0")).contains("refund");
    TestResponse approved =
        reviewer.post(run + "/approve", "{'output': {'refund': 1}}").assertStatus(200);
    assertThat(approved.getTextAt("/reviewed_by")).isEqualTo("the-reviewer");
    reviewer.post(run + "/reject", "").assertStatus(409);
    assertThat(submitRun("reviewed").assertStatus(200).getTextAt("/output/refund")).isEqualTo("1");
  }

  @Test
  void recordsRejectionReasonAndReviewer() {
    String run = submitRun("reviewed").getHeader("location");

    reviewer.post(run + "/reject", "{'reason': 'rude', 'by': 'Ann'}").assertStatus(200);

    TestResponse rejected = submitRun("reviewed").assertStatus(424);
    assertThat(rejected.getTextAt("/reason")).contains("rude");
    assertThat(rejected.getTextAt("/reviewed_by")).isEqualTo("Ann");
  }

  @Test
  void filtersAndPaginatesRuns() {
    for (String suffix : List.of("a", "b", "c")) {
      client.post("/v1/steps/plain/runs", body.replace(subject, subject + suffix));
    }
    String list = "/v1/runs?step=plain&status=succeeded&limit=2&search=" + subject + "&after=";

    TestResponse first = client.get(list);
    TestResponse last = client.get(list + URLEncoder.encode(first.getTextAt("/next"), UTF_8));

    assertThat(first.getFieldValues("items", "subject"))
        .containsExactly(subject + "c", subject + "b");
    assertThat(last.getFieldValues("items", "subject")).containsExactly(subject + "a");
    assertThat(last.parseJson().get("next").isNull()).isTrue();
    client.get("/v1/runs?status=done").assertProblem(422, "SUCCEEDED");
    client.get("/v1/runs?limit=1001").assertProblem(422, "limit");
    client.get("/v1/runs?step=a&step=b").assertProblem(422, "twice");
  }

  @Test
  void rejectsRedriveOfDiscardedDeadLetter() {
    String run = submitRun("failing").getTextAt("/id");
    String deadLetterPath = getNewestDeadLetterPath("failing");

    assertThat(operator.get(deadLetterPath).getTextAt("/ref")).isEqualTo(run);
    assertThat(operator.post(deadLetterPath + "/discard", "").getTextAt("/status"))
        .isEqualTo("DISCARDED");
    operator.post(deadLetterPath + "/redrive", "").assertStatus(409);
  }

  @Test
  void redrivesDeadLettersByIdAndInBulk() {
    String first = submitRun("recoverable").assertStatus(424).getTextAt("/id");
    String second =
        client.post("/v1/steps/recoverable/runs", "{'subject': 2, 'input': 1}").getTextAt("/id");
    RECOVERED.set(true);

    operator.post(getNewestDeadLetterPath("recoverable") + "/redrive", "").assertStatus(200);
    operator.post("/v1/dead-letters/redrive?step=recoverable", "").assertProblem(422, "step");
    TestResponse bulkRedrive = operator.post("/v1/dead-letters/redrive", "{'step': 'recoverable'}");

    assertThat(bulkRedrive.getTextAt("/redriven")).isEqualTo("1");
    for (String id : List.of(first, second)) {
      assertThat(client.get("/v1/runs/" + id + "?wait=1d").getTextAt("/status"))
          .isEqualTo("SUCCEEDED");
    }
  }

  @Test
  void closesOnlyGivenIdsAndReportsSkipped() {
    for (String verb : List.of("redrive", "discard")) {
      String path = "/v1/dead-letters/" + verb;
      String countPointer = verb.equals("redrive") ? "/redriven" : "/discarded";
      client
          .post("/v1/steps/failing/runs", "{'subject': '" + verb + "', 'input': 1}")
          .assertStatus(424);
      String id = operator.get("/v1/dead-letters?step=failing").getTextAt("/items/0/id");

      assertThat(operator.post(path, "{'ids': []}").getTextAt(countPointer)).isEqualTo("0");
      TestResponse response = operator.post(path, "{'ids': ['" + id + "', 'x', '" + id + "']}");

      assertThat(response.getTextAt(countPointer)).isEqualTo("1");
      assertThat(response.parseJson().get("skipped").findValuesAsText("id"))
          .containsExactly("x", id);
      assertThat(response.getTextAt("/skipped/1/reason")).contains("is closed");
    }
  }

  @Test
  void rejectsInvalidIdsInBulkRequest() {
    String redrivePath = "/v1/dead-letters/redrive";

    operator.post(redrivePath, "{'ids': [], 'step': 'a'}").assertProblem(422, "combined");
    operator.post(redrivePath, "{'ids': 'a'}").assertProblem(422, "ids must be an array");
    operator.post(redrivePath, "{'ids': null}").assertProblem(422, "ids is required");
    operator.post(redrivePath, "{'ids': [1]}").assertProblem(422, "ids[0] must be a string");
    operator.post("/v1/dead-letters/discard", "{}").assertProblem(422, "ids is required");
  }

  @Test
  void listsRunsThatRuleAnswered() {
    submitRun("rule").assertStatus(200);
    submitRun("plain").assertStatus(200);

    assertThat(client.get("/v1/runs?source=fallback").parseJson().findValuesAsText("step"))
        .containsExactly("rule");
    client.get("/v1/runs?source=refund").assertProblem(422, "source must be fallback");
  }

  @Test
  void listsStepsWithoutPrompts() {
    TestResponse steps = client.get("/v1/steps");

    assertThat(steps.parseJson().at("/items/0/schema")).isEqualTo(Json.parse(SCHEMA));
    assertThat(steps.getBody()).doesNotContain("private");
    submitRun("unknown").assertProblem(404, "unknown");
    client.get("/v1/runs/run_unknown").assertStatus(404);
  }

  private TestResponse submitRun(String step) {
    return client.post("/v1/steps/" + step + "/runs", body);
  }

  private String getNewestDeadLetterPath(String step) {
    return "/v1/dead-letters/"
        + operator.get("/v1/dead-letters?step=" + step).getTextAt("/items/0/id");
  }
}
