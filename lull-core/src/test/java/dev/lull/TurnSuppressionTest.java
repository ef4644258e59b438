package dev.lull;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.spi.Answer;
import dev.lull.view.Outcome;
import dev.lull.view.Turn;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TurnSuppressionTest extends AbstractConversationTest {
  private static final String AUTO_REPLY = "This is an automatic response. Our office is closed.";

  private final RecordingDestination alerts = new RecordingDestination("alerts");
  private final Bot echoBot =
      Bot.named("support")
          .model(Model.async("echo", request -> completedFuture(Answer.of("ok"))))
          .channel(destination.getDestination());

  private void answerEachReply(int replyCount, String delay, IntFunction<List<String>> burst) {
    for (int index = 0; index < replyCount; index++) {
      burst.apply(index).forEach(text -> getCompleted(conversation.post(Message.of(text))));
      advanceClock("2s");
      advanceClock(delay);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stopsAutoresponderLoopAndAnswersPersonAfterwards(boolean headStart) {
    startLull(Lull.builder().bot(echoBot.headStart(headStart)).alert(alerts.getDestination()));
    answerEachReply(17, "1s", index -> List.of(AUTO_REPLY, "Please call on Monday."));

    assertThat(destination.getDeliveredSends()).hasSize(16);
    assertThat(getTurnResults()).endsWith(Turn.Result.SUPPRESSED);
    assertThat(alerts.getDeliveredTexts())
        .singleElement()
        .asString()
        .startsWith("Autoresponder loop in bot support")
        .doesNotContain("office");

    answerEachReply(1, "0s", index -> List.of("I am back"));
    assertThat(destination.getDeliveredSends()).hasSize(17);
  }

  @Test
  void answersRepeatedTextAtHumanSpeed() {
    startLull(echoBot);
    answerEachReply(30, "3s", index -> List.of("next"));
    assertThat(destination.getDeliveredSends()).hasSize(30);
  }

  @Test
  void answersInstantMessagesThatDiffer() {
    startLull(echoBot);
    answerEachReply(30, "0s", index -> List.of("order " + index));
    assertThat(destination.getDeliveredSends()).hasSize(30);
  }

  private void postMaxUnansweredMessages() {
    IntStream.range(0, Limits.UNANSWERED_MESSAGES).forEach(index -> postMessage("m" + index));
  }

  @Test
  void ingestsPastLimitBySuppressingOldestMessage() {
    startLull(bot);
    postMaxUnansweredMessages();
    assertFailsWith(LullException.Kind.OVERLOADED, conversation.post(Message.of("late", "late")));
    getCompleted(conversation.ingest(Message.of("late", "late")));
    advanceClock("2s");
    primary.lastCall().answer("ok");

    assertThat(getView().turns().get(0).outcome()).isEqualTo(Turn.Result.SUPPRESSED);
    assertThat(getView().turns().get(0).covers()).containsExactly("m0");
    assertThat(destination.getDeliveredSends().get(0).reply().covers())
        .hasSize(500)
        .startsWith("m1")
        .endsWith("late");
  }

  @Test
  void acceptsMessageAtLimitAfterDeadTurn() {
    startLull(bot);
    postMaxUnansweredMessages();
    advanceClock("2s");
    primary.lastCall().fail(Outcome.ACCOUNT);
    postAndGetCall("again").answer("ok");

    assertThat(destination.getCoveredMessageIds())
        .singleElement()
        .asString()
        .endsWith("m499 again");
  }
}
