package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testing.HeldCall;
import dev.lull.view.Reply;
import org.junit.jupiter.api.Test;

/** A bot's limit on the turns of one conversation, and messages of the application. */
class ConversationRateTest extends AbstractConversationTest {

  @Test
  void delaysTurnsWithoutLosingMessagesAndAlertsOnce() {
    RecordingDestination alerts = new RecordingDestination("alerts");
    startLull(
        Lull.builder()
            .bot(bot.conversationRate(2, parseDuration("1h")))
            .alert(alerts.getDestination()));
    postAndGetCall("a").answer("1");
    postAndGetCall("b").answer("2");
    postAndGetCall("c");
    postAndGetCall("d");
    advanceClock("29m");
    assertThat(primary.calls()).hasSize(2);

    advanceClock("55s");
    primary.lastCall().answer("3");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a", "b", "c d");
    assertThat(alerts.getDeliveredTexts())
        .singleElement()
        .asString()
        .startsWith("Conversation rate exceeded in bot support");
  }

  @Test
  void keepsTurnAfterMessageOfApplication() {
    startLull(bot);
    HeldCall call = postAndGetCall("a");
    for (int repeat = 0; repeat < 2; repeat++) {
      getCompleted(conversation.sendMessage(Message.of("shipped", "Shipped.")));
    }
    call.answer("Hello.");

    assertThat(destination.getDeliveredSends())
        .extracting(sent -> sent.reply().source())
        .containsExactly(Reply.APPLICATION, "main");
    assertThat(getPrompt(postAndGetCall("b"))).contains("ASSISTANT Shipped.");
  }

  @Test
  void opensDelayedTurnAfterReloadRemovesRate() {
    startLull(Lull.builder().bot(bot.conversationRate(1, parseDuration("1h"))));
    getCompleted(conversation.post(Message.of("a", "a")));
    advanceClock("2s");
    primary.lastCall().answer("1");
    getCompleted(conversation.post(Message.of("b", "b")));
    advanceClock("10s");
    lull.reload(Lull.builder().bot(bot.unlimitedConversationRate()));
    advanceClock("1m");

    assertThat(primary.calls()).hasSize(2);
  }
}
