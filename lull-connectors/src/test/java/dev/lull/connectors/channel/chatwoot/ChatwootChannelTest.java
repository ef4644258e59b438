package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.Message;
import dev.lull.Model;
import dev.lull.connectors.channel.Callback;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.Inbox;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.MessageContent;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Answer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChatwootChannelTest {
  @Test
  void opensPausedConversationWithoutChannelsStart(@TempDir Path directory) {
    Model model = Model.blocking("model", request -> Answer.silence().thenPause());
    byte[] body =
        JsonCodec.toBytes(
            parseObject(
                "'event':'message_created','id':1,'message_type':'incoming','content':'hi',"
                    + "'account':{'id':3},'conversation':{'id':7,'status':'pending'}"));
    try (StubHttpServer server =
        new StubHttpServer().respondWith(StubResponse.ofJson(200, "{'status':'pending'}"))) {
      Channel channel =
          new ChatwootChannel(server.getTransport(), server.getUrl(), "token", "secret");
      Bot bot =
          new Channels()
              .connect(
                  Bot.named("bot").model(model).window(Duration.ZERO),
                  channel,
                  settings -> settings);
      try (Lull lull = Lull.builder().database(directory.resolve("lull.db")).bot(bot).start()) {
        Callback callback =
            new Callback("POST", name -> Optional.empty(), name -> Optional.empty(), body);

        StubHttpServer.awaitResult(
            new Inbox(lull, "bot")
                .store(StubHttpServer.awaitResult(channel.read(callback)).updates()));

        assertThat(server.awaitRequest(1).getPath()).endsWith("/conversations/7/toggle_status");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/api/v1/profile",
        "/rails/active_storage/../../sidekiq",
        "/rails/active_storage/%2e%2e/x"
      })
  void rejectsPathOutsideStorage(String path) {
    Channel channel =
        new ChatwootChannel(
            HttpTransport.createOffline(), "https://chatwoot.example", "token", "secret");

    assertThatThrownBy(() -> StubHttpServer.awaitResult(channel.files().download(path, 100)))
        .hasMessageContaining("file path must start with");
  }

  @ParameterizedTest
  @CsvSource({
    "2022-07-01T12:00:00.000+02:00, 2022-07-01T10:00:00Z",
    "1656669600, 2022-07-01T10:00:00Z",
    "2022-13-01T10:00:00Z,",
    "yesterday,"
  })
  void readsMessageWithAnyTimestampFormat(String timestamp, Instant expected) {
    JsonNode message = Json.object().put("id", 1).put("content", "hi").put("created_at", timestamp);

    assertThat(ChatwootMessageMapper.readMessage(message, new MessageContent()).sentAt())
        .isEqualTo(expected);
  }

  @Test
  void labelsAttachmentsBeyondLimit() {
    ObjectNode email = Json.object().put("id", 1);
    for (int index = 0; index <= Limits.ATTACHMENTS; index++) {
      email
          .withArray("attachments")
          .addObject()
          .put("file_type", "image")
          .put("data_url", "https://chatwoot.example/rails/active_storage/" + index);
    }

    Message message = ChatwootMessageMapper.readMessage(email, new MessageContent());

    assertThat(message.attachments()).hasSize(Limits.ATTACHMENTS);
    assertThat(message.text()).startsWith("[image");
  }
}
