package dev.lull.connectors.channel.telegram;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static dev.lull.internal.util.Preconditions.checkSetting;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.ChatServiceClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.RetryAfterParser;
import dev.lull.spi.Outgoing;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/** A client for the Bot API that classifies its errors. */
final class TelegramClient {
  /** One chat can fill a page with 100 long replies, which exceed the default response limit. */
  private static final int MAX_PAGE_BYTES = 48 << 20;

  private final ChatServiceClient client;
  private final String token;
  private volatile @Nullable String username;

  TelegramClient(HttpTransport transport, String url, String token) {
    checkSetting(
        token.matches("[A-Za-z0-9_:.-]+"),
        "token",
        "token must have the format that BotFather issues, such as 123456:ABC-DEF");
    this.client = new ChatServiceClient(transport, url, token);
    this.token = token;
  }

  /** Returns the bot's user id, which is the public prefix of its token. */
  String getBotId() {
    return token.substring(0, Math.max(0, token.indexOf(':')));
  }

  CompletionStage<String> fetchUsername() {
    String cached = username;
    if (cached != null) {
      return CompletableFuture.completedFuture(cached);
    }
    return callMethod("getMe", Json.object())
        .thenApply(
            botUser -> {
              String name = readText(botUser, "username");
              username = name;
              return name;
            });
  }

  /** Returns the {@code result} field of the response. */
  CompletionStage<JsonNode> callMethod(String method, ObjectNode parameters) {
    return client.execute(createRequest(method, parameters)).thenApply(this::parseResult);
  }

  /** Returns a page of updates. */
  CompletionStage<JsonNode> getUpdates(ObjectNode parameters) {
    return client
        .execute(createRequest("getUpdates", parameters).setMaxResponseBytes(MAX_PAGE_BYTES))
        .thenApply(this::parseResult);
  }

  /** Resends to the new chat id if the group has migrated to a supergroup. */
  CompletionStage<JsonNode> sendMessage(ObjectNode message, Outgoing part) {
    return client
        .send(createRequest("sendMessage", message), part)
        .thenCompose(
            response -> {
              JsonNode newChatId =
                  response.parseJson().path("parameters").path("migrate_to_chat_id");
              return newChatId.isMissingNode()
                  ? CompletableFuture.completedFuture(response)
                  : client.send(
                      createRequest("sendMessage", message.set("chat_id", newChatId)), part);
            })
        .thenApply(this::parseResult);
  }

  CompletionStage<byte[]> downloadFile(String fileId, int maxBytes) {
    return callMethod("getFile", Json.object().put("file_id", fileId))
        .thenApply(file -> HttpUrl.encodeComponent(readText(file, "file_path")).replace("%2F", "/"))
        .thenApply(
            path -> HttpRequestSpec.get(client.resolvePath("/file/bot" + token + "/" + path)))
        .thenCompose(request -> client.downloadFile(request, maxBytes));
  }

  private HttpRequestSpec createRequest(String method, JsonNode parameters) {
    return HttpRequestSpec.post(client.resolvePath("/bot" + token + "/" + method))
        .setJsonBody(parameters);
  }

  private JsonNode parseResult(HttpResult response) {
    JsonNode body = response.parseJson();
    if (response.isSuccess() && body.path("ok").asBoolean()) {
      return body.path("result");
    }
    int code = body.path("error_code").asInt();
    String reason = "Telegram " + code + ": " + readText(body, "description");
    if (code == 429) {
      Duration retryAfter =
          RetryAfterParser.parseSeconds(readTextOrNull(body.path("parameters"), "retry_after"));
      throw client.createNotDeliveredError(
          reason, retryAfter == null ? response.getRetryAfter() : retryAfter);
    }
    throw code / 100 == 4 ? client.createRejectedError(reason) : client.classifyFailure(response);
  }
}
