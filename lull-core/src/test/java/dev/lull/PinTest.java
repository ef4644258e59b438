package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Answer;
import dev.lull.testing.HeldCall;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PinTest extends AbstractConversationTest {
  private CompletableFuture<Void> pinTurn(HeldCall call) {
    return lull.pin(call.request().id(), call.request().attempt());
  }

  private DeadLetter failPinnedTurn() {
    startLull(bot.model(backup.model()).fallback(Fallback.to("try again")));
    HeldCall call = postAndGetCall("refund");
    getCompleted(pinTurn(call));
    call.fail(Outcome.TRANSIENT);
    return getOnlyDeadLetter();
  }

  @Test
  void grantsPinOnlyAfterWindowCloses() {
    startLull(bot.headStart(true));
    postMessage("refund 1001");
    CompletableFuture<Void> firstPin = pinTurn(primary.lastCall());
    advanceClock("500ms");
    assertThat(firstPin).isNotDone();
    postMessage("no, 1002");
    advanceClock("2s");

    assertFailsWith(LullException.Kind.CONFLICT, firstPin);
    getCompleted(pinTurn(primary.lastCall()));
  }

  @Test
  void grantsPinToBlockingModelOnManualClock() {
    Model model =
        Model.blocking(
            "agent",
            request -> {
              lull.pin(request.id(), request.attempt()).join();
              return Answer.of(clock.now().toString());
            });
    startLull(
        Bot.named("support").model(model).headStart(true).channel(destination.getDestination()));
    postMessage("refund");

    assertThat(destination.getDeliveredTexts())
        .containsExactly(TestLull.START.plusSeconds(2).toString());
  }

  @Test
  void skipsPinnedDeadLetterInBulkClose() {
    List<String> ids = List.of(failPinnedTurn().id());
    DeadLetters deadLetters = lull.deadLetters();

    assertThat(getCompleted(deadLetters.redriveAll(ids, "ada")).skipped().get(0).reason())
        .contains("pinned");
    assertThat(getCompleted(deadLetters.discardAll(ids, "ada")).skipped().get(0).reason())
        .contains("pinned");
    getCompleted(deadLetters.discard(ids.get(0), "ada"));
    assertThat(getCompleted(deadLetters.discardAll(ids, "bob")).skipped().get(0).reason())
        .contains("DISCARDED by ada");
  }

  @Test
  void keepsDeadLetterOpenAndRejectsPinsUntilPersonClosesIt() {
    DeadLetter deadLetter = failPinnedTurn();
    assertThat(deadLetter.pinned()).isTrue();
    assertThat(destination.getAttemptedSends()).isEmpty();
    assertThat(getCompleted(lull.deadLetters().redriveAll(Query.all()))).isZero();

    HeldCall nextCall = postAndGetCall("hello?");
    assertThat(assertFailsWith(LullException.Kind.CONFLICT, pinTurn(nextCall)))
        .hasMessageContaining(deadLetter.id());
    nextCall.answer("a person will check");
    getCompleted(conversation.pause());
    getCompleted(conversation.resume());
    assertThat(getOnlyDeadLetter().input().findValuesAsText("id")).containsExactly("refund");

    getCompleted(lull.deadLetters().discard(deadLetter.id(), "ada"));
    HeldCall laterCall = postAndGetCall("another refund");
    getCompleted(pinTurn(laterCall));
    assertThat(getPrompt(laterCall)).contains("USER text refund");
    assertThat(
            assertFailsWith(
                LullException.Kind.CONFLICT, lull.deadLetters().redrive(deadLetter.id())))
        .hasMessageEndingWith("DISCARDED by ada");
  }

  @Test
  void keepsInputOfOpenDeadLetterPastRetention() {
    failPinnedTurn();
    postAndGetCall("hello?").answer("a person will check");
    advanceClock("60d");

    assertThat(getOnlyDeadLetter().input().findValuesAsText("id")).containsExactly("refund");
  }

  @Test
  void redrivesPinnedTurnWhileItsMessagesAreUnanswered() {
    DeadLetter deadLetter = failPinnedTurn();
    getCompleted(lull.deadLetters().redrive(deadLetter.id()));
    assertThat(primary.calls()).hasSize(2);
    getCompleted(pinTurn(primary.lastCall()));
  }

  @Test
  void rejectsRedriveAfterLaterTurnAnsweredMessages() {
    DeadLetter deadLetter = failPinnedTurn();
    postAndGetCall("hello?").answer("a person will check");
    assertFailsWith(LullException.Kind.CONFLICT, lull.deadLetters().redrive(deadLetter.id()));

    assertThat(primary.calls()).hasSize(2);
    assertThat(listDeadLetters()).hasSize(1);
  }

  @Test
  void startsTimeoutOfHeadStartWhenWindowCloses() {
    startLull(
        Bot.named("support")
            .model(primary.model().timeout(parseDuration("1s")))
            .headStart(true)
            .channel(destination.getDestination()));
    postMessage("refund");
    CompletableFuture<Void> pin = pinTurn(primary.lastCall());
    advanceClock("2900ms");
    getCompleted(pin);
    primary.lastCall().answer("refunded");

    assertThat(destination.getDeliveredTexts()).containsExactly("refunded");
  }
}
