package dev.lull;

import static dev.lull.view.ToolCall.Status.CANCELLED;
import static dev.lull.view.ToolCall.Status.FAILED;
import static dev.lull.view.ToolCall.Status.QUEUED;
import static dev.lull.view.ToolCall.Status.RUNNING;
import static dev.lull.view.ToolCall.Status.SUCCEEDED;
import static dev.lull.view.ToolCall.Status.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.ToolException;
import dev.lull.testing.HeldCall;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** P9 to P11 in a conversation: no stale, repeated or hidden write. */
class ToolWriteTest extends AbstractToolTurnTest {

  @Test
  void runsReadsConcurrentlyAndWritesInOrder() {
    startLull(refundBot);
    postAndGetCall("a");
    requestTools("refund", ORDER_1, "lookup", "{}", "refund", ORDER_2, "lookup", "{}");
    assertThat(getStatuses()).containsExactly(RUNNING, RUNNING, QUEUED, RUNNING);

    refund.lastCall().succeed("first");
    refund.lastCall().succeed("second");
    lookup.calls().get(1).succeed("late");
    lookup.calls().get(0).succeed(Json.parse("{\"total\":1.50}"));

    assertThat(getRefundedOrders()).containsExactly("1001", "1002");
    assertThat(getToolResults()).containsExactly("first", "{\"total\":1.50}", "second", "late");
  }

  @Test
  void delaysWriteUntilWindowCloses() {
    startLull(refundBot.headStart(true));
    postMessage("a");
    requestTools("refund", ORDER_1);
    advanceClock("1999ms");
    assertThat(refund.calls()).isEmpty();

    advanceClock("1ms");
    assertThat(getRefundedOrders()).containsExactly("1001");
  }

  @Test
  void cancelsWriteAndReadAfterCorrection() {
    startLull(refundBot.headStart(true));
    postMessage("a");
    requestTools("refund", ORDER_1, "lookup", "{}");
    postAndGetCall("b");

    assertThat(getStatuses()).containsExactly(CANCELLED, CANCELLED);
    assertThat(refund.calls()).isEmpty();
    assertThat(lookup.lastCall().isCancelled()).isTrue();
    assertThat(getRoles()).isEqualTo("USER USER");
  }

  @Test
  void letsStaleTurnReplyButNotWrite() {
    startLull(refundBot.maxDiscards(0));
    postAndGetCall("a");
    postMessage("b");
    requestTools("refund", ORDER_1);

    assertThat(refund.calls()).isEmpty();
    assertThat(getToolResults()).singleElement().asString().contains("CANCELLED", "newer message");
  }

  @Test
  void startsNextTurnOnlyWithResultOfWriteInFlight() {
    startLull(refundBot);
    postAndGetCall("a");
    requestTools("refund", ORDER_1, "refund", ORDER_2);
    postMessage("b");
    advanceClock("10s");
    assertThat(primary.calls()).hasSize(1);

    refund.lastCall().succeed("receipt");

    assertThat(getRefundedOrders()).containsExactly("1001");
    assertThat(getRoles()).isEqualTo("USER ASSISTANT TOOL USER");
    assertThat(getToolResults()).singleElement().asString().contains("SUCCEEDED", "receipt");
  }

  @Test
  void repeatsCheckBeforeRetryOfUnsentWrite() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    postMessage("b");
    refund.lastCall().fail(ToolException.notDelivered("down", null));
    advanceClock("5s");

