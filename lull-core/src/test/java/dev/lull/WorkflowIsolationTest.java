package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.spi.Outgoing;
import dev.lull.spi.ToolException;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import dev.lull.view.ToolCall;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Workflows under limits, and beside failed tasks, higher versions and other flows. */
class WorkflowIsolationTest extends AbstractWorkflowTest {
  private static String createList(int elementCount) {
    return "[" + "{},".repeat(elementCount - 1) + "{}]";
  }

  @Test
  void executesWriteOfEachStepElement() {
    startWorkflow(
        createWorkflow(Task.step("each", step.tool(charge.tool())).forEach("input").maxParallel(1)),
        createList(Limits.UNREPORTED_WRITES + 1));
    for (int index = 0; index <= Limits.UNREPORTED_WRITES; index++) {
      primary.lastCall().callTool("charge", "{\"order\":" + index + "}");
      assertThat(charge.calls().size())
          .as("%s", getPrompt(primary.lastCall()))
          .isEqualTo(index + 1);
      charge.lastCall().succeed("receipt");
      primary.lastCall().answer("ok");
    }
  }

  @Test
  void sharesModelBetweenElementsAndOtherFlow() {
    Model limited = primary.model().concurrency(2);
    startLull(
        Lull.builder()
            .step(Step.named("draft").model(limited))
            .workflow(
                createWorkflow(
                    Task.step("each", Step.named("bulk").model(limited)).forEach("input"))));
    submitWorkflow(1, createList(50));
    String runId = submitRun("live");
    for (int index = 0; index < 20; index++) {
      primary.calls().get(index).answer("ok");
      advanceClock("100ms");
    }
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.SUCCEEDED);
  }

  @Test
  void givesNoPermitToLowPriorityElementWhileNormalRunWaits() {
    Model limited = primary.model().concurrency(1);
    startLull(
        Lull.builder()
            .step(Step.named("draft").model(limited))
            .workflow(
                createWorkflow(
                    Task.step("each", Step.named("bulk").model(limited)).forEach("input"))));
    submitRun(
        RunRequest.ofWorkflow("ticket", "s", Json.parse(createList(20)))
            .priority(Run.Priority.LOW));
    advanceClock("1ms");
    String runId = submitRun("live");
    primary.lastCall().answer("ok");
    advanceClock("1ms");
    assertThat(primary.lastCall().request().id()).isEqualTo(runId);
  }

  @Test
  void leavesPermitsOfToolToNormalRuns() {
    startLull(
        Lull.builder()
            .workflow(
                createWorkflow(
                    Task.tool("get", charge.tool().effect(Tool.Effect.READ).concurrency(4)))));
    for (int index = 0; index < 10; index++) {
      submitRun(
          RunRequest.ofWorkflow("ticket", "low" + index, Json.object()).priority(Run.Priority.LOW));
      advanceClock("1ms");
    }
    submitWorkflow(1, "{}");
    assertThat(charge.lastCall().request().subject()).isEqualTo("s");
  }

  @Test
  void startsNoQueuedWriteAfterDeadlineOfCaller() {
    startLull(
        Lull.builder()
            .workflow(
                createWorkflow(Task.tool("pay", charge.tool().rate(1, parseDuration("1h"))))));
    submitWorkflow(1, "{}");
    charge.lastCall().succeed("receipt");
    String runId =
        submitRun(
            RunRequest.ofWorkflow("ticket", "t", Json.object())
                .workflowBudget(parseDuration("20s")));
    advanceClock("20s");
    Run.Status statusAtDeadline = getRun(runId).status();
    advanceClock("1h");
    assertThat(List.of(statusAtDeadline, charge.calls().size()))
        .containsExactly(Run.Status.DEAD, 1);
  }

  @Test
  void opensDeadLetterWhileOtherTaskAwaitsApproval() {
    String runId =
        startWorkflow(
            createWorkflow(
                Task.step("fails", step), Task.tool("pay", charge.tool().requireApproval())),
            "{}");
    primary.lastCall().fail(Outcome.ACCOUNT);
    advanceClock("23h");
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.DEAD);
  }

  @Test
  void startsNoQueuedWriteAfterTaskHasDied() {
    startWorkflow(
        createWorkflow(Task.tool("each", charge.tool().concurrency(1)).forEach("input")),
        createList(3));
    charge.lastCall().fail(new ToolException("declined"));
    advanceClock("1s");
    assertThat(charge.calls().size()).isOne();
  }

  @Test
  void showsFinishedWriteOfCancelledRun() {
    String runId = startWorkflow(createWorkflow(Task.tool("pay", charge.tool())), "{}");
    getCompleted(lull.runs().cancel(runId));
    charge.lastCall().succeed("receipt");
    assertThat(getTaskStatuses(runId)).containsExactly(TaskRun.Status.SUCCEEDED);
  }

  @Test
  void usesRaisedStepBudgetAfterRedrive() {
    String runId =
        startWorkflow(
            createWorkflow(Task.step("slow", step.budget(parseDuration("5s")).retries(0))), "{}");
    advanceClock("6s");
    lull.reload(
        Lull.builder()
            .workflow(
                createWorkflow(Task.step("slow", step.budget(parseDuration("60s")).retries(0)))));
    redriveOnlyDeadLetter();
    advanceClock("10s");
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.RUNNING);
  }

  @Test
  void keepsToolRoundsOfTaskWhoseStepWasRemoved() {
    Workflow workflow = createWorkflow(Task.step("agent", step.tool(charge.tool())));
    startWorkflow(workflow, "{}");
    primary.lastCall().callTool("charge", "{}");
    charge.lastCall().succeed("receipt");
    lull.reload(Lull.builder().workflow(createWorkflow(Task.step("other", otherStep))));
    advanceClock("1m");
    lull.reload(Lull.builder().workflow(workflow));
    redriveOnlyDeadLetter();
    assertThat(getPrompt(primary.lastCall())).endsWith("TOOL receipt");
  }

  @Test
  void keepsSizeOfReviewNotificationsLinearInElements() {
    Step<JsonNode, JsonNode> reviewed = step.review(Step.Review.ALWAYS);
    startLull(
        Lull.builder()
            .workflow(
                createWorkflow(Task.step("each", reviewed).forEach("input").maxParallel(1))
                    .notify(
                        Notification.to(
                            destination.getDestination(),
                            Notification.Topic.RUN_AWAITING_REVIEW))));
    submitWorkflow(1, createList(10));
    primary.lastCall().answer("ok");
    submitWorkflow(2, createList(1000));
    primary.lastCall().answer("ok");
    List<Outgoing> sends = destination.getDeliveredSends();
    assertThat(sends.get(1).data().toString().length())
        .isLessThan(10 * sends.get(0).data().toString().length());
  }

  @Test
  void sendsWriteOfHigherVersionAfterEarlierOneIsResolvedAsFailed() {
    startWorkflow(createWorkflow(Task.tool("pay", charge.tool())), "{}");
    charge.lastCall().fail(new IllegalStateException());
    String callId = getOnlyDeadLetter().ref();
    String runId = submitWorkflow(2, "{}");
    getCompleted(lull.toolCalls().resolve(callId, ToolCall.Status.FAILED, null, null));
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.RUNNING);
  }

  @Test
  void startsQueuedElementsWithoutWaitingForPoll() {
    startLull(Lull.builder().workflow(createWorkflow(Task.step("each", step).forEach("input"))));
    submitRun(
        RunRequest.ofWorkflow("ticket", "s", Json.parse(createList(20)))
            .priority(Run.Priority.LOW));

    assertThat(primary.calls()).hasSize(8);
  }
}
