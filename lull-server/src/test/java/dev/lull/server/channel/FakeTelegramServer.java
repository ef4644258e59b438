package dev.lull.server.channel;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Telegram's Bot API. */
final class FakeTelegramServer extends FakeChatServer {
  static final long BOT = 7000;
  static final long UPGRADED_GROUP = -400;
  static final long SUPERGROUP = -1_001_234_567_890L;

  final AtomicLong updateId = new AtomicLong(1000);

  /** Updates for {@code getUpdates}, which stay until an offset confirms them. */
  final Queue<JsonNode> unconfirmed = new ConcurrentLinkedQueue<>();

  @Override
  String getType() {
    return "telegram";
  }

  @Override
  String getToken() {
    return BOT + ":AAH-telegram-token";
  }

  @Override
  String getConfigKeys() {
    return "url: \"" + server.getUrl() + "\", secret: " + SECRET;
  }

  @Override
  int getMaxChars() {
    return 4096;
  }

  @Override
  String getConversationId(long chatId) {
    return Long.toString(chatId);
  }

  /** A message without content. Groups have negative ids. */
  ObjectNode createMessage(long chatId, int id) {
    return formatJson(
        "{'message_id':%d,'date':%d,'chat':{'id':%d,'type':'%s'},"
            + "'from':{'id':%d,'is_bot':false,'first_name':'Ada'}}",
        id,
        Instant.now().getEpochSecond(),
        chatId,
        chatId < 0 ? "supergroup" : "private",
        Math.abs(chatId));
  }

  ObjectNode createUpdate(String kind, JsonNode content) {
    return formatJson("{'update_id':%d}", updateId.incrementAndGet()).set(kind, content);
  }

  @Override
  ObjectNode createTextEvent(long chatId, int id, String text) {
    return createUpdate("message", createMessage(chatId, id).put("text", text));
  }

  @Override
  ObjectNode createEditEvent(long chatId, int id, String text) {
    return createUpdate("edited_message", createMessage(chatId, id).put("text", text));
  }

  @Override
  ObjectNode createPhotoEvent(long chatId, int id, String caption, String file) {
    ObjectNode message = createMessage(chatId, id).put("media_group_id", "album" + chatId);
    message.setAll(formatJson("{'photo':[{'file_id':'thumbnail'},{'file_id':'%s'}]}", file));
    return createUpdate("message", caption.isEmpty() ? message : message.put("caption", caption));
  }

  @Override
  ObjectNode createVoiceEvent(long chatId, int id, String file) {
    JsonNode voice = formatJson("{'file_id':'%s','mime_type':'audio/ogg'}", file);
    return createUpdate("message", createMessage(chatId, id).set("voice", voice));
  }

  @Override
  ObjectNode createEchoEvent(long chatId, Post post) {
    ObjectNode message = createMessage(chatId, 900).put("text", post.visibleText);
    return createUpdate("message", message.set("from", formatJson("{'id':%d,'is_bot':true}", BOT)));
  }

  @Override
  List<ObjectNode> createIgnoredEvents(long chatId) {
    return List.of(
        createUpdate("my_chat_member", formatJson("{'chat':{'id':%d}}", chatId)),
        createUpdate("channel_post", createMessage(chatId, 901).put("text", "news")),
        createUpdate(
            "message", createMessage(chatId, 902).set("pinned_message", createMessage(chatId, 1))));
  }

  @Override
  Map<String, String> createSignatureHeaders(byte[] body, String secret, Instant time) {
    return Map.of("X-Telegram-Bot-Api-Secret-Token", secret);
  }

  @Override
  StubResponse handleRequest(RecordedRequest recorded) {
    if (recorded.getPath().startsWith("/file/bot" + getToken() + "/photos/")) {
      return serveFile(getLastPathSegment(recorded));
    }
    if (!recorded.getPath().startsWith("/bot" + getToken() + "/")) {
      return createError(401, "Unauthorized", "{}");
    }
    JsonNode body = recorded.parseJson();
    switch (getLastPathSegment(recorded)) {
      case "getMe":
        return createSuccess(formatJson("{'id':%d,'username':'Lull_Bot'}", BOT));
      case "getUpdates":
        unconfirmed.removeIf(
            update -> update.path("update_id").asLong() < body.path("offset").asLong());
        return createSuccess(
            formatJson("{}")
                .putArray("updates")
                .addAll(unconfirmed.stream().limit(100).collect(toList())));
      case "getFile":
        return createSuccess(
            formatJson("{'file_path':'photos/%s'}", body.path("file_id").asText()));
      case "sendChatAction":
        typingEvents.add(getTargetId(body));
        return createSuccess(formatJson("{}"));
      case "sendMessage":
        return sendMessage(body);
      default:
        return createError(404, "Not Found", "{}");
    }
  }

  private StubResponse sendMessage(JsonNode body) {
    String text = body.path("text").asText();
    if (body.path("chat_id").asLong() == UPGRADED_GROUP) {
      return createError(400, "Bad Request: upgraded", "{'migrate_to_chat_id':" + SUPERGROUP + "}");
    }
    if (text.isBlank() || text.codePointCount(0, text.length()) > getMaxChars()) {
      return createError(400, "Bad Request: message is empty or too long", "{}");
    }
    if (body.has("parse_mode") && text.matches("(?s).*[<_*&].*")) {
      return createError(400, "Bad Request: cannot parse entities", "{}");
    }
    for (JsonNode entity : body.path("entities")) {
      if (entity.path("offset").asInt() + entity.path("length").asInt() > text.length()) {
        return createError(400, "Bad Request: entity ends after the end of the text", "{}");
      }
    }
    return handleSend(
        new Post(getTargetId(body), text, body), createSuccess(formatJson("{'message_id':900}")));
  }

  private static String getTargetId(JsonNode body) {
    String chatId = body.path("chat_id").asText();
    return body.has("message_thread_id") ? chatId + ":" + body.path("message_thread_id") : chatId;
  }

  @Override
  StubResponse createThrottledResponse() {
    return createError(429, "Too Many Requests", "{'retry_after':" + RETRY_AFTER.toSeconds() + "}");
  }

  @Override
  StubResponse createRejectedResponse() {
    return createError(403, "Forbidden: bot " + getToken() + " was blocked by the user", "{}");
  }

  private static StubResponse createSuccess(JsonNode result) {
    return createJsonResponse(formatJson("{'ok':true}").set("result", result));
  }

  private static StubResponse createError(int code, String description, String parameters) {
    String format = "{'ok':false,'error_code':%d,'description':'%s','parameters':%s}";
    return StubResponse.ofJson(code, String.format(format, code, description, parameters));
  }
}
