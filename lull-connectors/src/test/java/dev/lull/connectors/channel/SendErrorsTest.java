package dev.lull.connectors.channel;

import static dev.lull.view.Outcome.NOT_DELIVERED;
import static dev.lull.view.Outcome.REJECTED;
import static dev.lull.view.Outcome.UNSURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.connectors.channel.chatwoot.ChatwootChannel;
import dev.lull.connectors.channel.slack.SlackChannel;
import dev.lull.connectors.channel.telegram.TelegramChannel;
import dev.lull.connectors.channel.whatsapp.WhatsAppChannel;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.view.Outcome;
import dev.lull.view.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The classification of each service's send errors. Only NOT_DELIVERED permits a retry. */
class SendErrorsTest {
  private static final String TOKEN = "1:the-secret-token";
  private static final StubHttpServer SERVER = new StubHttpServer();
  private static final Channel TELEGRAM =
      new TelegramChannel(SERVER.getTransport(), SERVER.getUrl(), TOKEN, null, Groups.ALL);
  private static final Channel SLACK =
      new SlackChannel(SERVER.getTransport(), SERVER.getUrl(), TOKEN, "s", Groups.ALL, true);
  private static final Channel WHATSAPP =
      new WhatsAppChannel(SERVER.getTransport(), SERVER.getUrl(), TOKEN, "s", "v", "1");
  private static final Channel CHATWOOT =
      new ChatwootChannel(SERVER.getTransport(), SERVER.getUrl(), TOKEN, "s");
  private static final Outgoing PART =
      Outgoing.builder("r1", Outgoing.REPLY)
          .timestamp(Instant.now())
          .data(JsonCodec.toTree(Reply.of("r1", "bot", "1:2", "hi", List.of(), "model")))
          .text("hi")
          .build();

  @AfterAll
  static void stopServer() {
    SERVER.close();
  }

  static Stream<Arguments> listErrors() {
    Stream<Arguments> common =
        Stream.of(TELEGRAM, SLACK, WHATSAPP, CHATWOOT)
            .flatMap(
                channel ->
                    Stream.of(
                        arguments(channel, 200, "<html>a login page for " + TOKEN, UNSURE),
                        arguments(channel, 502, "Bad Gateway", UNSURE),
                        arguments(channel, 503, "", NOT_DELIVERED),
                        arguments(channel, 429, "", NOT_DELIVERED),
                        arguments(channel, 404, "no " + TOKEN + " here", REJECTED)));
    return Stream.concat(
        common,
        Stream.of(
            arguments(TELEGRAM, 200, "{'ok':false,'error_code':403}", REJECTED),
            arguments(TELEGRAM, 500, "{'ok':false,'error_code':500}", UNSURE),
            arguments(SLACK, 200, "{'ok':false,'error':'channel_not_found'}", REJECTED),
            arguments(SLACK, 200, "{'ok':false,'error':'ratelimited'}", NOT_DELIVERED),
            arguments(SLACK, 200, "{'ok':false,'error':'internal_error'}", UNSURE),
            arguments(WHATSAPP, 200, "{'error':{'code':131047}}", REJECTED),
            arguments(WHATSAPP, 401, "{'error':{'code':190}}", REJECTED),
            arguments(WHATSAPP, 400, "{'error':{'code':80007}}", NOT_DELIVERED),
            arguments(WHATSAPP, 500, "{'error':{'code':131016}}", NOT_DELIVERED),
            arguments(WHATSAPP, 500, "{'error':{'code':131000}}", UNSURE),
            arguments(CHATWOOT, 200, "{'error':'no'}", REJECTED)));
  }

  @ParameterizedTest
  @MethodSource("listErrors")
  void classifiesErrorResponse(Channel channel, int status, String body, Outcome outcome) {
    SendException failure = catchSendFailure(channel, StubResponse.ofJson(status, body));

    assertThat(failure.outcome()).isEqualTo(outcome);
    assertThat(failure).hasMessageNotContaining(TOKEN);
  }

  @Test
  void delaysRetryAfterWhatsAppPairRateLimit() {
    assertThat(
            catchSendFailure(WHATSAPP, StubResponse.ofJson(400, "{'error':{'code':131056}}"))
                .retryAfter())
        .isEqualTo(Duration.ofSeconds(6));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'ok':false,'error':'missing_scope'}",
        "{'ok':true}",
        "{'ok':true,'messages':[]}",
        "{'ok':true,'messages':[],'has_more':true}",
        "{'ok':true,'messages':[{'bot_id':'B1','ts':'3','text':'hi'}]}"
      })
  void failsSlackVerificationWhenMessageIsNotListed(String body) {
    SERVER.respondWith(StubResponse.ofJson(200, body));

    assertThatThrownBy(
            () -> StubHttpServer.awaitResult(SLACK.finder().orElseThrow().isDelivered(PART)))
        .isInstanceOf(SendException.class);
  }

  private static SendException catchSendFailure(Channel channel, StubResponse response) {
    SERVER.respondWith(response);
    return catchThrowableOfType(
        () -> StubHttpServer.awaitResult(channel.send("1:2", PART)), SendException.class);
  }
}
