package dev.lull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.lull.spi.Answer;
import dev.lull.spi.Provider;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Blocking user code under {@link TestLull}, where it and the engine run on the test thread. */
class BlockingCodeTest extends AbstractConversationTest {
  private void startWithProvider(Provider.Blocking provider) {
    startLull(
        Bot.named("support")
            .model(Model.blocking("m", provider))
            .channel(destination.getDestination()));
  }

  @Test
  void allowsBlockingModelsToWaitForPins() {
    startWithProvider(
        request -> {
          getCompleted(lull.pin(request.id(), request.attempt()));
          return Answer.of("refunded");
        });
    for (int i = 0; i < 600; i++) {
      getCompleted(lull.conversation("support", "c" + i).post(Message.of("refund me")));
    }
    advanceClock("2s");

    assertThat(destination.getDeliveredTexts()).hasSize(600).containsOnly("refunded");
  }

  @Test
  void leavesTestThreadUninterruptedWhenModelIsCancelled() {
    startWithProvider(
        request -> {
          postMessage("b");
          return Answer.of("hello");
        });
    postMessage("a");
    advanceClock("4s");

    assertThat(Thread.interrupted()).isFalse();
    assertThat(destination.getCoveredMessageIds()).containsExactly("a b");
  }

  @Test
  void rejectsClockAdvanceFromModel() {
    List<Throwable> exceptions = new ArrayList<>();
    startWithProvider(
        request -> {
          exceptions.add(catchThrowable(() -> advanceClock("1s")));
          return Answer.silence();
        });
    postMessage("a");
    advanceClock("2s");

    assertThat(exceptions).singleElement().isInstanceOf(IllegalStateException.class);
  }

  @Test
  void logsLocationButNotMessageOfUnexpectedException() {
    Logger logger = (Logger) LoggerFactory.getLogger("dev.lull.internal.runtime.extension");
    ListAppender<ILoggingEvent> appender = new ListAppender<>();
    appender.start();
    logger.addAppender(appender);
    logger.setLevel(Level.INFO);
    try {
      startLull(bot.onReply(reply -> Integer.parseInt(reply.text())));
      postAndGetCall("a").answer("private words");
    } finally {
      logger.setLevel(null);
      logger.detachAppender(appender);
    }

    assertThat(appender.list)
        .map(ILoggingEvent::getFormattedMessage)
        .singleElement()
        .asString()
        .contains("NumberFormatException", "BlockingCodeTest.java:")
        .doesNotContain("private");
  }
}
