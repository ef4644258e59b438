package dev.lull;

import static dev.lull.LullException.Kind.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Answer;
import dev.lull.spi.Outgoing;
import dev.lull.testing.HeldCall;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Outcome;
import dev.lull.view.Reply;
import dev.lull.view.Turn;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class HandoffTest extends AbstractConversationTest {
  private final RecordingDestination teamDestination = new RecordingDestination("team");

  private CompletableFuture<Void> pinTurn(HeldCall call) {
    return lull.pin(call.request().id(), call.request().attempt());
  }

  @Test
  void rejectsReplyAndPinAfterPauseDuringTurn() {
    startLull(bot);
    HeldCall call = postAndGetCall("a");
    getCompleted(conversation.pause());
    assertFailsWith(CONFLICT, pinTurn(call));
    call.answer("too late");
    postMessage("b");
    advanceClock("1m");
    getCompleted(conversation.resume());
    advanceClock("1m");
    postAndGetCall("c").answer("back");

    assertThat(destination.getCoveredMessageIds()).containsExactly("c");
    assertThat(getTurnResults()).containsExactly(Turn.Result.PAUSED, Turn.Result.REPLIED);
  }

  @Test
  void finishesOnlyInFlightPartAfterPause() {
    startLull(bot.channel(destination.getDestination().splitAt(16)));
    CompletableFuture<Void> firstSend = destination.holdNextSend();
    postAndGetCall("a").answer("The first part. The second part.");
    getCompleted(conversation.pause());
    getCompleted(conversation.resume());
    firstSend.complete(null);
    advanceClock("1m");

    assertThat(destination.getAttemptedSends())
        .extracting(Outgoing::text)
        .containsExactly("The first part.");
    assertThat(getHistory()).containsExactly("text a", "The first part.");
  }

  @Test
  void pausesBotAndStoresAndSendsStaffReplyOnce() {
    startLull(
        bot.notify(
            Notification.to(
                teamDestination.getDestination(), Notification.Topic.CONVERSATION_PAUSED)));
    postMessage("a");
    Message reply = Message.of("s1", "I am on it").from(Person.of("7", "Ann"));
    getCompleted(conversation.replyAsStaff(reply, true));
    assertThat(getCompleted(conversation.replyAsStaff(reply, true)).duplicate()).isTrue();
    getCompleted(conversation.replyAsStaff(Message.of("s2", "sent elsewhere"), false));
    assertThat(getCompleted(lull.conversations(Query.all().paused(true))).items()).hasSize(1);
    getCompleted(conversation.resume());

    assertThat(destination.getDeliveredSends())
        .singleElement()
        .satisfies(sent -> assertThat(sent.reply().source()).isEqualTo("staff"));
    assertThat(teamDestination.getDeliveredSends())
        .singleElement()
        .satisfies(sent -> assertThat(sent.data().get("by").asText()).isEqualTo("staff"));
    assertThat(getPrompt(postAndGetCall("b"))).contains("ASSISTANT Ann (staff): I am on it");
  }

  @Test
  void sendsReplyBeforePauseThatBotRequests() {
    startLull(
        bot.notify(
            Notification.to(teamDestination.getDestination(), Notification.Topic.MESSAGE_RECEIVED)
                .text("{{paused}}: {{message.text}}")));
    postAndGetCall("a").answer(Answer.of("A colleague will help.").thenPause());
    postMessage("b");
    advanceClock("1m");

    assertThat(destination.getDeliveredTexts()).containsExactly("A colleague will help.");
    assertThat(primary.calls()).hasSize(1);
    assertThat(teamDestination.getDeliveredTexts())
        .containsExactly("false: text a", "true: text b");
  }

  @Test
  void keepsPausedAtUntilResume() {
    startLull(
        bot.notify(
            Notification.to(
                teamDestination.getDestination(), Notification.Topic.CONVERSATION_PAUSED)));
    postMessage("a");
    advanceClock("100ms");
    getCompleted(conversation.pause());
    advanceClock("1m");
    postMessage("b");
    getCompleted(conversation.edit("b", "other text"));
    getCompleted(conversation.replyAsStaff(Message.of("s", "I am on it"), false));
    getCompleted(conversation.pause());
    assertThat(getView().summary().pausedAt())
        .isEqualTo(teamDestination.getDeliveredSends().get(0).timestamp());

    getCompleted(conversation.resume());
    assertThat(getView().summary().pausedAt()).isNull();
  }

  @Test
  void measuresResumeAfterFromLastStaffReply() {
    startLull(bot.resumeAfter(parseDuration("10m")));
    getCompleted(conversation.pause());
    advanceClock("9m");
    getCompleted(conversation.replyAsStaff(Message.of("s", "still here"), false));
    advanceClock("599s");
    assertThat(getView().summary().paused()).isTrue();
    advanceClock("1s");
    assertThat(getView().summary().paused()).isFalse();
  }

  @Test
  void ignoresEchoOfBotReply() {
    startLull(bot);
    postAndGetCall("a").answer("hello");
    Reply sent = destination.getDeliveredSends().get(0).reply();

    assertThat(getCompleted(conversation.post(Message.of(sent.id(), sent.text()))).duplicate())
        .isTrue();
    assertThat(getView().summary().state()).isEqualTo(ConversationSummary.State.IDLE);
  }

  @Test
  void keepsPinnedTurnOnNewMessage() {
    startLull(bot);
    HeldCall pinnedCall = postAndGetCall("a");
    getCompleted(pinTurn(pinnedCall));
    postMessage("b");
    getCompleted(pinTurn(pinnedCall));
    pinnedCall.answer("refunded");
    advanceClock("2s");
    primary.lastCall().answer("anything else?");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a", "b");
  }

  @Test
  void skipsRetryOfPinnedTurn() {
    startLull(bot.model(backup.model()));
    HeldCall pinnedCall = postAndGetCall("a");
    getCompleted(pinTurn(pinnedCall));
    pinnedCall.fail(Outcome.TRANSIENT);
    advanceClock("5m");

    assertThat(primary.calls()).hasSize(1);
    assertThat(backup.calls()).isEmpty();
    assertThat(getTurnResults()).containsExactly(Turn.Result.DEAD);
  }

  @Test
  void acceptsPinAndAnswerOnlyFromCurrentAttempt() {
    startLull(bot);
    HeldCall timedOutCall = postAndGetCall("a");
    advanceClock("32s");
    HeldCall retryCall = primary.lastCall();
    assertFailsWith(CONFLICT, pinTurn(timedOutCall));
    getCompleted(pinTurn(retryCall));
    timedOutCall.answer("I did nothing");
    retryCall.answer("refunded");

    assertThat(destination.getDeliveredTexts()).containsExactly("refunded");
  }

  @Test
  void rejectsPinOfStaleTurnAfterMaxDiscards() {
    startLull(bot.maxDiscards(0));
    HeldCall call = postAndGetCall("a");
    postMessage("no, do not refund");

    assertThat(assertFailsWith(CONFLICT, pinTurn(call))).hasMessageContaining("stale");
  }
}
