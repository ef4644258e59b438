package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChannelReloadTest {
  private final AtomicInteger openPollCount = new AtomicInteger();
  private final AtomicInteger maxOpenPollCount = new AtomicInteger();
  private final CompletableFuture<Void> pollRelease = new CompletableFuture<>();

  @Test
  void replacesPollerOnlyIfChannelChangesAndAfterItsPollEnds(@TempDir Path directory)
      throws IOException {
    try (TestEnvironment environment = new TestEnvironment()) {
      FakeTelegramServer telegram = environment.telegram;
      telegram.server.setHandler(request -> holdPolls(telegram, request));
      String channel =
          String.format(
              "{type: telegram, token: '%s', url: '%s', groups: all}",
              telegram.getToken(), telegram.server.getUrl());
      environment.addBot("polled", "own", channel, ", system: first");
      Path file = environment.writeConfig(directory, "30s");
      environment.startServer(file);
      TestConversation conversation = environment.createConversation(telegram, "polled");
      waitUntil("a poll", () -> openPollCount.get() == 1);

      // This reload could not end during the poll if it stopped the poller.
      Files.writeString(file, Files.readString(file).replace("system: first", "system: second"));
      StubHttpServer.awaitResult(environment.reloadServer());
      Files.writeString(file, Files.readString(file).replace("groups: all", "groups: addressed"));
      CompletableFuture<?> reload = environment.reloadServer();
      telegram.unconfirmed.add(telegram.createTextEvent(conversation.userId, 1, "hi"));
      await().during(Duration.ofMillis(500)).until(() -> !reload.isDone());
      pollRelease.complete(null);
      StubHttpServer.awaitResult(reload);

      waitUntil("the offset to move", telegram.unconfirmed::isEmpty);
      assertThat(conversation.awaitReplies()).containsExactly("re: hi");
      assertThat(conversation.getLastPrompt()).contains("second");
      assertThat(maxOpenPollCount).hasValue(1);
    }
  }

  private StubResponse holdPolls(FakeTelegramServer telegram, RecordedRequest recorded) {
    if (!recorded.getPath().endsWith("/getUpdates")) {
      return telegram.handleRequest(recorded);
    }
    maxOpenPollCount.accumulateAndGet(openPollCount.incrementAndGet(), Math::max);
    StubResponse response =
        request -> {
          openPollCount.decrementAndGet();
          telegram.handleRequest(recorded).respond(request);
        };
    return response.delayUntil(pollRelease);
  }
}
