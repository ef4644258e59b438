package dev.lull.server.channel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Slack's Events API and Web API. */
final class FakeSlackServer extends FakeChatServer {
  static final String BOT = "UBOT";

  /** Files that are only links to another site. */
  final Map<String, String> externalFiles = new ConcurrentHashMap<>();

  private final long epoch = Instant.now().getEpochSecond();

  @Override
  String getType() {
    return "slack";
  }

  @Override
  String getToken() {
    return "xoxb-slack-token";
  }

  @Override
  String getConfigKeys() {
    return "url: \"" + server.getUrl() + "/api\", secret: " + SECRET;
  }

  @Override
  int getMaxChars() {
    return 4000;
  }

  @Override
  String getConversationId(long user) {
    return "D" + user;
  }

  String formatTs(int id) {
    return String.format("%d.%03d000", epoch, id);
  }

  ObjectNode createMessage(String channel, int id, String text) {
    String kind = channel.startsWith("D") ? "im" : "channel";
    String format = "{'type':'message','channel':'%s','channel_type':'%s','user':'U1','ts':'%s'}";
    return formatJson(format, channel, kind, formatTs(id)).put("text", text);
  }

  ObjectNode createEnvelope(JsonNode event) {
    String format = "{'type':'event_callback','authorizations':[{'user_id':'%s','is_bot':true}]}";
    return formatJson(format, BOT).put("event_id", "Ev" + System.nanoTime()).set("event", event);
  }

  ObjectNode createChangedEvent(String channel, ObjectNode message) {
    ObjectNode event = createMessage(channel, 999, "").put("subtype", "message_changed");
    event.remove(List.of("user", "text"));
    return createEnvelope(
        event.set("message", message.without(List.of("channel", "channel_type"))));
  }

  ObjectNode createDeletion(ObjectNode message) {
    ObjectNode event =
        createMessage(message.path("channel").asText(), 998, "").put("subtype", "message_deleted");
    event.remove(List.of("user", "text"));
    return createEnvelope(
        event.put("deleted_ts", message.path("ts").asText()).set("previous_message", message));
  }

  @Override
  ObjectNode createTextEvent(long user, int id, String text) {
    return createEnvelope(createMessage(getConversationId(user), id, text));
  }

  @Override
  ObjectNode createEditEvent(long user, int id, String text) {
    ObjectNode message = createMessage(getConversationId(user), id, text);
    return createChangedEvent(
        getConversationId(user), message.set("edited", formatJson("{'user':'U1'}")));
  }

  @Override
  ObjectNode createPhotoEvent(long user, int id, String caption, String file) {
    return createFileShareEvent(
        createMessage(getConversationId(user), id, caption), file, "image/jpeg");
  }

  @Override
  ObjectNode createVoiceEvent(long user, int id, String file) {
    return createFileShareEvent(createMessage(getConversationId(user), id, ""), file, "audio/ogg");
  }

  private ObjectNode createFileShareEvent(ObjectNode message, String file, String mime) {
    message.putArray("files").add(formatJson("{'id':'%s','mimetype':'%s'}", file, mime));
    return createEnvelope(message.put("subtype", "file_share"));
  }

  @Override
  ObjectNode createEchoEvent(long user, Post post) {
    return createEnvelope(
        createMessage(post.conversation, 900, post.visibleText)
            .put("user", BOT)
            .put("bot_id", "B1"));
  }

  @Override
  List<ObjectNode> createIgnoredEvents(long user) {
    return List.of(
        createEnvelope(formatJson("{'type':'reaction_added','user':'U1','reaction':'tada'}")),
        createEnvelope(
            createMessage(getConversationId(user), 901, "joined").put("subtype", "channel_join")),
        createEnvelope(
            createMessage(getConversationId(user), 902, "a build broke").put("bot_id", "B2")),
        createEnvelope(createMessage("C0", 903, "<@UBOT> invalid timestamp").put("ts", "x")),
        createEnvelope(createMessage("C0", 904, "<@UBOT> no timestamp").without("ts")),
        formatJson("{'type':'app_rate_limited'}"));
  }

  @Override
  Map<String, String> createSignatureHeaders(byte[] body, String secret, Instant time) {
    String seconds = Long.toString(time.getEpochSecond());
    String signature = "v0=" + Signatures.signToHex(secret, "v0:" + seconds + ":", body);
    return Map.of("X-Slack-Request-Timestamp", seconds, "X-Slack-Signature", signature);
  }

  @Override
  StubResponse handleRequest(RecordedRequest recorded) {
    if (!("Bearer " + getToken()).equals(recorded.getHeader("Authorization"))) {
      return createError("invalid_auth");
    }
    switch (recorded.getPath()) {
      case "/api/chat.postMessage":
        return postMessage(recorded.parseJson());
      case "/api/assistant.threads.setStatus":
        typingEvents.add(
            getTargetId(recorded.parseJson(), "channel_id")
                + " "
                + recorded.parseJson().path("status").asText());
        return StubResponse.ofJson(200, "{'ok':true}");
      case "/api/conversations.history":
        return listMessages(recorded.getParameter("channel"), recorded);
      case "/api/conversations.replies":
        return listMessages(
            recorded.getParameter("channel") + ":" + recorded.getParameter("ts"), recorded);
      case "/api/files.info":
        String file = recorded.getParameter("file");
        String url = externalFiles.getOrDefault(file, server.getUrl() + "/files-pri/" + file);
        return createJsonResponse(formatJson("{'ok':true,'file':{'url_private':'%s'}}", url));
      default:
        return recorded.getPath().startsWith("/files-pri/")
            ? serveFile(getLastPathSegment(recorded))
            : createError("unknown_method");
    }
  }

  private StubResponse postMessage(JsonNode body) {
    String text = body.path("text").asText();
    if (text.isBlank()) {
      return createError("no_text");
    }
    // The real service would split it into several messages, regardless of formatting.
    if (text.length() > getMaxChars()) {
      return createError("msg_too_long");
    }
    String visibleText =
        text.replaceAll("<[^<>]*>", "(a ping or a link)")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&");
    StubResponse posted = createJsonResponse(formatJson("{'ok':true,'ts':'%s'}", formatTs(900)));
    return handleSend(new Post(getTargetId(body, "channel"), visibleText, body), posted);
  }

  private StubResponse listMessages(String conversation, RecordedRequest recorded) {
    ObjectNode page = formatJson("{'ok':true,'has_more':false}");
    ArrayNode messages = page.putArray("messages");
    for (Post post : getPosts(conversation)) {
      ObjectNode message = messages.addObject().put("bot_id", "B1").put("ts", formatTs(900));
      if ("true".equals(recorded.getParameter("include_all_metadata"))) {
        message.set("metadata", post.request.get("metadata"));
      }
    }
    return createJsonResponse(page);
  }

  private static String getTargetId(JsonNode body, String field) {
    String channel = body.path(field).asText();
    return body.has("thread_ts") ? channel + ":" + body.path("thread_ts").asText() : channel;
  }

  @Override
  StubResponse createThrottledResponse() {
    return StubResponse.ofJson(429, "{'ok':false,'error':'ratelimited'}")
        .withHeader("Retry-After", Long.toString(RETRY_AFTER.toSeconds()));
  }

  @Override
  StubResponse createRejectedResponse() {
    return createError("is_archived " + getToken());
  }

  private static StubResponse createError(String error) {
    return createJsonResponse(formatJson("{'ok':false,'error':'%s'}", error));
  }
}
