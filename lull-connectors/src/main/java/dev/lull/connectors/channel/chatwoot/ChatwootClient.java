package dev.lull.connectors.channel.chatwoot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.Outgoing;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A client for the endpoints that Chatwoot permits an agent bot to call. */
final class ChatwootClient {
  /** A lookup can delay the response to a webhook, which Chatwoot times out after 5 s. */
  private static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(2);

  private static final int MAX_REDIRECTS = 3;

  private final ChatServiceClient client;
  private final URI baseUri;
  private final String token;

  ChatwootClient(HttpTransport transport, String url, String token) {
    this.client = new ChatServiceClient(transport, url, token);
    this.baseUri = URI.create(url);
    this.token = token;
  }

  CompletionStage<Void> sendAction(
      String conversation, String action, JsonNode body, Outgoing outgoing) {
    return client
        .send(createRequest("POST", conversation, action).setJsonBody(body), outgoing)
        .thenAccept(this::requireSuccess);
  }

  CompletionStage<?> executeAction(String conversation, String action, JsonNode body) {
    return client
        .execute(createRequest("POST", conversation, action).setJsonBody(body))
        .thenApply(client::requireSuccess);
  }

  /** Returns the conversation, or a missing node if this Chatwoot version denies bots access. */
  CompletionStage<JsonNode> fetchConversation(String conversation) {
    return client
        .execute(createRequest("GET", conversation, ""), LOOKUP_TIMEOUT)
        .thenApply(
            response ->
                response.getStatus() / 100 == 4 && response.getStatus() != 429
                    ? MissingNode.getInstance()
                    : client.requireSuccess(response).parseJson());
  }

  /** Returns the current status, or empty if this Chatwoot version denies bots access. */
  CompletionStage<Optional<ChatwootStatus>> fetchStatus(String conversation) {
    return fetchConversation(conversation)
        .thenApply(
            json ->
                json.hasNonNull("status")
                    ? Optional.of(ChatwootStatus.parseStatus(json))
                    : Optional.empty());
  }

  /** The path is signed, so the token is sent neither to Chatwoot nor to a redirect target. */
  CompletionStage<byte[]> downloadFile(String path, int maxBytes) {
    URI file = baseUri.resolve(path).normalize();
    if (!path.startsWith(ChatwootMessageMapper.STORAGE_PATH)
        || !file.getPath().startsWith(ChatwootMessageMapper.STORAGE_PATH)
        || file.getPath().contains("/../")) {
      throw client.createRejectedError(
          "file path must start with " + ChatwootMessageMapper.STORAGE_PATH);
    }
    return followRedirects(file, maxBytes, MAX_REDIRECTS);
  }

  private CompletionStage<byte[]> followRedirects(URI file, int maxBytes, int remainingRedirects) {
    return client
        .requestFile(HttpRequestSpec.get(HttpUrl.parse(file.toString())), maxBytes)
        .thenCompose(
            response -> {
              String location = response.getHeader("Location");
              return response.getStatus() / 100 == 3 && location != null && remainingRedirects > 0
                  ? followRedirects(file.resolve(location), maxBytes, remainingRedirects - 1)
                  : CompletableFuture.completedFuture(client.requireSuccess(response).getBody());
            });
  }

  private HttpRequestSpec createRequest(String method, String conversation, String action) {
    if (!conversation.matches("[0-9]+:[0-9]+")) {
      throw client.createRejectedError(
          "invalid Chatwoot conversation id \"" + conversation + "\": expected <account>:<number>");
    }
    CompositeConversationId id = CompositeConversationId.parseId(conversation);
    String path =
        "/api/v1/accounts/" + id.getParentId() + "/conversations/" + id.getChildId() + action;
    return HttpRequestSpec.of(method, client.resolvePath(path))
        .setHeader("api_access_token", token);
  }

  private void requireSuccess(HttpResult response) {
    JsonNode body = client.requireSuccess(response).parseJson();
    if (body.hasNonNull("error")) {
      throw client.createRejectedError("Chatwoot: " + body.path("error").asText());
    }
    if (!body.isObject() && response.getBody().length > 0) {
      throw client.classifyFailure(response);
    }
  }
}
