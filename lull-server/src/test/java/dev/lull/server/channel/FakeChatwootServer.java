package dev.lull.server.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chatwoot's API and webhooks for agent bots. */
final class FakeChatwootServer extends FakeChatServer {
  private static final Pattern API =
      Pattern.compile("/api/v1/accounts/(\\d+)/conversations/(\\d+)(/\\w+)?");

  /** Conversations that simulate an old version, which denies bots lookups and typing status. */
  final Set<String> legacyConversations = ConcurrentHashMap.newKeySet();

  /** Calls that fail, each as {@code conversation action}, such as {@code 3:7 GET}. */
  final Set<String> failingActions = ConcurrentHashMap.newKeySet();

  /** The {@code channel} of each conversation that is not in the web widget. */
  final Map<String, String> inboxTypes = new ConcurrentHashMap<>();

  private final Map<String, String> statuses = new ConcurrentHashMap<>();

  @Override
  String getType() {
    return "chatwoot";
  }

  @Override
  String getToken() {
    return "chatwoot-bot-token";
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
  String getConversationId(long user) {
    return "3:" + user;
  }

  String getStatus(long user) {
    return statuses.getOrDefault(getConversationId(user), "pending");
  }

  /** Changes the status as an agent would, and returns the resulting event. */
  ObjectNode setStatus(long user, String status) {
    statuses.put(getConversationId(user), status);
    String event = status.equals("open") ? "opened" : "status_changed";
    String format =
        "{'event':'conversation_%s','id':%d,'status':'%s','messages':[{'account_id':3}]}";
    return formatJson(format, event, user, status);
  }

  ObjectNode createOutgoingEvent(long user, int id, String senderType, String text) {
    return createTextEvent(user, id, text)
        .put("message_type", "outgoing")
        .set("sender", formatJson("{'id':5,'name':'Grace','type':'%s'}", senderType));
  }

  @Override
  ObjectNode createTextEvent(long user, int id, String text) {
    return formatJson(
            "{'event':'message_created','id':%d,'message_type':'incoming','private':false,"
                + "'created_at':'%s','sender':{'id':%d,'name':'Ada'},'account':{'id':3},"
                + "'conversation':{'id':%d,'status':'%s','channel':'Channel::%s'}}",
            id,
            Instant.now(),
            user,
            user,
            getStatus(user),
            inboxTypes.getOrDefault(getConversationId(user), "WebWidget"))
        .put("content", text.isEmpty() ? null : text);
  }

  @Override
  ObjectNode createEditEvent(long user, int id, String text) {
    return createTextEvent(user, id, text).put("event", "message_updated");
  }

  @Override
  ObjectNode createPhotoEvent(long user, int id, String caption, String file) {
    return addAttachment(createTextEvent(user, id, caption), "image", "image/jpeg", file);
  }

  @Override
  ObjectNode createVoiceEvent(long user, int id, String file) {
    return addAttachment(createTextEvent(user, id, ""), "audio", "audio/ogg", file);
  }

  /** The URL has Chatwoot's public host name, which differs from the one that Lull uses. */
  private ObjectNode addAttachment(ObjectNode message, String type, String mime, String file) {
    String url = "http://localhost:" + server.getPort() + "/rails/active_storage/blobs/" + file;
    String format = "{'file_type':'%s','content_type':'%s','data_url':'%s'}";
    message.putArray("attachments").add(formatJson(format, type, mime, url));
    return message;
  }

  @Override
  ObjectNode createEchoEvent(long user, Post post) {
    return createOutgoingEvent(user, post.messageId, "agent_bot", post.visibleText)
        .set("content_attributes", post.request.get("content_attributes").deepCopy());
  }

  /** The event for a message that Chatwoot accepted and its inbox rejected. */
  ObjectNode createFailure(long user, Post post) {
    ObjectNode event = createEchoEvent(user, post).put("event", "message_updated");
    event.with("content_attributes").put("external_error", "551 - Recipient unavailable");
    return event;
  }

  @Override
  List<ObjectNode> createIgnoredEvents(long user) {
    return List.of(
        formatJson("{'event':'webwidget_triggered','id':1,'account':{'id':3}}"),
        createTextEvent(user, 901, "Give us your email").put("message_type", "template"),
        createTextEvent(user, 904, "spam")
            .set("sender", formatJson("{'id':%d,'blocked':true}", user)),
        createTextEvent(user, 905, "Out of office")
            .set("content_attributes", formatJson("{'email':{'auto_reply':true}}")),
        createOutgoingEvent(user, 906, "user", "Welcome")
            .set("content_attributes", formatJson("{'automation_rule_id':1}")),
        createOutgoingEvent(user, 902, "user", "a note for colleagues").put("private", true),
        createOutgoingEvent(user, 903, "user", "Sale!")
            .set("additional_attributes", formatJson("{'campaign_id':1}")));
  }

  @Override
  Map<String, String> createSignatureHeaders(byte[] body, String secret, Instant time) {
    String seconds = Long.toString(time.getEpochSecond());
    String signature = "sha256=" + Signatures.signToHex(secret, seconds + ".", body);
    return Map.of("X-Chatwoot-Timestamp", seconds, "X-Chatwoot-Signature", signature);
  }

  @Override
  StubResponse handleRequest(RecordedRequest recorded) {
    if (recorded.getPath().startsWith("/rails/active_storage/blobs/")) {
      return StubResponse.ofStatus(302)
          .withHeader("Location", server.getUrl() + "/disk/" + getLastPathSegment(recorded));
    }
    if (recorded.getPath().startsWith("/disk/")) {
      return serveFile(getLastPathSegment(recorded));
    }
    Matcher path = API.matcher(recorded.getPath());
    if (!path.matches() || !getToken().equals(recorded.getHeader("api_access_token"))) {
      return StubResponse.ofJson(401, "{'error':'Invalid Access Token'}");
    }
    return handleAction(
        recorded.getMethod() + (path.group(3) == null ? "" : path.group(3)),
        path.group(1) + ":" + path.group(2),
        recorded);
  }

  private StubResponse handleAction(String action, String conversation, RecordedRequest recorded) {
    if (failingActions.contains(conversation + " " + action)) {
      return StubResponse.ofStatus(500);
    }
    boolean isLegacy = legacyConversations.contains(conversation);
    if (action.equals("POST/messages")) {
      return createMessage(conversation, recorded.parseJson());
    }
    if (action.equals("POST/toggle_status")) {
      statuses.put(conversation, recorded.parseJson().required("status").asText());
      return StubResponse.ofJson(200, "{'payload':{'success':true}}");
    }
    if (action.equals("POST/toggle_typing_status") && !isLegacy) {
      typingEvents.add(conversation + " " + recorded.parseJson().path("typing_status").asText());
      return StubResponse.ofStatus(200);
    }
    return action.equals("GET") && !isLegacy
        ? getConversation(conversation)
        : StubResponse.ofJson(
            401, "{'error':'Access to this endpoint is not authorized for bots'}");
  }

  private StubResponse getConversation(String conversation) {
    ObjectNode body = formatJson("{'status':'%s'}", statuses.getOrDefault(conversation, "pending"));
    List<Post> posts = getPosts(conversation);
    posts.stream()
        .skip(Math.max(0, posts.size() - 1))
        .forEach(last -> body.putArray("messages").add(last.request));
    return createJsonResponse(body);
  }

  private StubResponse createMessage(String conversation, JsonNode body) {
    String content = body.path("content").asText();
    if (content.length() > 150_000 || !body.path("message_type").asText().equals("outgoing")) {
      return StubResponse.ofJson(422, "{'error':'Validation failed'}");
    }
    if (exceedsInboxLimit(conversation, content)) {
      return StubResponse.ofJson(200, "{'id':900}");
    }
    String visibleText =
        content
            .replaceAll("\\{\\{.*?}}|\\{%.*?%}", "(Liquid)")
            .replace("\u2060", "")
            .replaceAll("\\[([^\\]]*)]\\([^)]*\\)", "$1")
            .replaceAll("\\\\(\\p{Punct})", "$1");
    return handleSend(
        new Post(conversation, visibleText, body), StubResponse.ofJson(200, "{'id':900}"));
  }

  /** The inbox rejects such a message later, so the customer never sees it. */
  private boolean exceedsInboxLimit(String conversation, String content) {
    switch (inboxTypes.getOrDefault(conversation, "WebWidget")) {
      case "Instagram":
        return content.getBytes(UTF_8).length > 1000;
      case "TwilioSms":
        return content.length() > 1600;
      case "FacebookPage":
        return content.length() > 2000;
      default:
        return false;
    }
  }

  @Override
  StubResponse createThrottledResponse() {
    return StubResponse.ofText(429, "Retry later")
        .withHeader("Retry-After", Long.toString(RETRY_AFTER.toSeconds()));
  }

  @Override
  StubResponse createRejectedResponse() {
    return StubResponse.ofJson(
        404, "{'error':'Resource could not be found by " + getToken() + "'}");
  }
}
