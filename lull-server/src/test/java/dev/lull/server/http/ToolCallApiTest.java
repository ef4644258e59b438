package dev.lull.server.http;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.Tool;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolCallApiTest {
  private static final String CALLS_PATH = "/v1/tool-calls";
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);
  private final TestHttpClient reviewer = node.createClient(REVIEWER);
  private final TestHttpClient operator = node.createClient(OPERATOR);
  private final String subject = UUID.randomUUID().toString();

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Model model = Model.async("main", request -> completedFuture(callToolAndEchoResult(request)));
    Tool lookup =
        Tool.async("lookup", request -> completedFuture(TextNode.valueOf("found")))
            .effect(Tool.Effect.READ);
    Tool refund =
        Tool.async("refund", request -> completedFuture(TextNode.valueOf("R-1"))).requireApproval();
    Tool lost = Tool.async("lost", request -> failedFuture(ToolException.unsure("HTTP 502", null)));
    node =
        new TestNode(
            directory,
            List.of(Bot.named("support").model(model).tool(refund).window(Duration.ZERO)),
            List.of(
                Step.named("reading").model(model).tool(lookup),
                Step.named("approving").model(model).tool(refund),
                Step.named("losing").model(model).tool(lost)));
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void approvesCallOfWaitingRun() {
    TestResponse run = submitRun("approving", subject).assertStatus(202);
    String path = getCallPath(run);
    assertThat(run.getTextAt("/status")).isEqualTo("WAITING");
    assertThat(client.get("/v1/runs?status=waiting").getFieldValues("items", "subject"))
        .contains(subject);
    assertThat(client.get(run.getHeader("location") + "?wait=1m").getTextAt("/status"))
        .isEqualTo("WAITING");
    assertThat(client.get(path).getTextAt("/run")).isEqualTo(run.getTextAt("/id"));

    client.post(path + "/approve", "").assertStatus(403);
    reviewer.post(path + "/approve", "{'arguments': {}}").assertProblem(422, "unknown field");
    reviewer.post(path + "/approve", "").assertStatus(200);

    assertThat(operator.post(path + "/approve", "").getTextAt("/reviewed_by"))
        .isEqualTo("the-reviewer");
    assertThat(submitRun("approving", subject).assertStatus(200).getTextAt("/output"))
        .contains("R-1");
    reviewer.post(path + "/reject", "").assertStatus(409);
  }

  @Test
  void passesRejectionReasonToModel() {
    String path = getCallPath(submitRun("approving", subject));

    client.post(path + "/reject", "").assertStatus(403);
    TestResponse rejected = reviewer.post(path + "/reject", "{'reason': 'Too late'}");

    assertThat(rejected.getTextAt("/status")).isEqualTo("REJECTED");
    assertThat(rejected.getTextAt("/reviewed_by")).isEqualTo("the-reviewer");
    assertThat(submitRun("approving", subject).getTextAt("/output")).contains("Too late");
  }

  @Test
  void approvesCallOfBotOnlyAtCurrentVersion() {
    String conversationPath = "/v1/bots/support/conversations/" + subject;
    client.post(conversationPath + "/messages", "{'text': 'Refund', 'sender': {'id': 'ann'}}");
    waitUntil(
        "the reply",
        () -> client.get(conversationPath).getFieldValues("events", "type").contains("REPLY"));
    TestResponse conversation = client.get(conversationPath);
    String path = CALLS_PATH + "/" + conversation.getTextAt("/turns/0/tool_call_ids/0");
    String oldVersion = client.get(path).getTextAt("/version");
    String newVersion =
        client.post(conversationPath + "/messages", "{'text': 'Thanks'}").getTextAt("/version");

    assertThat(conversation.getFieldValues("events", "type")).contains("TOOL_CALL");
    reviewer.post(path + "/approve", "").assertProblem(422, "version");
    reviewer
        .post(path + "/approve", "{'version': " + oldVersion + "}")
        .assertProblem(409, "version");
    reviewer.post(path + "/approve", "{'version': " + newVersion + "}").assertStatus(200);
  }

  @Test
  void resolvesUnknownCallAndClosesDeadLetter() {
    String path = getCallPath(submitRun("losing", subject).assertStatus(202));
    TestResponse deadLetters = operator.get("/v1/dead-letters?step=losing");
    String deadLetterPath = "/v1/dead-letters/" + deadLetters.getTextAt("/items/0/id");
    assertThat(deadLetters.getFieldValues("items", "kind")).containsExactly("tool_call");
    operator.post(deadLetterPath + "/redrive", "").assertStatus(409);
    operator.post(deadLetterPath + "/discard", "").assertStatus(409);

    String resolution = "{'status': 'SUCCEEDED', 'result': {'receipt': 'R-2'}}";
    reviewer.post(path + "/resolve", resolution).assertStatus(403);
    operator.post(path + "/resolve", "").assertProblem(422, "status is required");
    operator
        .post(path + "/resolve", "{'status': 'QUEUED'}")
        .assertProblem(422, "[SUCCEEDED, FAILED]");

    assertThat(operator.post(path + "/resolve", resolution).getTextAt("/resolved_by"))
        .isEqualTo("the-operator");
    assertThat(operator.get(deadLetterPath).getTextAt("/status")).isEqualTo("RESOLVED");
    assertThat(submitRun("losing", subject).getTextAt("/output")).contains("R-2");
  }

  @Test
  void listsCallsByFilterOrIds() {
    String firstId = submitRun("reading", "first").getTextAt("/tool_call_ids/0");
    String secondId = submitRun("reading", "second").getTextAt("/tool_call_ids/0");
    String absentId = firstId.replaceFirst("\\d+$", "1");
    String filter = "?step=reading&status=succeeded&limit=1";
    TestResponse page = client.get(CALLS_PATH + filter);

    assertThat(page.getFieldValues("items", "id")).containsExactly(secondId);
    assertThat(listIds(filter + "&after=" + HttpUrl.encodeComponent(page.getTextAt("/next"))))
        .containsExactly(firstId);
    assertThat(listIds("?step=reading&status=unknown")).isEmpty();
    assertThat(listIds("?bot=support")).doesNotContain(firstId);
    assertThat(listIds("?ids=" + firstId + "," + absentId + "," + secondId))
        .containsExactly(firstId, secondId);
    assertThat(listIds("?ids=")).isEmpty();
  }

  @Test
  void rejectsInvalidQueryAndUnknownId() {
    client.get(CALLS_PATH + "?status=dead").assertProblem(422, "AWAITING_APPROVAL");
    client.get(CALLS_PATH + "?ids=a&bot=support").assertProblem(422, "cannot be combined with bot");
    assertThat(
            client
                .get(CALLS_PATH + "?ids=" + "a,".repeat(Limits.TOOL_CALL_IDS) + "a")
                .getTextAt("/detail"))
        .contains(String.valueOf(Limits.TOOL_CALL_IDS));
    client.get(CALLS_PATH + "/missing").assertProblem(404, "no tool call");
    reviewer.post(CALLS_PATH + "/missing/approve", "").assertProblem(404, "no tool call");
  }

  @Test
  void answersChatRequestAfterApproval() {
    TestHttpClient sdk = client.withHeader("Idempotency-Key", subject);
    String request = "{'model': 'approving', 'messages': [{'role': 'user', 'content': 'Refund'}]}";
    TestResponse waiting = sdk.post("/v1/chat/completions", request).assertStatus(409);
    assertThat(waiting.getTextAt("/error/code")).isEqualTo("run_waiting");
    assertThat(waiting.getHeader("x-should-retry")).isEqualTo("false");

    String path = getCallPath(client.get("/v1/runs/" + waiting.getHeader("x-request-id")));
    reviewer.post(path + "/approve", "").assertStatus(200);

    TestResponse completion = sdk.post("/v1/chat/completions", request).assertStatus(200);
    assertThat(completion.getTextAt("/choices/0/message/content")).contains("R-1");
    assertThat(completion.getTextAt("/model")).isEqualTo("second-round");
  }

  @Test
  void listsToolNamesInCatalog() {
    assertThat(client.get("/v1/bots").getTextAt("/items/0/tools/0")).isEqualTo("refund");
  }

  private TestResponse submitRun(String step, String runSubject) {
    return client.post(
        "/v1/steps/" + step + "/runs", "{'subject': '" + runSubject + "', 'input': 'help'}");
  }

  private List<String> listIds(String query) {
    return client.get(CALLS_PATH + query).assertStatus(200).getFieldValues("items", "id");
  }

  private static String getCallPath(TestResponse run) {
    return CALLS_PATH + "/" + run.getTextAt("/tool_call_ids/0");
  }

  private static Answer callToolAndEchoResult(ModelRequest request) {
    return Stream.concat(request.messages().stream(), request.toolMessages().stream())
        .filter(message -> message.role() == ChatMessage.Role.TOOL)
        .findFirst()
        .map(result -> Answer.of(result.content()).withUpstreamModel("second-round"))
        .orElseGet(
            () ->
                Answer.callTool(request.tools().get(0).name(), Json.object().put("order", "1001"))
                    .withUpstreamModel("first-round"));
  }
}
