package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Observation;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.spi.TextSplitter;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DeliveryState;
import dev.lull.view.Turn;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReplyTrackingTest extends AbstractConversationTest {
  private static final String THREE_PARTS = "The first part. The second one. And the third.";

  private void reportLastReply(int part) {
    getCompleted(
        conversation.reportUndelivered(
            destination.getAttemptedSends().get(destination.getAttemptedSends().size() - 1).id(),
            part,
            "window closed"));
  }

  private DeliveryState getLastDeliveryState() {
    return getView().events().stream()
        .map(ConversationEvent::delivery)
        .filter(Objects::nonNull)
        .reduce((first, second) -> second)
        .orElseThrow();
  }

  @Test
  void endsRejectedReplyAsUndelivered() {
    startLull(bot);
    destination.failNextSend(SendException.rejected("blocked"));
    postAndGetCall("a").answer("hello");

    assertThat(getTurnResults()).containsExactly(Turn.Result.UNDELIVERED);
    assertThat(observations)
        .filteredOn(observation -> observation.kind() == Observation.Kind.TURN)
        .extracting(observation -> (Object) observation.outcome())
        .containsExactly(Turn.Result.UNDELIVERED);
  }

  @Test
  void removesReportedReplyFromHistoryUntilRedriven() {
    startLull(bot);
    postAndGetCall("a").answer("hello");
    reportLastReply(0);
    reportLastReply(0);

    assertThat(getOnlyDeadLetter().reason()).contains("window closed");
    assertThat(getTurnResults()).containsExactly(Turn.Result.UNDELIVERED);
    assertThat(getPrompt(postAndGetCall("b"))).containsExactly("USER text a", "USER text b");

    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    assertThat(destination.getDeliveredSends())
        .extracting(Outgoing::id)
        .hasSize(2)
        .containsOnly(destination.getDeliveredSends().get(0).id());
    assertThat(getPrompt(postAndGetCall("c"))).contains("ASSISTANT hello");
  }

  @Test
  void redrivesOnlyReportedParts() {
    startLull(bot.channel(destination.getDestination().splitAt(16)));
    postAndGetCall("a").answer(THREE_PARTS);
    reportLastReply(2);
    reportLastReply(0);
    assertThat(getHistory()).endsWith("The second one.");
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));

    assertThat(destination.getDeliveredSends())
        .extracting(Outgoing::part)
        .containsExactly(0, 1, 2, 0, 2);
    assertThat(getHistory()).endsWith(THREE_PARTS);
  }

  @Test
  void appliesReportThatArrivesBeforeSendResult() {
    startLull(bot.channel(destination.getDestination().splitAt(16)));
    CompletableFuture<Void> firstSend = destination.holdNextSend();
    postAndGetCall("a").answer(THREE_PARTS);
    reportLastReply(0);
    firstSend.complete(null);

    assertThat(getTurnResults()).containsExactly(Turn.Result.UNDELIVERED);
    assertThat(getHistory()).containsExactly("text a");
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    assertThat(destination.getDeliveredSends())
        .extracting(Outgoing::part)
        .containsExactly(0, 0, 1, 2);
  }

  @Test
  void showsStaffReplyDeliveryState() {
    startLull(bot);
    destination.failNextSendsAsNotDelivered(1);
    getCompleted(conversation.replyAsStaff(Message.of("On it"), true));
    assertThat(getLastDeliveryState())
        .isEqualTo(DeliveryState.of(DeliveryState.Status.RETRYING, "down"));
    advanceClock("2s");
    assertThat(getLastDeliveryState().status()).isEqualTo(DeliveryState.Status.DELIVERED);
    reportLastReply(0);

    assertThat(getLastDeliveryState().status()).isEqualTo(DeliveryState.Status.FAILED);
    assertThat(getOnlyDeadLetter().input().at("/data/source").asText()).isEqualTo("staff");
  }

  @Test
  void rejectsReportForAnotherConversationsReply() {
    startLull(bot);
    postAndGetCall("a").answer("hello");
    assertFailsWith(
        LullException.Kind.NOT_FOUND,
        lull.conversation("support", "other")
            .reportUndelivered(destination.getDeliveredSends().get(0).id(), 0, "failed"));
  }

  @Test
  void splitsWithChannelState() {
    startLull(
        bot.channel(
            destination
                .getDestination()
                .splitter(
                    (text, state) -> TextSplitter.splitAt(text, state.path("limit").asInt(100)))));
    getCompleted(
        conversation.channelState().update(parseDuration("1h"), state -> state.put("limit", 16)));
    postAndGetCall("a").answer(THREE_PARTS);

    assertThat(destination.getDeliveredSends()).hasSize(3);
  }

  @Test
  void appliesReportToRedrivenReplyThatWaitsInOutbox() {
    startLull(bot.channel(destination.getDestination().splitAt(16)));
    postAndGetCall("a").answer(THREE_PARTS);
    String replyId = destination.getDeliveredSends().get(0).id();
    reportLastReply(0);
    CompletableFuture<Void> blockingSend = destination.holdNextSend();
    postAndGetCall("b").answer("second");
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));
    getCompleted(conversation.reportUndelivered(replyId, 1, "window closed"));
    blockingSend.complete(null);
    getCompleted(lull.deadLetters().redrive(getOnlyDeadLetter().id()));

    assertThat(destination.getDeliveredSends())
        .filteredOn(sent -> sent.id().equals(replyId))
        .extracting(Outgoing::part)
        .containsExactly(0, 1, 2, 0, 1);
  }
}
