package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Outgoing;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** A client for the Web API that classifies its errors, most of which have status 200. */
final class SlackClient {
  private static final Set<String> RETRYABLE_ERRORS =
      Set.of("ratelimited", "rate_limited", "service_unavailable", "request_timeout");

  /** Slack documents that the operation may have partly succeeded after these errors. */
  private static final Set<String> AMBIGUOUS_ERRORS = Set.of("internal_error", "fatal_error");

  private final ChatServiceClient client;
  private final String token;

  SlackClient(HttpTransport transport, String url, String token) {
    this.client = new ChatServiceClient(transport, url, token);
    this.token = token;
  }

  CompletionStage<JsonNode> postMessage(JsonNode message, Outgoing part) {
    return client
        .send(createPostRequest("chat.postMessage", message), part)
        .thenApply(this::parseResult);
  }

  CompletionStage<JsonNode> callWriteMethod(String method, JsonNode arguments) {
    return client.execute(createPostRequest(method, arguments)).thenApply(this::parseResult);
  }

  /** Read methods do not accept a JSON body. */
  CompletionStage<JsonNode> callReadMethod(String method, Map<String, String> arguments) {
    HttpUrl url = client.resolvePath("/" + method);
    for (Map.Entry<String, String> argument : arguments.entrySet()) {
      url = url.withParameter(argument.getKey(), argument.getValue());
    }
    return client
        .execute(HttpRequestSpec.get(url).setBearerToken(token))
        .thenApply(this::parseResult);
  }

  /** A file can be a link to another host, which must not receive the token. */
  CompletionStage<byte[]> downloadFile(String fileId, int maxBytes) {
    return callReadMethod("files.info", Map.of("file", fileId))
        .thenApply(info -> readText(info.path("file"), "url_private"))
        .thenCompose(url -> client.downloadFromTrustedHost(url, maxBytes, "slack.com"));
  }

  private HttpRequestSpec createPostRequest(String method, JsonNode arguments) {
    return HttpRequestSpec.post(client.resolvePath("/" + method))
        .setBearerToken(token)
        .setBody("application/json; charset=utf-8", JsonCodec.toBytes(arguments));
  }

  private JsonNode parseResult(HttpResult response) {
    JsonNode body = client.requireSuccess(response).parseJson();
    if (body.path("ok").asBoolean()) {
      return body;
    }
    String error = readText(body, "error");
    if (error.isEmpty()) {
      throw client.classifyFailure(response);
    }
    String reason = "Slack: " + error + (body.has("needed") ? " " + readText(body, "needed") : "");
    if (RETRYABLE_ERRORS.contains(error)) {
      throw client.createNotDeliveredError(reason, response.getRetryAfter());
    }
    throw AMBIGUOUS_ERRORS.contains(error)
        ? client.createUnsureError(reason)
        : client.createRejectedError(reason);
  }
}
