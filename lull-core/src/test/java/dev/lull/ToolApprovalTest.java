package dev.lull;

import static dev.lull.view.ToolCall.Status.AWAITING_APPROVAL;
import static dev.lull.view.ToolCall.Status.CANCELLED;
import static dev.lull.view.ToolCall.Status.RUNNING;
import static dev.lull.view.ToolCall.Status.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Outgoing;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolException;
import dev.lull.testing.HeldCall;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Approvals of writes in a conversation. */
class ToolApprovalTest extends AbstractToolTurnTest {

  private final Bot approvalBot =
      bot.tool(refund.tool().requireApprovalUnless("arguments.order == `1002`"));

  private ToolCall requestApproval(Bot configuredBot) {
    startLull(configuredBot);
    postAndRequestRefund("a", ORDER_1);
    primary.lastCall().answer("Pending.");
    return listToolCalls().get(0);
  }

  private CompletableFuture<ToolCall> approve(ToolCall seen) {
    return lull.toolCalls().approve(seen.id(), seen.version(), "kim");
  }

  @Test
  void sendsApprovedWriteOnceAndTellsUser() {
    ToolCall pending = requestApproval(approvalBot);
    assertThat(getCompleted(approve(pending)).status()).isEqualTo(RUNNING);
    refund.lastCall().succeed("receipt");
    assertThat(getCompleted(approve(pending)).reviewedBy()).isEqualTo("kim");
    assertThat(getRoles()).isEqualTo("USER ASSISTANT ASSISTANT TOOL");

    requestTools("refund", ORDER_2);
    primary.lastCall().answer("Refunded.");

    assertThat(getStatuses()).containsExactly(SUCCEEDED, CANCELLED);
    assertThat(destination.getCoveredMessageIds()).containsExactly("a", "");
  }

  @Test
  void skipsApprovalOnlyForExactlyTrue() {
    startLull(bot.tool(refund.tool().requireApprovalUnless("arguments.skip")));
    postAndGetCall("a");
    requestTools(
        "refund",
        "{\"skip\":1}",
        "refund",
        "{\"skip\":\"true\"}",
        "refund",
        "{}",
        "refund",
        "{\"skip\":true}");

    assertThat(getStatuses())
        .containsExactly(AWAITING_APPROVAL, AWAITING_APPROVAL, AWAITING_APPROVAL, RUNNING);
  }

  @Test
  void rejectsApprovalAfterAnyChangeOfTranscript() {
    requestApproval(approvalBot);
    List<Runnable> changes =
        List.of(
            () -> conversation.edit("a", "changed"),
            () -> conversation.deleteMessage("a"),
            () -> postMessage("b"),
            conversation::pause,
            () -> conversation.replyAsStaff(Message.of("s", "No refund."), false));
    for (Runnable change : changes) {
      ToolCall seen = listToolCalls().get(0);
      change.run();
      assertFailsWith(LullException.Kind.CONFLICT, approve(seen));
    }

    assertFailsWith(
        LullException.Kind.INVALID,
        lull.toolCalls().approve(listToolCalls().get(0).id(), null, null));
    assertThat(refund.calls()).isEmpty();
  }

  @Test
  void answersMessagesOfTurnThatEditOfOldMessageDiscards() {
    requestApproval(approvalBot);
    postAndGetCall("b");
    getCompleted(conversation.edit("a", "changed"));
    advanceClock("2s");
    primary.lastCall().answer("Noted.");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a", "b");
  }

  @Test
  void returnsUnsentWriteToReviewerAfterNewMessage() {
    getCompleted(approve(requestApproval(approvalBot)));
    refund.lastCall().fail(ToolException.notDelivered("down", null));
    postAndGetCall("b");

    assertThat(getStatuses()).containsExactly(AWAITING_APPROVAL);
    assertThat(refund.calls()).hasSize(1);
    assertThat(primary.lastCall().request().unanswered()).hasSize(1);
  }

