package dev.lull.connectors.channel.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Bot;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.Provider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class TelegramDraftTest {
  @Test
  @Timeout(60)
  void showsDraftAndClearsItOnPause(@TempDir Path directory) throws InterruptedException {
    BlockingQueue<JsonNode> drafts = new LinkedBlockingQueue<>();
    Provider provider =
        request -> {
          request.streamListener().onText("<think>hm</think>**Hel**");
          return new CompletableFuture<Answer>();
        };
    try (StubHttpServer telegram = new StubHttpServer();
        Channels channels = new Channels()) {
      telegram.setHandler(
          request -> {
            if (request.getPath().endsWith("/sendMessageDraft")) {
              drafts.add(request.parseJson());
            }
            return StubResponse.ofJson(200, "{'ok':true,'result':true}");
          });
      Bot bot =
          channels.connect(
              Bot.named("b")
                  .window(Duration.ZERO)
                  .streaming(true)
                  .model(Model.async("m", channels.around(provider, Channels.Files.NAMED))),
              new TelegramChannel(
                  telegram.getTransport(), telegram.getUrl(), "7:token", "secret", Groups.ALL),
              destination -> destination);
      try (Lull lull = Lull.builder().database(directory.resolve("lull.db")).bot(bot).start()) {
        channels.start(lull, telegram.getUrl());
        lull.conversation("b", "42").post(Message.of("hi")).join();
        JsonNode first = drafts.take();
        assertThat(first.path("chat_id").asInt()).isEqualTo(42);
        assertThat(first.path("text").asText()).isEqualTo("Hel");
        assertThat(first.path("draft_id").asInt()).isPositive();

        lull.conversation("b", "42").pause().join();
        JsonNode cleared = drafts.take();
        assertThat(cleared.path("text").asText()).isEmpty();
        assertThat(cleared.get("draft_id")).isEqualTo(first.get("draft_id"));
      }
    }
  }
}
