package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Turn;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DeliveryTest extends AbstractConversationTest {
  private final Destination nonIdempotentDestination =
      destination.getDestination().whenUnsure(Destination.WhenUnsure.DEAD_LETTER);

  @Test
  void repeatsUnsureSendUnchangedDespiteNewMessage() {
    startLull(bot);
    destination.failNextSend(new IllegalStateException("connection lost"));
    postAndGetCall("a").answer("hello");
    postMessage("b");
    advanceClock("1250ms");

    assertThat(destination.getAttemptedSends()).hasSize(2);
    assertThat(destination.getAttemptedSends().get(1))
        .usingRecursiveComparison()
        .ignoringFields("cancelled")
        .isEqualTo(destination.getAttemptedSends().get(0));
    assertThat(getOutcomes(getView().turns().get(0).sends()))
        .containsExactly(Outcome.UNSURE, Outcome.OK);
  }

  @Test
  void discardsUndeliveredReplyOnNewMessage() {
    startLull(bot);
    destination.failNextSendsAsNotDelivered(1);
    postAndGetCall("a").answer("stale");
    postAndGetCall("b").answer("fresh");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a b");
    assertThat(getTurnResults()).containsExactly(Turn.Result.DISCARDED, Turn.Result.REPLIED);
    assertThat(getPrompt(primary.lastCall())).containsExactly("USER text a", "USER text b");
  }

  @Test
  void skipsDeliveredPartsOnRetry() {
    startLull(bot.channel(nonIdempotentDestination.splitAt(16)));
    destination.acceptNextSend();
    destination.failNextSend(SendException.notDelivered("slow down", parseDuration("5s")));
    postAndGetCall("a").answer("The first part. The second part.");
    postMessage("b");
    advanceClock("4999ms");
    assertThat(destination.getAttemptedSends()).hasSize(2);
    advanceClock("1ms");

    assertThat(destination.getDeliveredTexts())
        .containsExactly("The first part.", "The second part.");
  }

  @Test
  void createsDeadLetterForUnsureSendToNonIdempotentDestination() {
    startLull(bot.channel(nonIdempotentDestination));
    destination.holdNextSend();
    postAndGetCall("a").answer("maybe");
    advanceClock("1m");
    assertThat(destination.getAttemptedSends()).hasSize(1);
    assertThat(destination.getAttemptedSends().get(0).cancelled()).isDone();
    assertThat(getHistory()).containsExactly("text a");
    assertThat(getOnlyDeadLetter().kind()).isEqualTo(DeadLetter.Kind.DELIVERY);

    postAndGetCall("b").answer("next");
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));

    assertThat(destination.getCoveredMessageIds()).containsExactly("b", "a");
    assertThat(getHistory()).containsExactly("text a", "text b", "next", "maybe");
  }

  @Test
  void verifiesUnsureSendWithDeliveryVerifier() {
    Deque<Boolean> verificationResults = new ArrayDeque<>(List.of(false, true));
    startLull(
        bot.channel(
            nonIdempotentDestination.deliveryVerifier(
                sent -> CompletableFuture.completedFuture(verificationResults.remove()))));
    destination.failNextSend(SendException.unsure("lost", null));
    destination.failNextSend(SendException.unsure("lost again", null));
    postAndGetCall("a").answer("hello");
    advanceClock("1m");

    assertThat(destination.getAttemptedSends()).hasSize(2);
    assertThat(listDeadLetters()).isEmpty();
    assertThat(getHistory()).containsExactly("text a", "hello");
  }

  @Test
  void stopsRetriesAfterRetryFor() {
    startLull(bot.channel(destination.getDestination().retryFor(parseDuration("1m"))));
    destination.failNextSendsAsNotDelivered(100);
    postAndGetCall("a").answer("hello");
    advanceClock("59s");
    assertThat(listDeadLetters()).isEmpty();
    advanceClock("1s");

    assertThat(getOnlyDeadLetter().reason()).contains("retry_for");
    assertThat(destination.getAttemptedSends()).hasSizeBetween(6, 8);
    assertThat(getView().summary().unanswered()).isZero();
  }

  @Test
  void skipsRetryOfRejectedSend() {
    startLull(bot);
    destination.failNextSend(SendException.rejected("blocked by the user"));
    postAndGetCall("a").answer("hello");
    advanceClock("1m");

    assertThat(destination.getAttemptedSends()).hasSize(1);
    assertThat(getOnlyDeadLetter().reason()).contains("blocked by the user");
  }

  @Test
  void redrivesRepliesInOrderOfIds() {
    startLull(bot);
    for (String text : List.of("one", "two", "three")) {
      destination.failNextSend(SendException.rejected("blocked by the user"));
      getCompleted(conversation.replyAsStaff(Message.of(text), true));
      advanceClock("1s");
    }
    List<String> ids = List.of(listDeadLetters().get(2).id(), listDeadLetters().get(0).id());

    assertThat(getCompleted(lull.deadLetters().redriveAll(ids, null)).closedCount()).isEqualTo(2);
    advanceClock("1s");

    assertThat(destination.getDeliveredSends())
        .extracting(Outgoing::text)
        .containsExactly("one", "three");
    assertThat(listDeadLetters()).hasSize(1);
  }

  @Test
  void deliversRepliesInOrder() {
    startLull(bot);
    destination.failNextSendsAsNotDelivered(1);
    for (String text : List.of("one", "two", "three")) {
      getCompleted(conversation.replyAsStaff(Message.of(text), true));
    }
    advanceClock("2s");

    assertThat(destination.getDeliveredTexts()).containsExactly("one", "two", "three");
  }
}
