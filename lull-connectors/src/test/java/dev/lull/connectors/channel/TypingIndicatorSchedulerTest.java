package dev.lull.connectors.channel;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class TypingIndicatorSchedulerTest {
  private final BlockingQueue<CompletableFuture<Void>> showRequests = new LinkedBlockingQueue<>();
  private final CompletableFuture<String> hidden = new CompletableFuture<>();
  private final TypingIndicatorScheduler scheduler =
      new TypingIndicatorScheduler(
          Indicator.switched(Duration.ZERO, this::setVisible), Duration.ofMinutes(5));

  @Test
  void hidesIndicatorAfterFailedRenewal() throws InterruptedException {
    Runnable stop = scheduler.startTyping("chat", "m1");
    showRequests.poll(30, SECONDS).complete(null);
    showRequests.poll(30, SECONDS).completeExceptionally(new IllegalStateException("down"));
    stop.run();

    assertThat(hidden).isCompletedWithValue("chat");
  }

  @Test
  void delaysHideUntilShowCompletes() throws InterruptedException {
    Runnable stop = scheduler.startTyping("chat", "m1");
    CompletableFuture<Void> show = showRequests.poll(30, SECONDS);
    stop.run();
    assertThat(hidden).isNotDone();

    show.complete(null);
    assertThat(hidden).isCompletedWithValue("chat");
  }

  private CompletionStage<?> setVisible(String conversation, boolean isVisible) {
    CompletableFuture<Void> request = new CompletableFuture<>();
    if (isVisible) {
      showRequests.add(request);
    } else {
      hidden.complete(conversation);
    }
    return request;
  }
}
