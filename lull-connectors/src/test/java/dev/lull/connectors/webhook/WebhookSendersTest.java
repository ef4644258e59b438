package dev.lull.connectors.webhook;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.spi.Sender;
import dev.lull.view.Outcome;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookSendersTest {
  private static final StubHttpServer SERVER = new StubHttpServer();
  private static final String PATH = "/services/T01/B02/Xk29fj3Ldk20aQ";
  private static final String SECRET = "whsec_b3BlbiBzZXNhbWU=";

  private final String url = SERVER.reset().getUrl() + PATH;
  private final Sender webhook = new WebhookSender(SERVER.getTransport(), url, SECRET);
  private final Sender slack = new SlackWebhookSender(SERVER.getTransport(), url);
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
  private final Outgoing outgoing = createOutgoing("run.succeeded");

  @AfterAll
  static void stopServer() {
    SERVER.close();
  }

  @Test
  void resendsSameIdAndBody() {
    SERVER.respondWith(StubResponse.closeConnection(), StubResponse.ofStatus(204));

    assertThat(catchFailure(webhook.send(outgoing)).outcome()).isEqualTo(Outcome.UNSURE);
    awaitResult(webhook.send(outgoing));

    assertThat(SERVER.getRequests()).hasSize(2);
    for (RecordedRequest recorded : SERVER.getRequests()) {
      assertThat(recorded.getHeader("webhook-id")).isEqualTo("ntf_1");
      assertThat(recorded.getText().replace('"', '\''))
          .isEqualTo(
              "{'type':'run.succeeded','timestamp':'2022-07-01T10:00:00Z','data':{'amount':1.50}}");
      assertThat(Long.parseLong(recorded.getHeader("webhook-timestamp")))
          .as("the time of the send, not of the event")
          .isGreaterThan(outgoing.timestamp().getEpochSecond());
      Signatures.assertSigned(recorded, "open sesame".getBytes(UTF_8));
    }
  }

  @Test
  void omitsSignatureWithoutSecret() {
    awaitResult(new WebhookSender(SERVER.getTransport(), url, null).send(outgoing));

    assertThat(SERVER.awaitRequest(0).getHeader("webhook-id")).isEqualTo("ntf_1");
    assertThat(SERVER.awaitRequest(0).getHeader("webhook-signature")).isNull();
  }

  @Test
  void succeedsDespiteOversizedResponse() {
    SERVER.respondWith(StubResponse.ofText(200, "x".repeat(Limits.RESPONSE_BYTES + 1)));

    assertThat(awaitResult(webhook.send(outgoing))).isNotNull();
  }

  @Test
  void escapesSlackText() {
    awaitResult(slack.send(outgoing));

    assertThat(SERVER.awaitRequest(0).parseJson())
        .isEqualTo(Json.object().put("text", "&lt;!channel&gt; R&amp;D \"é\""));
  }

  @ParameterizedTest
  @CsvSource({
    "302, REJECTED,",
    "400, REJECTED,",
    "404, REJECTED,",
    "410, REJECTED,",
    "429, NOT_DELIVERED, PT7S",
    "503, NOT_DELIVERED, PT7S",
    "500, UNSURE, PT7S",
    "502, UNSURE, PT7S",
    "504, UNSURE, PT7S"
  })
  void classifiesReplyFailureByStatus(int status, Outcome outcome, Duration expectedDelay) {
    SERVER.respondWith(StubResponse.ofText(status, "no\nteam").withHeader("Retry-After", "7"));

    for (Sender sender : List.of(webhook, slack)) {
      SendException failure = catchFailure(sender.send(createOutgoing(Outgoing.REPLY)));
      assertThat(failure).hasMessage("HTTP " + status + ": no team");
      assertThat(failure.outcome()).isEqualTo(outcome);
      assertThat(failure.retryAfter()).isEqualTo(expectedDelay);
    }
    assertThat(SERVER.getRequests()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "302, NOT_DELIVERED, PT7S",
    "401, NOT_DELIVERED, PT7S",
    "404, NOT_DELIVERED, PT7S",
    "410, REJECTED,",
    "500, UNSURE, PT7S"
  })
  void retriesNotificationAfterAnyStatusExcept410(
      int status, Outcome expectedOutcome, Duration expectedDelay) {
    SERVER.respondWith(StubResponse.ofStatus(status).withHeader("Retry-After", "7"));

    for (String type : List.of("run.succeeded", Outgoing.ALERT)) {
      SendException failure = catchFailure(webhook.send(createOutgoing(type)));
      assertThat(failure).hasMessage("HTTP " + status);
      assertThat(failure.outcome()).isEqualTo(expectedOutcome);
      assertThat(failure.retryAfter()).isEqualTo(expectedDelay);
    }
  }

  @Test
  void doesNotRetrySlackNotificationAfter404() {
    SERVER.respondWith(StubResponse.ofText(404, "no_service"));

    assertThat(catchFailure(slack.send(outgoing)).outcome()).isEqualTo(Outcome.REJECTED);
  }

  @Test
  void reportsConnectionFailureAsNotDelivered() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress("127.0.0.1", 0));
      String unreachableUrl = "http://127.0.0.1:" + notListening.getLocalPort() + PATH;

      Sender sender = new WebhookSender(SERVER.getTransport(), unreachableUrl, null);

      assertThat(catchFailure(sender.send(outgoing)).outcome()).isEqualTo(Outcome.NOT_DELIVERED);
    }
  }

  @Test
  void reportsCancelledSendAsUnsure() {
    SERVER.respondWith(StubResponse.neverRespond());
    CompletionStage<?> send = webhook.send(outgoing);
    RecordedRequest recorded = SERVER.awaitRequest(0);

    cancelled.complete(null);

    assertThat(catchFailure(send).outcome()).isEqualTo(Outcome.UNSURE);
    awaitResult(recorded.getCloseFuture());
  }

  @Test
  void redactsUrlAndSecretInError() {
    SERVER.respondWith(StubResponse.ofText(404, "Cannot POST " + PATH + " with " + SECRET));

    assertThatThrownBy(() -> awaitResult(webhook.send(outgoing)))
        .hasMessage("HTTP 404: Cannot POST [redacted] with whsec_[redacted]");
    assertThatThrownBy(() -> awaitResult(slack.send(outgoing))).hasMessageNotContaining("Xk29");
  }

  private Outgoing createOutgoing(String type) {
    return Outgoing.builder("ntf_1", type)
        .timestamp(Instant.parse("2022-07-01T10:00:00Z"))
        .data(Json.parse("{\"amount\":1.50}"))
        .text("<!channel> R&D \"é\"")
        .cancelled(cancelled)
        .build();
  }

  private static SendException catchFailure(CompletionStage<?> send) {
    return catchThrowableOfType(() -> awaitResult(send), SendException.class);
  }
}
