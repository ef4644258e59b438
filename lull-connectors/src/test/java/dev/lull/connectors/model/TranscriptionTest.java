package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lull.Attachment;
import dev.lull.Bot;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Channels;
import dev.lull.connectors.channel.chatwoot.ChatwootChannel;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.Provider;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TranscriptionTest extends AbstractProviderTest {
  private static final String CONTENT = "OggS\0\u00ff\r\n--";
  private static final String BASE64 =
      Base64.getEncoder().encodeToString(CONTENT.getBytes(ISO_8859_1));
  private static final StubResponse TRANSCRIPT = StubResponse.ofJson(200, "{'text':' Hello'}");
  private static final String CHANNEL_FILE = "chatwoot:/rails/active_storage/1/note.oga";

  TranscriptionTest() {
    request.messages(List.of()).bot("support");
    setAudioUrl("data:audio/ogg; codecs=opus;base64," + BASE64);
  }

  @Test
  void postsFileAndParamsAsForm() {
    settings.params(parseJson("{'language':'de','include':['logprobs']}"));
    String response =
        "{'text':'Hallo','usage':{'type':'tokens','input_tokens':9,'output_tokens':2}}";

    assertThat(getAnswer(OPENAI, StubResponse.ofJson(200, response)))
        .isEqualTo(Answer.of("Hallo").withUsage(Usage.of(9, 2)).withUpstreamModel("m"));
    RecordedRequest recorded = server.awaitRequest(0);
    String delimiter =
        "--" + recorded.getHeader("Content-Type").replace("multipart/form-data; boundary=", "");
    String header = "\r\nContent-Disposition: form-data; name=";
    assertThat(recorded.getPath()).isEqualTo("/audio/transcriptions");
    assertThat(recorded.getHeader("Authorization")).isEqualTo("Bearer " + KEY);
    assertThat(new String(recorded.getBody(), ISO_8859_1).split(delimiter))
        .containsExactly(
            "",
            header + "\"model\"\r\n\r\nm\r\n",
            header + "\"response_format\"\r\n\r\njson\r\n",
            header + "\"language\"\r\n\r\nde\r\n",
            header + "\"include[]\"\r\n\r\nlogprobs\r\n",
            header
                + "\"file\"; filename=\"audio.ogg\"\r\nContent-Type: audio/ogg\r\n\r\n"
                + CONTENT
                + "\r\n",
            "--\r\n");
  }

  @ParameterizedTest
  @CsvSource({
    "audio/mpeg, , audio.mp3",
    "audio/x-m4a, note.txt, audio.m4a",
    "video/webm, , audio.webm",
    ", a\".OPUS, audio.ogg",
    "text/plain, note, audio"
  })
  void namesFileByMimeTypeOrExtension(String mimeType, String name, String expectedName) {
    request.audio(Attachment.of("audio", mimeType, "data:;base64," + BASE64, name));

    getAnswer(OPENAI, TRANSCRIPT);

    assertThat(server.awaitRequest(0).getText()).contains("filename=\"" + expectedName + "\"");
  }

  @Test
  void acceptsEmptyTextAndUsageByDuration() {
    String response = "{'text':'','usage':{'type':'duration','seconds':3}}";

    assertThat(getAnswer(OPENAI, StubResponse.ofJson(200, response)))
        .isEqualTo(Answer.of("").withUpstreamModel("m"));
  }

  @Test
  void classifiesErrorsAsForChat() {
    assertThat(catchFailure(OPENAI, StubResponse.ofStatus(401)).outcome())
        .isEqualTo(Outcome.ACCOUNT);
    assertThat(catchFailure(OPENAI, StubResponse.ofJson(200, "{}")).outcome())
        .isEqualTo(Outcome.TRANSIENT);
  }

  @ParameterizedTest
  @EnumSource(
      value = ProviderType.class,
      names = {"ANTHROPIC", "GEMINI", "HTTP"})
  void rejectsAudioOnOtherProviders(ProviderType type) {
    ModelException failure = catchFailure(type, TRANSCRIPT);

    assertThat(failure.reason()).isEqualTo(ModelException.Reason.CONFIGURATION);
    assertThat(failure).hasMessageContaining("transcription requires provider openai");
    assertThat(server.getRequests()).isEmpty();
  }

  @Test
  void sendsNoRequestForHttpUrlOrMalformedData() {
    setAudioUrl(server.getUrl() + "/note.ogg");
    assertChannelCallFails(Outcome.PERMANENT, "audio_not_inline");
    setAudioUrl("data:audio/ogg;base64,?");
    assertChannelCallFails(Outcome.PERMANENT, "invalid_audio");

    assertThat(server.getRequests()).isEmpty();
  }

  @Test
  void downloadsFileOfChannel() {
    setAudioUrl(CHANNEL_FILE);
    server.respondWith(StubResponse.ofText(200, "speech"), TRANSCRIPT);

    assertThat(callThroughChannel().output().asText()).isEqualTo("Hello");
    assertThat(server.awaitRequest(1).getText())
        .contains("filename=\"audio.ogg\"", "\r\n\r\nspeech\r\n");
  }

  @Test
  void retriesFailedDownloadUnlessFileIsTooLarge() {
    setAudioUrl(CHANNEL_FILE);
    server.respondWith(
        StubResponse.ofStatus(404),
        StubResponse.ofBytes(200, "audio/ogg", new byte[(16 << 20) + 1]));

    assertChannelCallFails(Outcome.TRANSIENT, "download_failed");
    assertChannelCallFails(Outcome.PERMANENT, "audio_too_large");
    assertThat(server.getRequests("/transcriptions")).isEmpty();
  }

  private void setAudioUrl(String url) {
    request.audio(Attachment.of("audio", null, url, null));
  }

  private void assertChannelCallFails(Outcome expectedOutcome, String expectedCode) {
    ModelException failure = catchThrowableOfType(this::callThroughChannel, ModelException.class);

    assertThat(failure.outcome()).isEqualTo(expectedOutcome);
    assertThat(failure.code()).isEqualTo(expectedCode);
  }

  private Answer callThroughChannel() {
    try (Channels channels = new Channels()) {
      Channel channel =
          new ChatwootChannel(server.getTransport(), server.getUrl(), "token", "secret");
      channels.connect(Bot.named("support"), channel, destination -> destination);
      Provider provider = OPENAI.create(server.getTransport(), settings.build());
      return awaitResult(channels.around(provider, Channels.Files.NAMED).call(request.build()));
    }
  }
}
