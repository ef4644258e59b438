package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.testing.HeldCall;
import org.junit.jupiter.api.Test;

class HeadStartTest extends AbstractConversationTest {

  @Test
  void holdsEarlyAnswerUntilWindowCloses() {
    startLull(bot.headStart(true));
    postMessage("a");
    advanceClock("500ms");
    primary.lastCall().answer("hi");
    advanceClock("1499ms");
    assertThat(destination.getAttemptedSends()).isEmpty();
    advanceClock("1ms");

    assertThat(destination.getDeliveredTexts()).containsExactly("hi");
  }

  @Test
  void sendsAnswerImmediatelyAfterWindowHasClosed() {
    startLull(bot.headStart(true));
    postMessage("a");
    advanceClock("3s");
    primary.lastCall().answer("hi");

    assertThat(primary.calls()).hasSize(1);
    assertThat(destination.getDeliveredTexts()).containsExactly("hi");
  }

  @Test
  void givesHeadStartOnlyToFirstMessageWithoutCountingDiscard() {
    startLull(bot.headStart(true).maxDiscards(1));
    postMessage("a");
    primary.lastCall().answer("held");
    advanceClock("1s");
    postMessage("b");
    advanceClock("1s");
    postMessage("c");
    assertThat(primary.calls()).hasSize(1);
    advanceClock("2s");
    HeldCall burstCall = primary.lastCall();
    postMessage("d");

    assertThat(burstCall.isCancelled())
        .as("still discardable: the head start does not count towards maxDiscards")
        .isTrue();
    assertThat(destination.getAttemptedSends()).isEmpty();
  }

  @Test
  void discardsDraftWithinWindowDespiteMaxDiscards() {
    startLull(bot.headStart(true).maxDiscards(0));
    postMessage("a");
    primary.lastCall().answer("too early");
    postAndGetCall("b").answer("both");

    assertThat(destination.getCoveredMessageIds()).containsExactly("a b");
  }
}
