package dev.lull.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.view.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Tests the verification of replies, using a fake engine. */
class TurnWorkloadTest {
  private final FakeChatEngine engine = new FakeChatEngine();
  private final TurnWorkload workload = new TurnWorkload(engine::withReplyHandler);
  private final CompletableFuture<?> burst = workload.startOperation("c").getCompletion();

  @Test
  void completesBurstOnlyWhenAllMessagesAreCovered() {
    engine.deliverReply(2, "c-m0", "c-m1");
    assertThat(burst).isNotDone();
    engine.deliverReply(3, "c-m2");
    assertThat(burst).isCompleted();
  }

  @Test
  void failsBurstWhenMessageIsCoveredTwice() {
    engine.deliverReply(2, "c-m0", "c-m1");
    engine.deliverReply(3, "c-m1");
    assertThat(burst).isCompletedExceptionally();
  }

  @Test
  void failsBurstWhenPromptOmitsMessage() {
    engine.deliverReply(2, "c-m0", "c-m1", "c-m2");
    assertThat(burst).isCompletedExceptionally();
  }

  @Test
  void failsVerificationWhenReplyIsRepeated() {
    engine.deliverReply(3, "c-m0", "c-m1", "c-m2");
    engine.deliverReply(3, "c-m0", "c-m1", "c-m2");
    assertThatThrownBy(() -> workload.verifyResults("c", 1)).hasMessageContaining("repeated");
  }

  private static final class FakeChatEngine implements ChatEngine {
    private Consumer<Reply> replyHandler;

    ChatEngine withReplyHandler(Consumer<Reply> replyHandler) {
      this.replyHandler = replyHandler;
      return this;
    }

    void deliverReply(int promptMessageCount, String... covers) {
      replyHandler.accept(
          Reply.of(
              "r",
              BOT_NAME,
              "c",
              ChatEngine.formatAnswer(promptMessageCount),
              List.of(covers),
              "m"));
    }

    @Override
    public CompletableFuture<?> postMessage(
        String conversation, int index, String id, String text) {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void drain() {}

    @Override
    public long countAnsweredConversations(String prefix, int messageCount) {
      return 1;
    }

    @Override
    public void close() {}
  }
}
