package dev.lull.connectors.channel.whatsapp;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.Outgoing;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** A client for the Graph API that classifies its errors by code rather than by HTTP status. */
final class WhatsAppClient {
  /** Rate limits, and temporary unavailability of the service or the account. */
  private static final Set<Integer> RETRYABLE_ERRORS =
      Set.of(4, 80007, 130429, 131016, 131057, 133004);

  /** Errors of unknown cause, after which the message may or may not have been sent. */
  private static final Set<Integer> AMBIGUOUS_ERRORS = Set.of(1, 2, 131000);

  private static final int PAIR_RATE_LIMIT_ERROR = 131056;
  private static final Duration PAIR_RATE_LIMIT_DELAY = Duration.ofSeconds(6);

  private final ChatServiceClient client;
  private final String token;
  private final HttpUrl messagesUrl;

  WhatsAppClient(HttpTransport transport, String url, String token, String phoneNumberId) {
    this.client = new ChatServiceClient(transport, url, token);
    this.token = token;
    this.messagesUrl =
        client.resolvePath("/" + HttpUrl.encodeComponent(phoneNumberId) + "/messages");
  }

  CompletionStage<JsonNode> sendMessage(ObjectNode message, Outgoing part) {
    return client.send(createPostRequest(message), part).thenApply(this::parseResult);
  }

  CompletionStage<JsonNode> postStatus(ObjectNode status) {
    return client.execute(createPostRequest(status)).thenApply(this::parseResult);
  }

  /** A media URL expires after five minutes, so it is requested for each download. */
  CompletionStage<byte[]> downloadFile(String mediaId, int maxBytes) {
    return client
        .execute(
            HttpRequestSpec.get(client.resolvePath("/" + HttpUrl.encodeComponent(mediaId)))
                .setBearerToken(token))
        .thenApply(media -> readText(parseResult(media), "url"))
        .thenCompose(
            url -> client.downloadFromTrustedHost(url, maxBytes, "fbsbx.com", "whatsapp.net"));
  }

  private HttpRequestSpec createPostRequest(ObjectNode body) {
    return HttpRequestSpec.post(messagesUrl)
        .setBearerToken(token)
        .setJsonBody(body.put("messaging_product", "whatsapp"));
  }

  private JsonNode parseResult(HttpResult response) {
    JsonNode body = response.parseJson();
    if (response.isSuccess() && body.isObject() && !body.has("error")) {
      return body;
    }
    JsonNode error = body.path("error");
    int code = error.path("code").asInt(-1);
    String reason = "WhatsApp " + describeError(error);
    if (code == PAIR_RATE_LIMIT_ERROR) {
      throw client.createNotDeliveredError(
          reason, Objects.requireNonNullElse(response.getRetryAfter(), PAIR_RATE_LIMIT_DELAY));
    }
    if (RETRYABLE_ERRORS.contains(code)) {
      throw client.createNotDeliveredError(reason, response.getRetryAfter());
    }
    if (code < 0 || response.getStatus() == 429) {
      throw client.classifyFailure(response);
    }
    throw AMBIGUOUS_ERRORS.contains(code) || response.getStatus() >= 500
        ? client.createUnsureError(reason)
        : client.createRejectedError(reason);
  }

  static String describeError(JsonNode error) {
    String details = readText(error.path("error_data"), "details");
    return (readText(error, "code") + ": " + readText(error, "message") + " " + details).strip();
  }
}
