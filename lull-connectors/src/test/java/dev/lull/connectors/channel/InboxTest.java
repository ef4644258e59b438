package dev.lull.connectors.channel;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Bot;
import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.TestLull;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.spi.Answer;
import dev.lull.spi.SendException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InboxTest {
  private final TestLull engine =
      Lull.builder()
          .bot(Bot.named("bot").model(Model.blocking("model", request -> Answer.of("ok"))))
          .startForTest();
  private final Inbox inbox = new Inbox(engine.lull(), "bot");

  @AfterEach
  void closeEngine() {
    engine.close();
  }

  static Stream<Throwable> listPermanentFailures() {
    return Stream.of(LullException.conflict("quarantined"), LullException.invalid("no id"));
  }

  @ParameterizedTest
  @MethodSource("listPermanentFailures")
  void acknowledgesBatchWhenUpdateFailsPermanently(Throwable failure) {
    assertThat(storeBatch(failure)).isCompleted();
    assertThat(listTexts("failing")).containsExactly("later");
    assertThat(listTexts("healthy")).containsExactly("other");
  }

  static Stream<Throwable> listTransientFailures() {
    return Stream.of(
        new LullException(LullException.Kind.UNAVAILABLE, "down"),
        new LullException(LullException.Kind.OVERLOADED, "busy"),
        SendException.notDelivered("connection refused", null),
        new IllegalStateException("command failed", new OutOfMemoryError()));
  }

  @ParameterizedTest
  @MethodSource("listTransientFailures")
  void storesOtherConversationsAndRequestsRedeliveryAfterTransientFailure(Throwable failure) {
    assertThat(storeBatch(failure)).isCompletedExceptionally();
    assertThat(listTexts("healthy")).containsExactly("other");
  }

  @Test
  void acknowledgesMessagesBeyondUnansweredLimit() {
    List<Update> flood =
        IntStream.rangeClosed(0, Limits.UNANSWERED_MESSAGES)
            .mapToObj(index -> Update.post("flooded", () -> Message.of("message " + index)))
            .collect(toList());

    StubHttpServer.awaitResult(inbox.store(flood));

    assertThat(listTexts("flooded")).endsWith("message " + Limits.UNANSWERED_MESSAGES);
  }

  private CompletableFuture<Void> storeBatch(Throwable failure) {
    return inbox.store(
        List.of(
            new Update("failing", conversation -> failedFuture(failure)),
            Update.post("failing", () -> Message.of("later")),
            Update.post("healthy", () -> Message.of("other"))));
  }

  private List<String> listTexts(String conversationId) {
    return StubHttpServer.awaitResult(engine.lull().conversation("bot", conversationId).view(10))
        .messages()
        .stream()
        .map(Message::text)
        .collect(toList());
  }
}
