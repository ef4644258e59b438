package dev.lull.connectors.internal.http;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.LullException;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubHttpServer;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NotEmpty;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterContainer;

/** Verifies the signatures of requests that a server received. */
class WebhookSignerTest {
  private static final StubHttpServer SERVER = new StubHttpServer();

  @AfterContainer
  static void stopServer() {
    SERVER.close();
  }

  @Example
  void matchesReferenceLibrary() {
    byte[] body = "{\"text\":\"héllo\"}".getBytes(UTF_8);

    RecordedRequest recorded =
        sendSignedRequest("whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX", "msg_1", 1_700_000_000, body);

    assertThat(recorded.getHeader("webhook-signature"))
        .isEqualTo("v1,QunrUQtsTBamtoBsP9/M0N9HpD1W3WdolurTBSvLaI8=");
  }

  @Property(seed = "4", tries = 100)
  void signsAnyMessageVerifiably(
      @ForAll @Size(min = 24, max = 64) byte[] key,
      @ForAll @AlphaChars @NotEmpty String id,
      @ForAll @IntRange(min = 0) int epochSeconds,
      @ForAll byte[] body) {
    RecordedRequest recorded =
        sendSignedRequest(
            "whsec_" + Base64.getEncoder().encodeToString(key), id, epochSeconds, body);

    assertThat(recorded.getHeader("webhook-id")).isEqualTo(id);
    assertThat(recorded.getHeader("webhook-timestamp")).isEqualTo(Integer.toString(epochSeconds));
    assertThat(recorded.getBody()).isEqualTo(body);
    Signatures.assertSigned(recorded, key);
  }

  @Example
  void usesUnprefixedSecretAsKey() {
    Signatures.assertSigned(
        sendSignedRequest("open sesame", "a", 1, new byte[1]), "open sesame".getBytes(UTF_8));
  }

  @Example
  void rejectsInvalidSecretWithoutQuotingIt() {
    for (String secret : List.of("", " ", "whsec_", "whsec_hidden!", "whsec_hidden12\n")) {
      assertThatThrownBy(() -> new WebhookSigner(secret))
          .isInstanceOf(LullException.class)
          .hasMessageStartingWith("secret ")
          .hasMessageNotContaining("hidden");
    }
  }

  private static RecordedRequest sendSignedRequest(
      String secret, String id, long epochSeconds, byte[] body) {
    HttpRequestSpec request = HttpRequestSpec.post(HttpUrl.parse(SERVER.reset().getUrl()));
    new WebhookSigner(secret).signRequest(request, id, Instant.ofEpochSecond(epochSeconds), body);
    awaitResult(SERVER.getTransport().send(request));
    return SERVER.awaitRequest(0);
  }
}
