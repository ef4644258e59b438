package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testing.HeldCall;
import dev.lull.view.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeadTurnTest extends AbstractConversationTest {

  @Test
  void matchesFallbackOnlyAgainstUnansweredMessages() {
    startLull(
        bot.system("refund").fallback(Fallback.to("A colleague will look.").when("(?i)refund")));
    postAndGetCall("REFUND").fail(Outcome.PERMANENT);
    postAndGetCall("b").fail(Outcome.ACCOUNT);

    assertThat(destination.getDeliveredSends())
        .singleElement()
        .satisfies(sent -> assertThat(sent.reply().source()).isEqualTo("fallback"));
    assertThat(getOnlyDeadLetter().input().findValuesAsText("id")).containsExactly("b");
  }

  @Test
  void answersMessagesOfDeadTurnAndClosesDeadLetterOnNewMessage() {
    startLull(bot);
    postAndGetCall("a").fail(Outcome.PERMANENT);
    String deadLetterId = getOnlyDeadLetter().id();
    postAndGetCall("b").answer("both");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a b");
    assertFailsWith(LullException.Kind.CONFLICT, lull.deadLetters().redrive(deadLetterId));
  }

  @Test
  void startsNewTurnImmediatelyOnRedrive() {
    startLull(bot);
    HeldCall failedCall = postAndGetCall("a");
    failedCall.fail(Outcome.ACCOUNT);
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    primary.lastCall().answer("sorry for the wait");

    assertThat(primary.lastCall().request().idempotencyKey())
        .isNotEqualTo(failedCall.request().idempotencyKey());
    assertThat(destination.getCoveredMessageIds()).containsExactly("a");
    assertThat(listDeadLetters()).isEmpty();
  }

  @Test
  void omitsMessagesFromPromptsAfterDeadLetterIsDiscarded() {
    startLull(bot);
    postAndGetCall("poison").fail(Outcome.REFUSED);
    getCompleted(lull.deadLetters().discard(getOnlyDeadLetter().id()));

    assertThat(getPrompt(postAndGetCall("b"))).containsExactly("USER text b");
    assertThat(getHistory()).containsExactly("text poison", "text b");
  }

  @Test
  void resetsDiscardCountWhenDeadLetterIsDiscarded() {
    startLull(bot.maxDiscards(1));
    postAndGetCall("a");
    postAndGetCall("b").fail(Outcome.REFUSED);
    getCompleted(lull.deadLetters().discard(getOnlyDeadLetter().id()));
    HeldCall firstCall = postAndGetCall("c");
    postMessage("d");

    assertThat(firstCall.isCancelled()).isTrue();
  }

  @Test
  void excludesDroppedMessagesFromHistoryLimit() {
    startLull(bot.history(2));
    postAndGetCall("a").answer("one");
    List.of("x", "y").forEach(this::postMessage);
    postAndGetCall("z").fail(Outcome.REFUSED);
    getCompleted(lull.deadLetters().discard(getOnlyDeadLetter().id()));

    assertThat(getPrompt(postAndGetCall("b")))
        .containsExactly("USER text a", "ASSISTANT one", "USER text b");
  }

  @Test
  void closesDeadLetterOnPauseOrErase() {
    startLull(bot);
    postAndGetCall("a").fail(Outcome.PERMANENT);
    getCompleted(conversation.pause());
    assertThat(listDeadLetters()).isEmpty();

    getCompleted(conversation.resume());
    postAndGetCall("b").fail(Outcome.ACCOUNT);
    String deadLetterId = getOnlyDeadLetter().id();
    getCompleted(conversation.erase());
    assertFailsWith(LullException.Kind.NOT_FOUND, lull.deadLetters().get(deadLetterId));
  }
}
