package dev.lull.connectors.webhook;

import dev.lull.Json;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.HttpDeliveryClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.Outgoing;
import dev.lull.spi.Sender;
import java.util.concurrent.CompletionStage;

/**
 * Posts text to a Slack incoming webhook. Slack does not deduplicate, so configure the destination
 * with {@link dev.lull.Destination.WhenUnsure#DEAD_LETTER}.
 */
public final class SlackWebhookSender implements Sender {
  /**
   * Slack's recommended maximum message length. Pass it to {@link dev.lull.Destination#splitAt}.
   */
  public static final int MESSAGE_CHARS = 4000;

  private final HttpUrl url;
  private final HttpDeliveryClient deliveryClient;

  /**
   * Creates a sender for the incoming webhook {@code url}, which is treated as a secret.
   *
   * @throws dev.lull.LullException if {@code url} is invalid
   */
  public SlackWebhookSender(HttpTransport transport, String url) {
    this.url = HttpUrl.parse(url);
    this.deliveryClient = new HttpDeliveryClient(transport, Redactor.of(this.url));
  }

  /** Escapes Slack's control characters, so that {@code text} has no mention or labelled link. */
  public static String escapeText(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  @Override
  public CompletionStage<?> send(Outgoing outgoing) {
    HttpRequestSpec request =
        HttpRequestSpec.post(url)
            .setJsonBody(Json.object().put("text", escapeText(outgoing.text())));
    return deliveryClient
        .execute(request, outgoing.cancelled())
        .thenApply(deliveryClient::requireSuccess);
  }
}