    assertThat(refund.calls()).hasSize(1);
    assertThat(getStatuses()).containsExactly(CANCELLED);
  }

  @Test
  void recordsWriteInFlightDuringPause() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    getCompleted(conversation.pause());
    refund.lastCall().succeed("receipt");
    getCompleted(conversation.resume());
    postAndGetCall("b");

    assertThat(getToolResults()).singleElement().asString().contains("receipt");
  }

  @Test
  void deduplicatesWriteUntilUserAnswersItsReport() {
    startLull(refundBot);
    postAndRequestRefund("a", "{\"order\":1001,\"amount\":5}");
    refund.lastCall().succeed("receipt");
    postAndRequestRefund("b", "{\"amount\":5.0,\"order\":1001}");
    assertThat(getToolResults().get(1)).contains("repeats an earlier call", "receipt");
    primary.lastCall().answer("Refunded.");
    assertThat(refund.calls()).hasSize(1);

    postAndRequestRefund("c", "{\"order\":1001,\"amount\":5}");
    assertThat(refund.calls()).hasSize(2);
  }

  @Test
  void deduplicatesWriteForMessageThatCrossedItsReport() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("receipt");
    CompletableFuture<Void> send = destination.holdNextSend();
    primary.lastCall().answer("Refunded.");
    postMessage("b");
    send.complete(null);
    advanceClock("2s");
    requestTools("refund", ORDER_1);

    assertThat(refund.calls()).hasSize(1);
  }

  @Test
  void repeatsFailedWriteAndWriteWithoutDeduplication() {
    startLull(bot.tool(refund.tool().deduplicate(false)).tool(lookup.tool()));
    postAndGetCall("a");
    for (int round = 0; round < 2; round++) {
      requestTools("refund", ORDER_1, "lookup", ORDER_1);
      refund.lastCall().succeed("done");
      lookup.lastCall().fail(new ToolException("no such order"));
    }

    assertThat(getStatuses()).containsExactly(SUCCEEDED, FAILED, SUCCEEDED, FAILED);
  }

  @Test
  void allowsOneWritePerValueWithKeyOfThatValue() {
    startLull(bot.tool(refund.tool().oncePer("arguments.order")));
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().fail(new ToolException("declined"));
    requestTools("refund", ORDER_1);
    refund.lastCall().succeed("receipt");
    primary.lastCall().answer("Refunded.");
    postAndRequestRefund("b", "{\"order\":1001,\"amount\":9}");
    assertThat(getToolResults().get(2)).contains("receipt", "earlier_arguments");
    requestTools("refund", "{}");
    assertThat(getToolResults().get(3)).contains("once_per");

    conversation = lull.conversation("support", "other");
    postAndRequestRefund("a", ORDER_1);
    assertThat(refund.calls()).hasSize(3);
    assertThat(refund.calls().stream().map(call -> call.request().idempotencyKey()).distinct())
        .hasSize(1);
  }

  @Test
  void blocksToolUntilUnknownWriteIsResolved() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    advanceClock("15s");
    requestTools("refund", ORDER_2);
    primary.lastCall().answer("A colleague will check.");
    assertThat(getStatuses()).containsExactly(UNKNOWN, FAILED);
    DeadLetter deadLetter = getOnlyDeadLetter();
    assertFailsWith(LullException.Kind.CONFLICT, lull.deadLetters().redrive(deadLetter.id()));
    assertFailsWith(LullException.Kind.CONFLICT, lull.deadLetters().discard(deadLetter.id()));
    assertThat(getCompleted(lull.deadLetters().redriveAll(Query.all()))).isZero();

    refund.lastCall().succeed("late receipt");
    assertThat(listToolCalls().get(0).lateResult()).hasToString("\"late receipt\"");
    getCompleted(lull.toolCalls().resolve(deadLetter.ref(), SUCCEEDED, null, "ops"));

    assertThat(listDeadLetters()).isEmpty();
    assertThat(getRoles()).isEqualTo("USER ASSISTANT ASSISTANT TOOL");
    assertThat(getToolResults()).singleElement().asString().contains("late receipt");
    assertThat(refund.calls()).hasSize(1);
  }

  @Test
  void retriesIdempotentWriteWithSameRequestEvenIfStale() {
    startLull(bot.tool(refund.tool().effect(Tool.Effect.IDEMPOTENT)));
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().fail(new IllegalStateException("password=hunter2"));
    postMessage("b");
    advanceClock("2s");
    refund.lastCall().fail(new ToolException("bad request"));

    assertThat(refund.calls()).hasSize(2);
    assertThat(
            refund.calls().stream()
                .map(call -> call.request().idempotencyKey() + call.request().toEnvelope())
                .distinct())
        .hasSize(1);
    assertThat(getStatuses()).containsExactly(UNKNOWN);
    assertThat(listToolCalls().toString()).doesNotContain("hunter2");
  }

  @Test
  void usesNoFallbackWhileWriteIsUnreported() {
    startLull(refundBot.fallback(Fallback.to("Try again.")));
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("receipt");
    primary.lastCall().fail(Outcome.ACCOUNT);
    postAndGetCall("b").fail(Outcome.ACCOUNT);
    assertThat(getTurnResults()).containsExactly(Turn.Result.DEAD, Turn.Result.DEAD);

    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    advanceClock("1s");
    requestTools("refund", ORDER_1);
    primary.lastCall().answer("Refunded.");
    postAndGetCall("c").fail(Outcome.ACCOUNT);

    assertThat(refund.calls()).hasSize(1);
    assertThat(destination.getDeliveredTexts()).containsExactly("Refunded.", "Try again.");
  }

  @Test
  void finishesWriteInFlightButStartsNoneAfterBudget() {
    startLull(refundBot.budget(parseDuration("6s")));
    postAndGetCall("a");
    requestTools("refund", ORDER_1, "refund", ORDER_2);
    advanceClock("10s");
    refund.lastCall().succeed("receipt");

    assertThat(getStatuses()).containsExactly(SUCCEEDED, CANCELLED);
    assertThat(getTurnResults()).containsExactly(Turn.Result.DEAD);
  }

  @Test
  void ignoresLateAnswerOfEarlierRound() {
    startLull(refundBot);
    HeldCall timedOut = postAndGetCall("a");
    advanceClock("32s");
    requestTools("lookup", "{}");
    lookup.lastCall().succeed("found");
    timedOut.callTool("refund", ORDER_1);

    assertThat(refund.calls()).isEmpty();
    assertThat(primary.lastCall().isCancelled()).isFalse();
  }

  @Test
  void removesReportedWriteWithItsHistoryAndKeepsUnreportedOne() {
    startLull(refundBot.history(2));
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("reported");
    primary.lastCall().answer("Refunded.");
    postAndRequestRefund("b", ORDER_2);
    assertThat(refund.calls()).hasSize(2);
    refund.lastCall().succeed("unreported");
    for (String messageId : List.of("c", "d", "e")) {
      primary.lastCall().answer(Answer.silence());
      postAndGetCall(messageId);
    }

    assertThat(getToolResults()).singleElement().asString().contains("\"unreported\"");
  }

  @Test
  void compactsEarlierWriteThatModelRejects() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("poison");
    postAndGetCall("b").fail(Outcome.PERMANENT);
    primary.lastCall().answer("Refunded.");
    postAndGetCall("c");

    assertThat(getToolResults())
        .singleElement()
        .asString()
        .contains("SUCCEEDED")
        .doesNotContain("poison");
  }

  @Test
  void doesNotRepeatPromptToCompactWriteThatItLacks() {
    startLull(refundBot.historyChars(1000));
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("receipt");
    primary.lastCall().answer("x".repeat(999));

    postAndGetCall("b").fail(Outcome.PERMANENT);

    assertThat(getToolResults()).isEmpty();
    assertThat(getTurnResults()).endsWith(Turn.Result.DEAD);
  }

  @Test
  void deletesCallsOnErasureAndAfterRetention() {
    startLull(Lull.builder().bot(refundBot).retention(parseDuration("1h")));
    for (String id : List.of("expired", "unknown", "erased")) {
      conversation = lull.conversation("support", id);
      postAndRequestRefund("a", ORDER_1);
      refund
          .lastCall()
          .fail(id.equals("expired") ? new ToolException("no") : new IllegalStateException());
      primary.lastCall().answer("Sorry.");
    }
    getCompleted(conversation.erase());
    advanceClock("2h");

    assertThat(getCompleted(lull.toolCalls().list(null, Query.all())).items())
        .extracting(ToolCall::conversation)
        .containsExactly("unknown");
    assertThat(getCompleted(lull.conversations(Query.all())).items()).hasSize(1);
  }

  @Test
  void deduplicatesWriteWhoseReportWasNotDelivered() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("receipt");
    primary.lastCall().answer("Refunded.");
    getCompleted(
        conversation.reportUndelivered(destination.getDeliveredSends().get(0).id(), 0, "expired"));

    postAndRequestRefund("b", ORDER_1);

    assertThat(refund.calls()).hasSize(1);
  }

  @Test
  void refusesPinOfStaleTurnInLaterRound() {
    startLull(refundBot);
    HeldCall first = postAndGetCall("a");
    getCompleted(lull.pin(first.request().id(), first.request().attempt()));
    requestTools("lookup", "{}");
    postMessage("b");
    lookup.lastCall().succeed("found");

    ModelRequest second = primary.lastCall().request();
    assertFailsWith(LullException.Kind.CONFLICT, lull.pin(second.id(), second.attempt()));
  }

  @Test
  void refusesResolutionAsFailedAfterLateSuccess() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    advanceClock("15s");
    refund.lastCall().succeed("late receipt");

    assertFailsWith(
        LullException.Kind.CONFLICT,
        lull.toolCalls().resolve(getOnlyDeadLetter().ref(), FAILED, null, null));
  }

  @Test
  void doesNotRepeatWriteThatSucceedsAfterResolutionAsFailed() {
    startLull(bot.tool(refund.tool().oncePer("arguments.order")));
    postAndRequestRefund("a", ORDER_1);
    advanceClock("15s");
    primary.lastCall().answer("A colleague will check.");
    getCompleted(lull.toolCalls().resolve(getOnlyDeadLetter().ref(), FAILED, null, null));
    primary.lastCall().answer("It failed.");
    refund.lastCall().succeed("late receipt");

    postAndGetCall("b");
    assertThat(getToolResults().toString()).contains("late receipt");
    requestTools("refund", ORDER_1);
    assertThat(refund.calls()).hasSize(1);
  }

  @Test
  void acceptsLateSuccessOfIdempotentWriteThatIsBeingRetried() {
    startLull(bot.tool(refund.tool().effect(Tool.Effect.IDEMPOTENT)));
    postAndRequestRefund("a", ORDER_1);
    advanceClock("15s");
    refund.calls().get(0).succeed("receipt");
    advanceClock("2m");

    assertThat(getStatuses()).containsExactly(SUCCEEDED);
  }

  @Test
  void tellsUserOfWriteWhoseMessageWasDeleted() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    getCompleted(conversation.deleteMessage("a"));
    refund.lastCall().succeed("receipt");
    advanceClock("5s");

    assertThat(getToolResults()).singleElement().asString().contains("receipt");
  }

  @Test
  void sendsOneWritePerValueOfOneResponse() {
    startLull(bot.tool(refund.tool().oncePer("arguments.order")));
    postAndGetCall("a");
    requestTools("refund", "{\"order\":1,\"amount\":1}", "refund", "{\"order\":1.0,\"amount\":2}");
    refund.lastCall().succeed("receipt");
    assertThat(refund.calls()).hasSize(1);
  }

  @Test
  void keepsReportedWriteWhileMessageBeforeItIsOmitted() {
    startLull(refundBot);
    postAndRequestRefund("a", ORDER_1);
    refund.lastCall().succeed("receipt");
    primary.lastCall().fail(Outcome.ACCOUNT);
    postAndGetCall("b").fail(Outcome.PERMANENT);
    primary.lastCall().fail(Outcome.PERMANENT);
    primary.lastCall().answer("Refunded.");
    postAndGetCall("c").fail(Outcome.PERMANENT);

    assertThat(getPrompt(primary.lastCall())).doesNotContain("USER text a");
    assertThat(getToolResults()).singleElement().asString().contains("SUCCEEDED");
  }
}
