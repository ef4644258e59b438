package dev.lull;

import static dev.lull.view.ToolCall.Status.CANCELLED;
import static dev.lull.view.ToolCall.Status.FAILED;
import static dev.lull.view.ToolCall.Status.RUNNING;
import static dev.lull.view.ToolCall.Status.SUCCEEDED;
import static dev.lull.view.ToolCall.Status.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.spi.Answer;
import dev.lull.spi.ToolException;
import dev.lull.spi.ToolUse;
import dev.lull.testing.HeldTool;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import dev.lull.view.ToolCall;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Tool calls of runs. */
class ToolRunTest extends AbstractStepTest {

  private static final String ORDER_1 = "{\"order\":1001}";
  private static final String ORDER_2 = "{\"order\":1002}";

  private final HeldTool refund = HeldTool.named("refund");

  private List<ToolCall> listToolCalls(String runId) {
    return getCompleted(lull.toolCalls().getAll(getRun(runId).toolCallIds()));
  }

  private String submitAndRequestRefund(long version, String arguments) {
    String runId = submitRun(createRequest("s").version(version));
    primary.lastCall().callTool("refund", arguments);
    return runId;
  }

  @Test
  void waitsForApprovalWithoutBudgetOrDeadline() {
    startLull(step.tool(refund.tool().requireApprovalUnless("arguments.order == `1002`")));
    CompletableFuture<Submission> submission =
        lull.runs()
            .submit(createRequest("s").workflowBudget(parseDuration("20s")), parseDuration("1m"));
    primary
        .lastCall()
        .answer(
            Answer.silence()
                .withToolUses(
                    List.of(
                        ToolUse.of("refund", Json.parse(ORDER_1)),
                        ToolUse.of("refund", Json.parse(ORDER_2)))));
    Run waiting = getCompleted(submission).run();
    assertThat(waiting.status()).isEqualTo(Run.Status.WAITING);
    advanceClock("1h");
    assertThat(refund.calls()).isEmpty();

    getCompleted(lull.toolCalls().approve(waiting.toolCallIds().get(0), null, null));
    refund.lastCall().succeed("first");
    refund.lastCall().succeed("second");
    primary.lastCall().answer("done");

    assertThat(getRun(waiting.id()).status()).isEqualTo(Run.Status.SUCCEEDED);
    assertThat(listToolCalls(waiting.id()))
        .extracting(call -> call.result().asText())
        .containsExactly("first", "second");
  }

  @Test
  void sendsWriteAgainOnlyIfResolvedAsFailed() {
    startLull(step.tool(refund.tool()));
    String runId = submitAndRequestRefund(1, ORDER_1);
    refund.lastCall().fail(ToolException.unsure("502", null));
    advanceClock("1h");
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.WAITING);

    getCompleted(lull.toolCalls().resolve(getOnlyDeadLetter().ref(), FAILED, null, null));
    primary.lastCall().callTool("refund", ORDER_1);