  @Test
  void joinsPendingWriteAndLetsModelCancelIt() {
    ToolCall pending = requestApproval(approvalBot);
    assertThat(primary.lastCall().request().tools())
        .extracting(ToolDefinition::name)
        .containsExactly("refund");
    postAndRequestRefund("b", ORDER_1);
    assertThat(getToolResults().get(1)).contains(pending.id());

    requestTools("cancel_tool_call", "{\"id\":\"" + pending.id() + "\"}");
    primary.lastCall().answer("Cancelled.");
    advanceClock("2d");

    assertThat(getStatuses()).containsExactly(CANCELLED, SUCCEEDED);
    assertThat(getTurnResults()).hasSize(2);
    assertFailsWith(LullException.Kind.CONFLICT, approve(listToolCalls().get(0)));
  }

  @Test
  void cancelsRequestOfDiscardedTurn() {
    startLull(approvalBot);
    postAndRequestRefund("a", ORDER_1);
    postAndGetCall("b").answer("Hello.");

    assertThat(getStatuses()).containsExactly(CANCELLED);
    assertThat(getTurnResults()).containsExactly(Turn.Result.DISCARDED, Turn.Result.REPLIED);
  }

  @Test
  void tellsUserOfRejectionAfterOpenTurn() {
    ToolCall pending = requestApproval(approvalBot);
    HeldCall open = postAndGetCall("b");
    getCompleted(lull.toolCalls().reject(pending.id(), "outside the return period", null));
    open.answer("Still pending.");

    assertThat(getRoles()).endsWith("USER ASSISTANT ASSISTANT TOOL");
    assertThat(getToolResults())
        .singleElement()
        .asString()
        .contains("REJECTED", "outside the return period");
  }

  @Test
  void cancelsAtTimeoutAndRedrivesFailedNotice() {
    requestApproval(approvalBot.fallback(Fallback.to("Try again.")));
    advanceClock("24h");
    assertThat(getStatuses()).containsExactly(CANCELLED);
    primary.lastCall().fail(Outcome.ACCOUNT);

    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    primary.lastCall().answer("Not approved.");

    assertThat(destination.getDeliveredTexts()).containsExactly("Pending.", "Not approved.");
  }

  @Test
  void opensNoTurnWhilePaused() {
    requestApproval(approvalBot);
    getCompleted(conversation.pause());
    getCompleted(approve(listToolCalls().get(0)));
    refund.lastCall().succeed("receipt");
    getCompleted(conversation.resume());
    advanceClock("1m");

    assertThat(getStatuses()).containsExactly(SUCCEEDED);
    assertThat(getTurnResults()).hasSize(1);
  }

  @Test
  void notifiesOfRequest() {
    RecordingDestination team = new RecordingDestination("team");
    ToolCall pending =
        requestApproval(
            approvalBot.notify(
                Notification.to(
                    team.getDestination(), Notification.Topic.TOOL_CALL_AWAITING_APPROVAL)));

    Outgoing notification = team.getDeliveredSends().get(0);
    assertThat(notification.type()).isEqualTo("tool_call.awaiting_approval");
    assertThat(notification.data().get("id").asText()).isEqualTo(pending.id());
    assertThat(notification.data().get("version").asLong()).isEqualTo(1);
  }

  @Test
  void keepsNoticeOfRejectionAfterFallbackReply() {
    startLull(bot.tool(refund.tool().requireApproval()).fallback(Fallback.to("Try again.")));
    postAndRequestRefund("a", ORDER_1);
    primary.lastCall().answer("Pending.");
    postMessage("b");
    getCompleted(lull.toolCalls().reject(listToolCalls().get(0).id(), "too late", null));
    advanceClock("2s");
    primary.lastCall().fail(Outcome.ACCOUNT);

    assertThat(getTurnResults()).containsAnyOf(Turn.Result.DEAD, Turn.Result.OPEN);
  }

  @Test
  void doesNotCountDiscardedNoticeTowardsMaxDiscards() {
    startLull(bot.tool(refund.tool().requireApproval()).maxDiscards(1));
    postAndRequestRefund("a", ORDER_1);
    primary.lastCall().answer("Pending.");
    getCompleted(lull.toolCalls().reject(listToolCalls().get(0).id(), null, null));
    HeldCall first = postAndGetCall("b");
    postMessage("c");

    assertThat(first.isCancelled()).isTrue();
  }
}
