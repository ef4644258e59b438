package dev.lull.server.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.Destination;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.config.yaml.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelConfigTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type: slack, token: s3cret | \"secret\" is required",
        "type: slack, token: s3cret, secret: \"${UNSET:-}\" | the value is empty",
        "type: whatsapp, token: s3cret, verify_token: v, phone_number_id: 1 | \"secret\" is required",
        "type: whatsapp, token: s3cret, secret: s, phone_number_id: 1 | \"verify_token\" is required",
        "type: chatwoot, token: s3cret, url: \"http://127.0.0.1\" | \"secret\" is required",
        "type: chatwoot, token: s3cret, secret: s | \"url\" is required",
        "type: telegram, token: s3cret, secret: \"s3cret now\" | secret must be 1 to 256",
        "type: telegram, token: \"1:s3cret/../x\" | token must have the format",
        "type: telegram, token: s3cret, threads: false | unknown key",
        "type: telegram, token: s3cret, format: html | markdown",
        "type: telgram, token: s3cret | telegram"
      })
  void rejectsInvalidChannelConfig(String keys, String expectedMessage) {
    assertThatThrownBy(() -> readConfig("channel: {" + keys + "}"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void rejectsResumeAfterForChatwoot() {
    String channel = "channel: {type: chatwoot, url: \"http://127.0.0.1\", token: t, secret: s}";

    assertThatThrownBy(() -> readConfig("resume_after: 1h, " + channel))
        .hasMessageContaining("resume_after is not supported");
  }

  @Test
  void configuresTelegramWithTokenOnly() throws IOException {
    Destination channel =
        readConfig("channel: {type: telegram, token: \"1:a\"}")
            .getFlows()
            .getBots()
            .get(0)
            .channel();

    assertThat(channel.whenUnsure()).isEqualTo(Destination.WhenUnsure.DEAD_LETTER);
    assertThat(channel.splitAt()).isEqualTo(4096);
  }

  private ServerConfig readConfig(String botKeys) throws IOException {
    String yaml =
        "models: {m: {provider: openai, model: m}}\nbots: {b: {models: m, " + botKeys + "}}";
    Path file = Files.writeString(directory.resolve("lull.yaml"), yaml);
    return ServerConfig.read(file, Map.of(), HttpTransport.createOffline());
  }
}
