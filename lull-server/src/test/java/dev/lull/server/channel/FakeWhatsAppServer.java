package dev.lull.server.channel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The WhatsApp Cloud API. */
final class FakeWhatsAppServer extends FakeChatServer {
  static final String NUMBER = "1065";
  static final String VERIFY_TOKEN = "a-verify-token";

  /** The users with an open service window, who may receive free-form text. */
  private final Set<String> openWindows = ConcurrentHashMap.newKeySet();

  @Override
  String getType() {
    return "whatsapp";
  }

  @Override
  String getToken() {
    return "EAAG-whatsapp-token";
  }

  @Override
  String getConfigKeys() {
    return String.format(
        "url: \"%s/v23.0\", secret: %s, verify_token: %s, phone_number_id: %s",
        server.getUrl(), SECRET, VERIFY_TOKEN, NUMBER);
  }

  @Override
  int getMaxChars() {
    return 4096;
  }

  @Override
  String getConversationId(long user) {
    return "1555" + user;
  }

  ObjectNode createMessage(String from, int id, String type, JsonNode content) {
    openWindows.add(from);
    String format = "{'id':'wamid.%s.%d','timestamp':'%d','type':'%s'}";
    return formatJson(format, from, id, Instant.now().getEpochSecond(), type)
        .put(from.contains(".") ? "from_user_id" : "from", from)
        .set(type, content);
  }

  ObjectNode createTextMessage(String from, int id, String text) {
    return createMessage(from, id, "text", formatJson("{}").put("body", text));
  }

  /** One entry, which holds messages or statuses for a business number. */
  ObjectNode createEntry(String number, String field, JsonNode... items) {
    ObjectNode value = formatJson("{'metadata':{'phone_number_id':'%s'}}", number);
    value.putArray(field).addAll(List.of(items));
    ObjectNode entry = formatJson("{'id':'1'}");
    entry
        .putArray("changes")
        .add(formatJson("{'field':'messages'}").<ObjectNode>set("value", value));
    return entry;
  }

  ObjectNode createBatch(JsonNode... entries) {
    ObjectNode batch = formatJson("{'object':'whatsapp_business_account'}");
    batch.putArray("entry").addAll(List.of(entries));
    return batch;
  }

  ObjectNode createSingleMessageBatch(JsonNode message) {
    return createBatch(createEntry(NUMBER, "messages", message));
  }

  @Override
  ObjectNode createTextEvent(long user, int id, String text) {
    return createSingleMessageBatch(createTextMessage(getConversationId(user), id, text));
  }

  @Override
  ObjectNode createEditEvent(long user, int id, String text) {
    ObjectNode changed = createTextMessage(getConversationId(user), id, text);
    ObjectNode edit = formatJson("{'original_message_id':%s}", changed.remove("id"));
    return createSingleMessageBatch(
        createMessage(getConversationId(user), 800 + id, "edit", edit.set("message", changed)));
  }

  @Override
  ObjectNode createPhotoEvent(long user, int id, String caption, String file) {
    ObjectNode image = formatJson("{'id':'%s','mime_type':'image/jpeg'}", file);
    JsonNode captioned = caption.isEmpty() ? image : image.put("caption", caption);
    return createSingleMessageBatch(createMessage(getConversationId(user), id, "image", captioned));
  }

  @Override
  ObjectNode createVoiceEvent(long user, int id, String file) {
    JsonNode audio = formatJson("{'id':'%s','mime_type':'audio/ogg','voice':true}", file);
    return createSingleMessageBatch(createMessage(getConversationId(user), id, "audio", audio));
  }

  @Override
  ObjectNode createEchoEvent(long user, Post post) {
    return createStatus(post, "sent");
  }

  ObjectNode createStatus(Post post, String name) {
    ObjectNode status = formatJson("{'id':'wamid.out%d','status':'%s'}", post.messageId, name);
    if (name.equals("failed")) {
      status
          .putArray("errors")
          .add(formatJson("{'code':131026,'message':'Message undeliverable'}"));
    }
    status.set("biz_opaque_callback_data", post.request.get("biz_opaque_callback_data"));
    return createBatch(
        createEntry(NUMBER, "statuses", status.put("recipient_id", post.conversation)));
  }

  @Override
  List<ObjectNode> createIgnoredEvents(long user) {
    String from = getConversationId(user);
    return List.of(
        createSingleMessageBatch(createMessage(from, 901, "reaction", formatJson("{'emoji':'x'}"))),
        createSingleMessageBatch(
            createMessage(from, 902, "system", formatJson("{'body':'changed number'}"))),
        createSingleMessageBatch(
            createTextMessage(from, 903, "said in a group").put("group_id", "g1")),
        createBatch(
            createEntry("2077", "messages", createTextMessage(from, 904, "for another number"))));
  }

  @Override
  Map<String, String> createSignatureHeaders(byte[] body, String secret, Instant time) {
    return Map.of("X-Hub-Signature-256", "sha256=" + Signatures.signToHex(secret, "", body));
  }

  @Override
  StubResponse handleRequest(RecordedRequest recorded) {
    if (!("Bearer " + getToken()).equals(recorded.getHeader("Authorization"))) {
      return createError(401, 190, "Invalid OAuth access token");
    }
    if (recorded.getPath().equals("/v23.0/" + NUMBER + "/messages")) {
      return handleMessageRequest(recorded.parseJson());
    }
    return recorded.getPath().startsWith("/lookaside/")
        ? serveFile(getLastPathSegment(recorded))
        : createJsonResponse(
            formatJson("{'url':'%s/lookaside/%s'}", server.getUrl(), getLastPathSegment(recorded)));
  }

  private StubResponse handleMessageRequest(JsonNode body) {
    if (body.has("typing_indicator")) {
      typingEvents.add(body.path("message_id").asText().replaceAll("^wamid\\.|\\.\\d+$", ""));
      return StubResponse.ofJson(200, "{'success':true}");
    }
    String text = body.path("text").path("body").asText();
    String to = body.path(body.has("to") ? "to" : "recipient").asText();
    boolean isWellFormed =
        body.path("messaging_product").asText().equals("whatsapp")
            && body.has("to") == to.matches("\\d+");
    if (!isWellFormed || text.isEmpty() || text.length() > getMaxChars()) {
      return createError(400, 100, "Invalid parameter");
    }
    if (!openWindows.contains(to)) {
      return createError(400, 131047, "Re-engagement message");
    }
    Post post = new Post(to, text, body);
    return handleSend(
        post,
        createJsonResponse(formatJson("{'messages':[{'id':'wamid.out%d'}]}", post.messageId)));
  }

  /** Returns a 400 without a retry delay. */
  @Override
  StubResponse createThrottledResponse() {
    return createError(400, 130429, "Rate limit hit");
  }

  @Override
  Duration getRetryAfter() {
    return Duration.ZERO;
  }

  @Override
  StubResponse createRejectedResponse() {
    return createError(400, 131026, "Message undeliverable with " + getToken());
  }

  private static StubResponse createError(int status, int code, String message) {
    return StubResponse.ofJson(
        status, "{'error':{'code':" + code + ",'message':'" + message + "'}}");
  }
}