    assertThat(listToolCalls(runId)).extracting(ToolCall::status).containsExactly(FAILED, RUNNING);
  }

  @Test
  void redrivesFromJournalEvenAfterRetention() {
    startLull(
        Lull.builder()
            .retention(parseDuration("1h"))
            .step(step.tool(refund.tool()).fallback(Fallback.to("canned"))));
    String runId = submitAndRequestRefund(1, ORDER_1);
    refund.lastCall().succeed("receipt");
    primary.lastCall().fail(Outcome.ACCOUNT);
    advanceClock("3h");

    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    assertThat(getPrompt(primary.lastCall()))
        .containsExactly("USER help", "ASSISTANT ", "TOOL receipt");
    primary.lastCall().callTool("refund", ORDER_1);
    primary.lastCall().answer("done");
    assertThat(getRun(runId).output().asText()).isEqualTo("done");
    assertThat(refund.calls()).hasSize(1);

    advanceClock("2h");
    assertThat(getCompleted(lull.toolCalls().list(null, Query.all())).items()).isEmpty();
  }

  @Test
  void showsUnknownWriteOfExpiredRunWithSameId() {
    startLull(Lull.builder().retention(parseDuration("1h")).step(step.tool(refund.tool())));
    String runId = submitAndRequestRefund(1, ORDER_1);
    refund.lastCall().fail(ToolException.unsure("500", null));
    getCompleted(lull.runs().cancel(runId));
    advanceClock("2h");

    assertThat(submitRun("s")).isEqualTo(runId);

    assertThat(getPrompt(primary.lastCall())).anyMatch(message -> message.contains("UNKNOWN"));
  }

  @Test
  void inheritsDeduplicationOnlyFromSupersededRun() {
    startLull(step.tool(refund.tool()));
    submitAndRequestRefund(1, ORDER_1);
    String runId = submitRun(createRequest("s").version(2));
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.QUEUED);
    refund.lastCall().succeed("receipt");
    assertThat(getPrompt(primary.lastCall()).get(2)).contains("receipt");
    primary.lastCall().callTool("refund", ORDER_1);
    primary.lastCall().answer("done");
    assertThat(refund.calls()).hasSize(1);

    submitAndRequestRefund(3, ORDER_1);
    assertThat(refund.calls()).hasSize(2);
  }

  @Test
  void inheritsBlockOfUnknownWrite() {
    startLull(step.tool(refund.tool()));
    submitAndRequestRefund(1, ORDER_1);
    refund.lastCall().fail(new IllegalStateException());
    String runId = submitAndRequestRefund(2, ORDER_2);
    primary.lastCall().callTool("refund", ORDER_1);

    assertThat(listToolCalls(runId)).extracting(ToolCall::status).containsExactly(FAILED, UNKNOWN);
    assertThat(getRun(runId).status()).isEqualTo(Run.Status.WAITING);
  }

  @Test
  void cancelsPendingAndApprovedWritesOfSupersededRun() {
    startLull(step.tool(refund.tool().requireApproval()));
    String pendingRunId = submitAndRequestRefund(1, ORDER_1);
    String approvedRunId = submitAndRequestRefund(2, ORDER_2);
    getCompleted(lull.toolCalls().approve(getRun(approvedRunId).toolCallIds().get(0), null, null));
    submitRun(createRequest("s").version(3));
    refund.lastCall().fail(ToolException.notDelivered("down", null));
    advanceClock("5s");

    assertThat(listToolCalls(pendingRunId)).extracting(ToolCall::status).containsExactly(CANCELLED);
    assertThat(listToolCalls(approvedRunId))
        .extracting(ToolCall::status)
        .containsExactly(CANCELLED);
    assertThat(refund.calls()).hasSize(1);
  }

  @Test
  void refusesHandoffAndToolsOfChatRequest() {
    assertThatThrownBy(Lull.builder().step(step.tool(Tool.HANDOFF))::check)
        .hasMessageContaining("bots only");
    startLull(step.tool(refund.tool()));
    ObjectNode chat =
        (ObjectNode)
            Json.parse("{\"messages\":[{\"role\":\"user\",\"content\":\"hi\"}],\"tools\":[{}]}");

    assertThat(
            assertFailsWith(
                LullException.Kind.INVALID,
                lull.runs().submit(RunRequest.ofChat("draft", "s", chat), Duration.ZERO)))
        .hasMessageContaining("its own tools");
  }

  @Test
  void sendsApprovedWriteAfterConcurrentReadTimesOut() {
    Tool lookup = HeldTool.named("lookup").tool().effect(Tool.Effect.READ);
    startLull(step.tool(refund.tool().requireApproval()).tool(lookup));
    String runId = submitRun(createRequest("s"));
    primary
        .lastCall()
        .answer(
            Answer.silence()
                .withToolUses(
                    List.of(
                        ToolUse.of("refund", Json.parse(ORDER_1)),
                        ToolUse.of("lookup", Json.object()))));
    advanceClock("1h");

    ToolCall approved =
        getCompleted(lull.toolCalls().approve(getRun(runId).toolCallIds().get(0), null, null));

    assertThat(approved.status()).as(approved.error()).isEqualTo(RUNNING);
  }

  @Test
  void continuesAfterResolutionOfWriteThatOutlastedBudget() {
    startLull(step.budget(parseDuration("10s")).tool(refund.tool()));
    String runId = submitRun(createRequest("s"));
    primary.lastCall().callTool("refund", ORDER_1);
    advanceClock("1h");

    getCompleted(lull.toolCalls().resolve(getOnlyDeadLetter().ref(), SUCCEEDED, null, null));

    assertThat(getRun(runId).status()).isEqualTo(Run.Status.RUNNING);
  }

  @Test
  void endsRunAtDeadlineWhileItWaitsForEarlierWrite() {
    startLull(step.tool(refund.tool().timeout(parseDuration("5m"))));
    submitRun(createRequest("s").version(1));
    primary.lastCall().callTool("refund", ORDER_1);
    String runId = submitRun(createRequest("s").version(2).workflowBudget(parseDuration("20s")));

    advanceClock("20s");

    assertThat(getRun(runId).status()).isEqualTo(Run.Status.DEAD);
  }

  @Test
  void sendsNoApprovalNotificationForSilentRun() {
    startLull(
        step.tool(refund.tool().requireApproval())
            .notify(
                Notification.to(
                    destination.getDestination(), Notification.Topic.TOOL_CALL_AWAITING_APPROVAL)));
    submitRun(createRequest("silent").notifies(false));
    primary.lastCall().callTool("refund", ORDER_1);
    submitAndRequestRefund(1, ORDER_1);

    assertThat(destination.getDeliveredTexts())
        .containsExactly("tool_call.awaiting_approval: refund for s");
  }

  @Test
  void keepsExpiredRunUntilItsWriteHasEnded() {
    startLull(Lull.builder().retention(parseDuration("2s")).step(step.tool(refund.tool())));
    String runId = submitAndRequestRefund(1, ORDER_1);
    getCompleted(lull.runs().cancel(runId));
    advanceClock("10s");
    assertThat(getRun(submitRun("s")).status()).isEqualTo(Run.Status.CANCELLED);

    refund.lastCall().succeed("receipt");
    advanceClock("1s");
    assertFailsWith(LullException.Kind.NOT_FOUND, lull.runs().get(runId, Duration.ZERO));
  }
}
