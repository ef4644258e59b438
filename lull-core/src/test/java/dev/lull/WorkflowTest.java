package dev.lull;

import static dev.lull.view.TaskRun.Status.CANCELLED;
import static dev.lull.view.TaskRun.Status.DEAD;
import static dev.lull.view.TaskRun.Status.PENDING;
import static dev.lull.view.TaskRun.Status.REJECTED;
import static dev.lull.view.TaskRun.Status.RUNNING;
import static dev.lull.view.TaskRun.Status.SKIPPED;
import static dev.lull.view.TaskRun.Status.SUCCEEDED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Answer;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.testing.HeldCall;
import dev.lull.testing.HeldModel;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import dev.lull.view.ToolCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The order, outputs and failures of the tasks of a workflow. */
class WorkflowTest extends AbstractWorkflowTest {

  @Test
  void skipsBranchAndJoinsAfterIt() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("join", otherStep)
                    .needs("first")
                    .after("dependent")
                    .input("[tasks.first, tasks.page, subject]"),
                Task.step("first", step),
                Task.send("page", destination.getDestination())
                    .needs("first")
                    .when("tasks.first == 'urgent'"),
                Task.tool("dependent", charge.tool()).needs("page")),
            "{}");
    primary.lastCall().answer("calm");
    assertThat(getTaskStatuses(runId)).containsExactly(RUNNING, SUCCEEDED, SKIPPED, SKIPPED);
    assertThat(getPrompt(backup.lastCall())).containsExactly("USER [\"calm\",null,\"s\"]");

    backup.lastCall().answer("done");
    assertThat(getRun(runId).output())
        .hasToString("{\"join\":\"done\",\"first\":\"calm\",\"page\":null,\"dependent\":null}");
  }

  @Test
  void failsTaskWhoseConditionIsNotBoolean() {
    String runId =
        startWorkflow(createWorkflow(Task.step("first", step).when("input.missing")), "{}");

    assertThat(getRun(runId).reason()).isEqualTo("task first: if must be true or false, not null");
    assertThat(getOnlyDeadLetter().ref()).isEqualTo(runId);
    assertThat(getOnlyDeadLetter().workflow()).isEqualTo("ticket");
  }

  @Test
  void finishesTasksInFlightAndRedrivesOnlyDeadOne() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("fails", step),
                Task.tool("pays", charge.tool()),
                Task.step("next", otherStep).needs("pays")),
            "{}");
    primary.lastCall().fail(Outcome.ACCOUNT);
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.RUNNING);
    charge.lastCall().succeed("receipt");
    assertThat(getTaskStatuses(runId)).containsExactly(DEAD, SUCCEEDED, PENDING);

    redriveOnlyDeadLetter();
    primary.lastCall().answer("a");
    backup.lastCall().answer("b");

    assertThat(getRun(runId).status()).isEqualTo(Run.Status.SUCCEEDED);
    assertThat(getRun(runId).tasks().get("fails").attempts()).hasSize(2);
    assertThat(charge.calls()).hasSize(1);
  }

  @Test
  void redrivesSendWithSameIdUnderOneDeadLetter() {
    destination.failNextSend(SendException.rejected("bad channel"));
    String runId =
        startWorkflow(
            createWorkflow(
                Task.send("page", destination.getDestination()).text("Urgent: {{input.title}}")),
            "{\"title\":\"{{x}}\"}");
    assertThat(getOnlyDeadLetter().kind()).isEqualTo(DeadLetter.Kind.RUN);

    redriveOnlyDeadLetter();

    assertThat(getRun(runId).status()).isEqualTo(Run.Status.SUCCEEDED);
    assertThat(destination.getDeliveredTexts()).containsExactly("Urgent: {{x}}");
    assertThat(destination.getAttemptedSends().stream().map(Outgoing::id).distinct()).hasSize(1);
  }

  @Test
  void runsElementsInParallelAndKeepsTheirOrder() {
    String runId =
        startWorkflow(
            createWorkflow(Task.tool("each", charge.tool()).forEach("input").maxParallel(2))
                .output("tasks.each"),
            "[{},{},{}]");
    assertThat(charge.calls()).hasSize(2);
    charge.calls().get(1).succeed("second");
    charge.calls().get(2).succeed("third");
    charge.calls().get(0).succeed("first");

    assertThat(getRun(runId).output()).hasToString("[\"first\",\"second\",\"third\"]");
    assertThat(getRun(submitWorkflow(2, "[]")).output()).hasToString("[]");
  }

  @Test
  void runsMostTasksAndElementsAndRefusesMore() {
    Step<JsonNode, JsonNode> echo =
        Step.named("echo")
            .model(Model.async("echo", request -> completedFuture(Answer.json(request.input()))));
    Workflow workflow =
        createWorkflow(Task.step("task0", echo).forEach("input")).output("length(tasks.task0)");
    for (int index = 1; index < Limits.WORKFLOW_TASKS; index++) {
      workflow =
          workflow.task(Task.step("task" + index, echo).input("subject").needs("task" + index / 2));
    }
    String runId = startWorkflow(workflow, "[" + "1,".repeat(999) + "1]");
    advanceClock("1s");

    assertThat(getRun(runId).output().asInt()).isEqualTo(1000);
    Workflow full = workflow;
    assertThatThrownBy(() -> full.task(Task.step("extra", echo)))
        .hasMessageContaining("the limit is 1000");
    assertFailsWith(
        LullException.Kind.TOO_LARGE,
        lull.runs()
            .submit(
                RunRequest.ofWorkflow("ticket", "t", Json.parse("[" + "1,".repeat(1000) + "1]")),
                Duration.ZERO));
  }

  @Test
  void leavesBudgetForLaterTaskAndChargesNoReview() {
    String runId =
        startWorkflow(
            createWorkflow(
                    Task.step(
                        "slow", step.fallback(Fallback.to("canned")).review(Step.Review.FALLBACK)),
                    Task.step("last", otherStep).needs("slow"))
                .budget(parseDuration("12s")),
            "{}");
    advanceClock("6s");
    assertThat(getRun(runId).draft().asText()).isEqualTo("canned");
    advanceClock("1h");

    getCompleted(lull.runs().approve(runId, null, null));
    assertThat(getRun(runId).tasks().get("last").budgetMs()).isBetween(6000L, 6300L);
    backup.lastCall().answer("done");
    assertThat(getRun(runId).source()).isEqualTo(Run.FALLBACK);
  }

  @Test
  void endsByDeadlineOfCaller() {
    startLull(
        Lull.builder()
            .workflow(
                createWorkflow(
                    Task.step("first", step.fallback(Fallback.to("canned"))),
                    Task.step("last", otherStep).needs("first"))));
    String runId =
        submitRun(
            RunRequest.ofWorkflow("ticket", "s", Json.object())
                .workflowBudget(parseDuration("20s")));
    advanceClock("10s");

    assertThat(getTaskStatuses(runId)).containsExactly(SUCCEEDED, DEAD);
    assertThat(getRun(runId).retryable()).isTrue();
  }

  @Test
  void requiresTaskIfSeveralDraftsAwaitReview() {
    Step<JsonNode, JsonNode> reviewed = step.schema(SCHEMA).review(Step.Review.ALWAYS);
    String runId =
        startWorkflow(
            createWorkflow(Task.step("each", reviewed).forEach("input"))
                .notify(
                    Notification.to(
                        destination.getDestination(), Notification.Topic.RUN_AWAITING_REVIEW)),
            "[1,2]");
    primary.calls().forEach(call -> call.answer(VALID_OUTPUT));
    assertFailsWith(LullException.Kind.INVALID, lull.runs().approve(runId, null, null));
    assertFailsWith(
        LullException.Kind.INVALID,
        lull.runs().approveTask(runId, "each[1]", Json.parse(INVALID_OUTPUT), null, null));
    for (int repeat = 0; repeat < 2; repeat++) {
      getCompleted(lull.runs().approveTask(runId, "each[1]", null, "kim", null));
    }

    Run rejected = getCompleted(lull.runs().reject(runId, "too low", null));

    assertThat(rejected.tasks().get("each").elements().get(1).item().asInt()).isEqualTo(2);
    assertThat(rejected.status()).isEqualTo(Run.Status.REJECTED);
    assertThat(rejected.tasks().get("each").elements())
        .extracting(TaskRun::status)
        .containsExactly(REJECTED, SUCCEEDED);
    assertThat(destination.getDeliveredSends()).hasSize(2);
  }

  @Test
  void keepsFirstEventOfNameAndTimesOutWithNull() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("ask", step),
                Task.waitFor("paid", "paid", parseDuration("1h")).needs("ask"),
                Task.waitFor("rated", "rated", parseDuration("2h"))),
            "{}");
    getCompleted(lull.runs().postEvent(runId, "paid", Json.parse("1")));
    getCompleted(lull.runs().postEvent(runId, "paid", Json.parse("2")));
    assertThat(
            assertFailsWith(LullException.Kind.INVALID, lull.runs().postEvent(runId, "payd", null)))
        .hasMessageContaining("did you mean");
    primary.lastCall().answer("ok");
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.WAITING);

    advanceClock("2h");
    assertThat(getRun(runId).output()).hasToString("{\"ask\":\"ok\",\"paid\":1,\"rated\":null}");
  }

  @Test
  void cancelsUnstartedWorkAndRepeatsNoWriteInHigherVersion() {
    destination.failNextSendsAsNotDelivered(1);
    String firstId =
        startWorkflow(
            createWorkflow(
                Task.tool("pay", charge.tool()),
                Task.step("ask", step),
                Task.send("page", destination.getDestination()).input("input.text")),
            "{\"text\":\"old\"}");
    HeldCall stale = primary.lastCall();
    submitWorkflow(2, "{\"text\":\"old\"}");
    assertThat(primary.calls()).hasSize(1);
    charge.lastCall().succeed("receipt");
    primary.lastCall().answer("ok");
    advanceClock("10s");

    assertThat(stale.isCancelled()).isTrue();
    assertThat(getTaskStatuses(firstId)).containsExactly(SUCCEEDED, CANCELLED, CANCELLED);
    assertThat(destination.getDeliveredSends()).hasSize(1);
    assertThat(charge.calls()).hasSize(1);

    submitWorkflow(3, "{\"text\":\"old\"}");
    assertThat(charge.calls()).hasSize(2);
  }

  @Test
  void waitsForUnknownWriteBeforeNextElement() {
    String runId =
        startWorkflow(
            createWorkflow(Task.tool("each", charge.tool()).forEach("input").maxParallel(2)),
            "[{},{},{}]");
    charge.calls().get(0).fail(new IllegalStateException());
    charge.calls().get(1).succeed("second");
    advanceClock("1h");
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.WAITING);
    assertThat(charge.calls()).hasSize(2);

    getCompleted(
        lull.toolCalls().resolve(getOnlyDeadLetter().ref(), ToolCall.Status.SUCCEEDED, null, null));
    charge.lastCall().succeed("third");
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.SUCCEEDED);
  }

  @Test
  void rejectsRunWithItsToolCall() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.tool("pay", charge.tool().requireApproval()), Task.step("ask", step)),
            "{}");
    ToolCall pending =
        getCompleted(lull.toolCalls().list(null, Query.all().workflow("ticket"))).items().get(0);
    getCompleted(lull.toolCalls().reject(pending.id(), "too high", null));

    assertThat(pending.run()).isEqualTo(runId);
    assertThat(getTaskStatuses(runId)).containsExactly(REJECTED, CANCELLED);
    assertThat(primary.lastCall().isCancelled()).isTrue();
  }

  @Test
  void runsToolLoopOfStepAndUsesNoFallbackAfterItsWrite() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("agent", step.tool(charge.tool()).fallback(Fallback.to("canned")))),
            "{}");
    primary.lastCall().callTool("charge", "{}");
    charge.lastCall().succeed("receipt");
    primary.lastCall().fail(Outcome.ACCOUNT);
    redriveOnlyDeadLetter();

    assertThat(charge.lastCall().request().run()).isEqualTo(runId);
    assertThat(getPrompt(primary.lastCall())).endsWith("TOOL receipt");
  }

  @Test
  void finishesStoredGraphAfterReload() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("first", step),
                Task.step("second", otherStep).needs("first"),
                Task.tool("third", charge.tool()).needs("second")),
            "{}");
    lull.reload(
        Lull.builder().workflow(createWorkflow(Task.step("first", step))).tool(charge.tool()));
    primary.lastCall().answer("one");
    assertThat(getOnlyDeadLetter().reason()).contains("step other is no longer configured");

    lull.reload(
        Lull.builder()
            .workflow(createWorkflow(Task.step("first", step)))
            .step(otherStep.system("new"))
            .tool(charge.tool()));
    redriveOnlyDeadLetter();
    backup.lastCall().answer("two");
    charge.lastCall().succeed("three");

    assertThat(backup.lastCall().request().system()).isEqualTo("new");
    assertThat(getRun(runId).output())
        .hasToString("{\"first\":\"one\",\"second\":\"two\",\"third\":\"three\"}");
  }

  @Test
  void rejectsInvalidGraphWithItsKey() {
    Task first = Task.step("first", step);
    Task second = Task.step("second", step);
    Map.of(
            "second.needs: the tasks form a cycle: second -> third -> second",
                createWorkflow(
                    first.after("second"),
                    second.needs("third"),
                    Task.step("third", step).needs("second")),
            "second.after: there is no task named \"frist\" (did you mean",
                createWorkflow(first, second.after("frist")),
            "second.input: input reads task first, which is not an ancestor",
                createWorkflow(first, second.input("tasks.first")),
            "first.input: input reads item", createWorkflow(first.input("item")),
            "page.text: text reads task first",
                createWorkflow(
                    first,
                    Task.send("page", destination.getDestination())
                        .text("{{#input.a}}{{tasks.first}}{{/input.a}}")))
        .forEach(
            (expected, workflow) ->
                assertThatThrownBy(Lull.builder().workflow(workflow)::check)
                    .isInstanceOfSatisfying(
                        LullException.class,
                        e ->
                            assertThat(e.getConfigKey() + ": " + e.getReason())
                                .startsWith("workflows.ticket.tasks." + expected)));
  }

  /**
   * Each task of a random graph starts once, after its dependencies, whatever the order of results.
   */
  @Test
  void startsEachTaskOnceAfterItsDependencies() {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      HeldModel model = HeldModel.named("held");
      Step<JsonNode, JsonNode> heldStep = Step.named("held").model(model.model());
      Workflow workflow = Workflow.named("ticket");
      for (int index = 0; index < 12; index++) {
        Task task =
            Task.step("task" + index, heldStep)
                .input("tasks")
                .when(random.nextInt(5) == 0 ? "`false`" : "`true`");
        for (int count = index == 0 ? 0 : random.nextInt(3); count > 0; count--) {
          task =
              random.nextBoolean()
                  ? task.needs("task" + random.nextInt(index))
                  : task.after("task" + random.nextInt(index));
        }
        workflow = workflow.task(task);
      }
      String runId = startWorkflow(workflow, "{}");
      List<HeldCall> answered = new ArrayList<>();
      while (answered.size() < model.calls().size()) {
        List<HeldCall> open = new ArrayList<>(model.calls());
        open.removeAll(answered);
        answered.add(open.get(random.nextInt(open.size())));
        answered.get(answered.size() - 1).answer("ok");
      }

      JsonNode outputs = getRun(runId).output();
      assertThat(model.calls())
          .as("seed %d", seed)
          .hasSize(Collections.frequency(getTaskStatuses(runId), SUCCEEDED));
      for (HeldCall call : model.calls()) {
        call.request()
            .input()
            .fields()
            .forEachRemaining(
                seen -> assertThat(seen.getValue()).isEqualTo(outputs.get(seen.getKey())));
      }
      stopLull();
    }
  }

  @Test
  void keepsLargeInputApartFromRun() {
    String input =
        Json.object()
            .put("title", "x".repeat(5000))
            .set("items", Json.parse("[1,\"two\"]"))
            .toString();
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("each", step)
                    .forEach("input.items")
                    .input("[length(input.title), abs(item)]")),
            input);
    assertThat(getPrompt(primary.lastCall())).containsExactly("USER [5000,1]");
    primary.lastCall().answer("ok");

    assertThat(getRun(submitWorkflow(1, input)).reason())
        .startsWith("task each[1]: input: expression failed");
    assertThat(
            List.of(
                getRun(runId).input(),
                getOnlyDeadLetter().input(),
                getCompleted(lull.runs().list(Query.all())).items().get(0).input()))
        .containsOnly(Json.parse(input));
  }
}
