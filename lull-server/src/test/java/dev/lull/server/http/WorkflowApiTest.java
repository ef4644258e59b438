package dev.lull.server.http;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static dev.lull.server.http.TestHttpClient.toJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Destination;
import dev.lull.Model;
import dev.lull.Notification;
import dev.lull.Step;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.Workflow;
import dev.lull.server.http.support.RequestLimits;
import dev.lull.spi.Answer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workflows, and the priority, cancellation and erasure of runs. */
class WorkflowApiTest {
  private static final Queue<String> NOTIFIED_SUBJECTS = new ConcurrentLinkedQueue<>();
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);
  private final TestHttpClient reviewer = node.createClient(REVIEWER);
  private final TestHttpClient operator = node.createClient(OPERATOR);
  private final String subject = UUID.randomUUID().toString();

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Model model = StubModels.createSucceeding("writer", Answer.of("text"));
    Tool refund = Tool.blocking("refund", Map.class, (arguments, request) -> "done");
    Destination team =
        Destination.blocking(
            "team", message -> NOTIFIED_SUBJECTS.add(message.data().path("subject").asText()));
    Step<?, ?> reviewed = Step.named("reviewed").model(model).review(Step.Review.ALWAYS);
    Step<?, ?> agent = Step.named("agent").model(model).tool(refund);
    Step<?, ?> failing = Step.named("failing").model(StubModels.createFailing());
    Task payment = Task.waitFor("payment", "paid", Duration.ofHours(1));
    List<Workflow> workflows =
        List.of(
            Workflow.named("drafts")
                .task(Task.step("first", reviewed))
                .task(Task.step("rest", reviewed).forEach("input.items").needs("first"))
                .budget(Duration.ofMinutes(5)),
            Workflow.named("payment")
                .task(payment)
                .output("tasks.payment")
                .notify(Notification.to(team, Notification.Topic.RUN_SUCCEEDED)),
            Workflow.named("backlog").task(payment),
            Workflow.named("broken")
                .task(Task.tool("pay", refund))
                .task(Task.step("explain", failing).needs("pay")),
            Workflow.named("agentic").task(Task.step("act", agent)),
            Workflow.named("sending").task(Task.send("tell", team)));
    node =
        new TestNode(
            directory,
            List.of(),
            List.of(reviewed, agent),
            workflows,
            RequestLimits.forHeap(256 << 20));
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void listsEffectsAndGraphInCatalog() {
    TestResponse workflows = client.get("/v1/workflows").assertStatus(200);

    assertThat(workflows.getFieldValues("items", "has_effects"))
        .containsExactly("false", "false", "false", "true", "true", "true");
    assertThat(workflows.getTextAt("/items/0/budget")).isEqualTo("5m");
    assertThat(workflows.getTextAt("/items/0/tasks/rest/needs/0")).isEqualTo("first");
    assertThat(client.get("/v1/steps").getFieldValues("items", "has_effects"))
        .containsExactly("false", "true");
  }

  @Test
  void reviewsOnlyNamedTask() {
    String runPath = submitRun("drafts", "").assertStatus(202).getHeader("location");
    reviewer.post(runPath + "/approve", "{'task': 'first', 'output': 'edited'}").assertStatus(200);
    waitUntil(
        "the draft",
        () -> client.get(runPath).getTextAt("/tasks/rest/status").equals("AWAITING_HUMAN_REVIEW"));

    TestResponse repeated =
        reviewer.post(runPath + "/approve", "{'task': 'first', 'output': 'edited'}");
    assertThat(repeated.getTextAt("/tasks/first/output")).isEqualTo("edited");
    assertThat(repeated.getTextAt("/tasks/rest/elements/0/status"))
        .isEqualTo("AWAITING_HUMAN_REVIEW");
    reviewer.post(runPath + "/reject", "{'task': 'first'}").assertStatus(409);
    reviewer.post(runPath + "/reject", "{'task': 'rest[0]', 'reason': 'curt'}").assertStatus(200);
    assertThat(submitRun("drafts", "").assertStatus(424).getTextAt("/reason")).contains("curt");
  }

  @Test
  void outputsFirstEventOfKnownName() {
    String runPath = submitRun("payment", "").assertStatus(202).getHeader("location");

    client.post(runPath + "/events", "{}").assertProblem(422, "name is required");
    client.post(runPath + "/events", "{'name': 'payd'}").assertProblem(422, "paid");
    client.post(runPath + "/events", "{'name': 'paid', 'data': 5.10}").assertStatus(200);
    client.post(runPath + "/events", "{'name': 'paid', 'data': 6}").assertStatus(200);
    assertThat(submitRun("payment", "").assertStatus(200).getBody())
        .contains(toJson("'output':5.10"));
  }

  @Test
  void sendsNoNotificationIfNotifyIsFalse() {
    String quietPath = submitRun("payment", ", 'notify': false").getHeader("location");
    client.post(quietPath + "/events", "{'name': 'paid'}").assertStatus(200);
    String loudPath =
        client
            .post("/v1/workflows/payment/runs", "{'subject': 'loud', 'input': 1}")
            .getHeader("location");
    client.post(loudPath + "/events", "{'name': 'paid'}").assertStatus(200);

    waitUntil("the notification", () -> NOTIFIED_SUBJECTS.contains("loud"));
    assertThat(NOTIFIED_SUBJECTS).doesNotContain(subject);
  }

  @Test
  void filtersRunsToolCallsAndDeadLettersByWorkflow() {
    submitRun("broken", "").assertStatus(424);

    for (String list : List.of("/v1/runs", "/v1/tool-calls", "/v1/dead-letters")) {
      assertThat(operator.get(list + "?workflow=broken").getFieldValues("items", "workflow"))
          .containsExactly("broken");
      assertThat(operator.get(list + "?workflow=sending").getFieldValues("items", "id")).isEmpty();
      operator.get(list + "?workflow=broken&step=agent").assertProblem(422, "workflow");
    }
    assertThat(
            operator
                .post("/v1/dead-letters/redrive", "{'workflow': 'sending'}")
                .getTextAt("/redriven"))
        .isEqualTo("0");
    assertThat(
            operator
                .post("/v1/dead-letters/redrive", "{'workflow': 'broken'}")
                .getTextAt("/redriven"))
        .isEqualTo("1");
  }

  @Test
  void cancelsOnlyRunsOfGivenPriority() {
    String lowPath = submitRun("backlog", ", 'priority': 'low'").getHeader("location");
    String normalPath =
        client
            .post("/v1/workflows/backlog/runs", "{'subject': 'live', 'input': 1}")
            .getHeader("location");

    operator.post("/v1/runs/cancel", "{}").assertProblem(422, "step or workflow is required");
    operator
        .post("/v1/runs/cancel", "{'workflow': 'backlog', 'priority': 'lo'}")
        .assertProblem(422, "priority");
    assertThat(
            operator
                .post("/v1/runs/cancel", "{'workflow': 'backlog', 'priority': 'low'}")
                .getTextAt("/cancelled"))
        .isEqualTo("1");
    assertThat(client.get(lowPath).getTextAt("/status")).isEqualTo("CANCELLED");
    assertThat(client.get(normalPath).getTextAt("/status")).isEqualTo("WAITING");
    assertThat(
            client
                .get("/v1/runs?workflow=backlog&status=cancelled")
                .getFieldValues("items", "priority"))
        .containsExactly("low");
  }

  @Test
  void cancelsAndErasesRunOnlyForOperator() {
    String runPath = submitRun("payment", "").getHeader("location");

    reviewer.post(runPath + "/cancel", "").assertStatus(403);
    reviewer.send("DELETE", runPath, "").assertStatus(403);
    operator.post(runPath + "/cancel", "").assertStatus(200);
    operator.post(runPath + "/cancel", "").assertStatus(200);
    assertThat(submitRun("payment", "").assertStatus(424).getTextAt("/status"))
        .isEqualTo("CANCELLED");

    operator.send("DELETE", runPath, "").assertStatus(204);
    client.get(runPath).assertStatus(404);
    submitRun("payment", "").assertStatus(202);
  }

  @Test
  void rejectsUnknownWorkflow() {
    submitRun("reviewed", "").assertProblem(404, "no workflow named reviewed");
  }

  private TestResponse submitRun(String workflow, String extraFields) {
    return client.post(
        "/v1/workflows/" + workflow + "/runs",
        "{'subject': '" + subject + "', 'input': {'items': [1]}" + extraFields + "}");
  }
}
