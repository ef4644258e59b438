package dev.lull;

import static dev.lull.view.Turn.Result.DISCARDED;
import static dev.lull.view.Turn.Result.OPEN;
import static dev.lull.view.Turn.Result.REPLIED;
import static dev.lull.view.Turn.Result.SILENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Answer;
import dev.lull.testing.HeldCall;
import dev.lull.view.Attempt;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ConversationSummary;
import dev.lull.view.Outcome;
import dev.lull.view.Receipt;
import dev.lull.view.Usage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DebounceTest extends AbstractConversationTest {

  @Test
  void makesOneCallAndOneReplyForMessagesWithinWindow() {
    startLull(bot);
    postMessage("a");
    advanceClock("1s");
    postMessage("b");
    advanceClock("1s");
    assertThat(postMessage("c").version()).isEqualTo(3);
    advanceClock("1999ms");
    assertThat(primary.calls()).isEmpty();
    assertThat(getView().summary().state()).isEqualTo(ConversationSummary.State.WAITING);

    advanceClock("1ms");
    primary.lastCall().answer("hello");
    advanceClock("1m");

    assertThat(primary.calls()).hasSize(1);
    assertThat(destination.getCoveredMessageIds()).containsExactly("a b c");
    assertThat(getHistory()).containsExactly("text a", "text b", "text c", "hello");
    assertThat(getView().summary().state()).isEqualTo(ConversationSummary.State.IDLE);
  }

  @Test
  void discardsDraftWhenMessageArrivesDuringCall() {
    startLull(bot);
    HeldCall staleCall = postAndGetCall("a");
    postMessage("b");
    assertThat(staleCall.isCancelled()).isTrue();
    staleCall.answer(Answer.of("stale draft").withUsage(Usage.of(9, 2)));
    advanceClock("2s");
    primary.lastCall().answer("fresh");

    assertThat(destination.getDeliveredTexts()).containsExactly("fresh");
    assertThat(getTurnResults()).containsExactly(DISCARDED, REPLIED);
    assertThat(getPrompt(postAndGetCall("c")))
        .containsExactly("USER text a", "USER text b", "ASSISTANT fresh", "USER text c");
    Attempt cancelledAttempt = getView().turns().get(0).attempts().get(0);
    assertThat(cancelledAttempt.outcome()).isEqualTo(Outcome.CANCELLED);
    assertThat(cancelledAttempt.usage()).isEqualTo(Usage.of(9, 2));
    assertThat(getView().events())
        .extracting(ConversationEvent::type)
        .contains(ConversationEvent.Type.LATE_RESPONSE_IGNORED);
  }

  @Test
  void makesOneCallWhenItExceedsLeaseDuration() {
    startLull(bot.retries(0));
    HeldCall slowCall = postAndGetCall("a");
    advanceClock("55s");
    slowCall.answer("at last");

    assertThat(primary.calls()).hasSize(1);
    assertThat(destination.getDeliveredTexts()).containsExactly("at last");
  }

  @Test
  void answersMessageThatArrivesDuringSend() {
    startLull(bot);
    CompletableFuture<Void> pendingSend = destination.holdNextSend();
    postAndGetCall("a").answer("one");
    postMessage("b");
    pendingSend.complete(null);
    advanceClock("2s");
    primary.lastCall().answer("two");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a", "b");
    assertThat(getPrompt(primary.lastCall()))
        .containsExactly("USER text a", "ASSISTANT one", "USER text b");
  }

  @Test
  void startsTurnAtMaxWaitDuringContinuousMessages() {
    startLull(bot);
    for (int i = 0; i < 20; i++) {
      assertThat(primary.calls()).isEmpty();
      postMessage("m" + i);
      advanceClock("500ms");
    }
    assertThat(primary.lastCall().request().unanswered()).hasSize(20);
  }

  @Test
  void sendsStaleDraftAfterMaxDiscards() {
    startLull(bot.maxDiscards(2));
    postAndGetCall("a");
    postAndGetCall("b");
    HeldCall nonDiscardableCall = postAndGetCall("c");
    postMessage("d");
    assertThat(nonDiscardableCall.isCancelled()).isFalse();
    nonDiscardableCall.answer("one");
    advanceClock("2s");
    postMessage("e");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a b c");
    assertThat(getTurnResults()).containsExactly(DISCARDED, DISCARDED, REPLIED, DISCARDED);
  }

  @Test
  void ignoresDuplicateMessage() {
    startLull(bot);
    HeldCall call = postAndGetCall("a");

    assertThat(postMessage("a")).isEqualTo(Receipt.of("a", 1, true));
    assertThat(
            assertFailsWith(
                LullException.Kind.INVALID, conversation.post(Message.of("a", "other"))))
        .hasMessageContaining("different text");
    assertThat(call.isCancelled()).isFalse();
    assertThat(getTurnResults()).containsExactly(OPEN);
  }

  @Test
  void ordersMessagesBySentAt() {
    startLull(bot);
    getCompleted(
        conversation.post(Message.of("second", "world").sentAt(TestLull.START.minusSeconds(1))));
    getCompleted(
        conversation.post(Message.of("first", "hello").sentAt(TestLull.START.minusSeconds(2))));
    advanceClock("2s");
    primary.lastCall().answer("hi");

    assertThat(destination.getCoveredMessageIds()).containsExactly("first second");
    assertThat(getPrompt(postAndGetCall("c"))).startsWith("USER hello", "USER world");
  }

  @Test
  void repliesOnceToEditedTextOfUnansweredMessage() {
    startLull(bot);
    postAndGetCall("a");
    assertThat(getCompleted(conversation.edit("a", "friday")).version()).isEqualTo(2);
    assertThat(getCompleted(conversation.edit("a", "friday")).duplicate()).isTrue();
    assertThat(postMessage("a").duplicate()).as("a redelivery of the first text").isTrue();
    advanceClock("2s");
    primary.lastCall().answer("ok");

    assertThat(getPrompt(primary.lastCall())).containsExactly("USER friday");
    assertThat(destination.getCoveredMessageIds()).containsExactly("a");
  }

  @Test
  void updatesOnlyHistoryWhenAnsweredMessageIsEdited() {
    startLull(bot);
    postAndGetCall("a").answer("ok");
    assertThat(getCompleted(conversation.edit("a", "mended")).version()).isEqualTo(1);
    advanceClock("1m");

    assertThat(primary.calls()).hasSize(1);
    assertThat(getHistory()).containsExactly("mended", "ok");
    assertFailsWith(LullException.Kind.NOT_FOUND, conversation.edit("unknown", "x"));
  }

  @Test
  void marksMessagesAnsweredAfterSilentAnswer() {
    startLull(bot);
    postAndGetCall("a").answer(Answer.silence());

    assertThat(destination.getAttemptedSends()).isEmpty();
    assertThat(getTurnResults()).containsExactly(SILENT);
    assertThat(postAndGetCall("b").request().unanswered())
        .extracting(Message::id)
        .containsExactly("b");
  }

  @Test
  void publishesReplyAsEventWithoutChannel() {
    startLull(Bot.named("support").model(primary.model()));
    HeldCall call = postAndGetCall("a");
    long lastEventId = getCompleted(conversation.eventsAfter(0, Duration.ZERO)).get(0).id();
    CompletableFuture<List<ConversationEvent>> nextEvents =
        conversation.eventsAfter(lastEventId, parseDuration("1m"));
    assertThat(nextEvents).isNotDone();
    call.answer("<think>hmm</think>hello");

    assertThat(getCompleted(nextEvents))
        .singleElement()
        .satisfies(event -> assertThat(event.message().text()).isEqualTo("hello"));
  }

  @Test
  void cancelsCallAndIgnoresItsAnswerAfterErase() {
    startLull(bot);
    HeldCall call = postAndGetCall("a");
    getCompleted(conversation.erase());
    assertThat(call.isCancelled()).isTrue();
    call.answer("for the erased");
    assertFailsWith(LullException.Kind.NOT_FOUND, conversation.view(10));

    assertThat(postMessage("a")).isEqualTo(Receipt.of("a", 1, false));
    advanceClock("2s");
    assertThat(primary.lastCall().request().id()).isNotEqualTo(call.request().id());
    assertThat(destination.getAttemptedSends()).isEmpty();
  }

  @Test
  void rejectsBlankMessageAndMessageOverUnansweredLimit() {
    startLull(bot);
    assertFailsWith(LullException.Kind.INVALID, conversation.post(Message.of("blank", " ")));
    for (int i = 0; i < Limits.UNANSWERED_MESSAGES; i++) {
      postMessage("m" + i);
    }
    assertFailsWith(LullException.Kind.OVERLOADED, conversation.post(Message.of("one more", "x")));
    advanceClock("2s");
    primary.lastCall().answer("all");

    assertThat(destination.getDeliveredSends().get(0).reply().covers())
        .hasSize(Limits.UNANSWERED_MESSAGES);
    assertThat(postMessage("one more").duplicate()).isFalse();
  }
}
