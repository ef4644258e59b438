package dev.lull.connectors.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.HttpDeliveryClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.http.WebhookSigner;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.spi.Sender;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/**
 * Sends Standard Webhooks. A resend has the same id and body, and a new timestamp and signature.
 */
public final class WebhookSender implements Sender {
  /** Only the status determines the outcome. The body is used in error messages. */
  private static final int MAX_RESPONSE_BYTES = 64 << 10;

  private static final int GONE = 410;

  private final HttpUrl url;
  private final WebhookSigner signer;
  private final HttpDeliveryClient deliveryClient;

  /**
   * Creates a sender that posts to {@code url}.
   *
   * @param secret {@code whsec_} followed by a base64 key, any other text as a literal key, or null
   *     for unsigned requests
   * @throws dev.lull.LullException if {@code url} or {@code secret} is invalid
   */
  public WebhookSender(HttpTransport transport, String url, @Nullable String secret) {
    this.url = HttpUrl.parse(url);
    this.signer = new WebhookSigner(secret);
    this.deliveryClient =
        new HttpDeliveryClient(
            transport, Redactor.of(this.url, WebhookSigner.getKeyMaterial(secret)));
  }

  @Override
  public CompletionStage<?> send(Outgoing outgoing) {
    ObjectNode event = Json.object();
    event.put("type", outgoing.type());
    event.put("timestamp", outgoing.timestamp().toString());
    event.set("data", outgoing.data());
    HttpRequestSpec request = HttpRequestSpec.post(url).truncateResponseAt(MAX_RESPONSE_BYTES);
    signer.signRequest(request, outgoing.id(), Instant.now(), JsonCodec.toBytes(event));
    return deliveryClient
        .execute(request, outgoing.cancelled())
        .thenApply(response -> requireSuccess(response, outgoing));
  }

  /**
   * Standard Webhooks retries every status except 410. A reply is not retried after a 3xx or 4xx,
   * because it would block the later replies of its conversation.
   */
  private HttpResult requireSuccess(HttpResult response, Outgoing outgoing) {
    if (response.isSuccess()) {
      return response;
    }
    boolean isNotification = !outgoing.type().equals(Outgoing.REPLY);
    if (isNotification && response.getStatus() < 500 && response.getStatus() != GONE) {
      throw SendException.notDelivered(
          deliveryClient.describeFailure(response), response.getRetryAfter());
    }
    throw deliveryClient.classifyFailure(response);
  }
}
