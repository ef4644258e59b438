package dev.lull.server.channel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A fake chat service on loopback. A subclass adds one service's events, limits and errors. */
abstract class FakeChatServer implements AutoCloseable {
  static final String SECRET = "a-shared-secret";

  /** Exceeds Lull's maximum first backoff. */
  static final Duration RETRY_AFTER = Duration.ofSeconds(2);

  private static final AtomicInteger NEXT_MESSAGE_ID = new AtomicInteger(10_000);

  /** How the service handles one send. */
  enum SendBehavior {
    POSTED,
    THROTTLED,
    REJECTED,
    POSTED_THEN_DISCONNECTED,
    POSTED_WITHOUT_RESPONSE,
    DISCONNECTED
  }

  /** A message that the service accepted from the bot. */
  static final class Post {
    final String conversation;
    final String visibleText;
    final JsonNode request;

    /** The service's own id for the message. A resend gets a new one. */
    final int messageId = NEXT_MESSAGE_ID.incrementAndGet();

    Post(String conversation, String visibleText, JsonNode request) {
      this.conversation = conversation;
      this.visibleText = visibleText;
      this.request = request;
    }
  }

  final StubHttpServer server = new StubHttpServer().setHandler(this::handleRequest);
  final List<String> typingEvents = new CopyOnWriteArrayList<>();
  final List<String> earlyRetries = new CopyOnWriteArrayList<>();
  final Map<String, byte[]> files = new ConcurrentHashMap<>();

  private final CompletableFuture<Void> disconnectSignal = new CompletableFuture<>();
  private final List<Post> posts = new CopyOnWriteArrayList<>();
  private final Map<String, Queue<SendBehavior>> sendBehaviors = new ConcurrentHashMap<>();
  private final Map<String, Instant> throttledUntil = new ConcurrentHashMap<>();

  /** Returns the channel's type, which is also the name of its default bot. */
  abstract String getType();

  abstract String getToken();

  /** Returns the channel's YAML keys, except for its type and token. */
  abstract String getConfigKeys();

  abstract int getMaxChars();

  /** Returns Lull's id of the conversation with {@code user}. */
  abstract String getConversationId(long user);

  abstract ObjectNode createTextEvent(long user, int id, String text);

  abstract ObjectNode createEditEvent(long user, int id, String text);

  /** Returns the event for one photo of an album. */
  abstract ObjectNode createPhotoEvent(long user, int id, String caption, String file);

  abstract ObjectNode createVoiceEvent(long user, int id, String file);

  /** Returns the event with which the service reports the bot's own message. */
  abstract ObjectNode createEchoEvent(long user, Post post);

  /** Returns events that Lull must acknowledge and ignore. */
  abstract List<ObjectNode> createIgnoredEvents(long user);

  abstract Map<String, String> createSignatureHeaders(byte[] body, String secret, Instant time);

  abstract StubResponse handleRequest(RecordedRequest recorded);

  abstract StubResponse createThrottledResponse();

  /** Returns a permanent error that quotes the token, as some proxies do. */
  abstract StubResponse createRejectedResponse();

  String formatChannelConfig(String extraKeys) {
    return String.format(
        "{type: %s, token: \"%s\", %s%s}", getType(), getToken(), getConfigKeys(), extraKeys);
  }

  /** Sets the behavior of the next sends to {@code user}. Later sends succeed. */
  void setSendBehaviors(long user, SendBehavior... behaviors) {
    sendBehaviors.put(getConversationId(user), new ConcurrentLinkedQueue<>(List.of(behaviors)));
  }

  /** Closes the connections of the sends that have no response. */
  void closePendingConnections() {
    disconnectSignal.complete(null);
  }

  List<Post> getPosts(String conversation) {
    return posts.stream().filter(post -> post.conversation.equals(conversation)).collect(toList());
  }

  /** Returns the bot's messages as the user sees them. */
  List<String> getVisibleTexts(String conversation) {
    return getPosts(conversation).stream().map(post -> post.visibleText).collect(toList());
  }

  /** Stores and returns a small JPEG that contains its id. */
  byte[] uploadFile(String file) {
    byte[] jpeg = ("ÿØÿ" + file).getBytes(ISO_8859_1);
    files.put(file, jpeg);
    return jpeg;
  }

  StubResponse serveFile(String id) {
    return files.containsKey(id)
        ? StubResponse.ofBytes(200, "image/jpeg", files.get(id))
        : StubResponse.ofStatus(404);
  }

  /** Returns the response to a send that has passed validation. */
  StubResponse handleSend(Post post, StubResponse success) {
    if (Instant.now().isBefore(throttledUntil.getOrDefault(post.conversation, Instant.MIN))) {
      earlyRetries.add(post.conversation);
      return createThrottledResponse();
    }
    SendBehavior behavior =
        sendBehaviors.getOrDefault(post.conversation, new ConcurrentLinkedQueue<>()).poll();
    if (behavior == null || behavior.name().startsWith("POSTED")) {
      posts.add(post);
    }
    switch (behavior == null ? SendBehavior.POSTED : behavior) {
      case THROTTLED:
        throttledUntil.put(post.conversation, Instant.now().plus(getRetryAfter()));
        return createThrottledResponse();
      case REJECTED:
        return createRejectedResponse();
      case POSTED_WITHOUT_RESPONSE:
        return StubResponse.closeConnection().delayUntil(disconnectSignal);
      case POSTED:
        return success;
      default:
        return StubResponse.closeConnection();
    }
  }

  /** Returns the retry delay in the service's rate limit response. */
  Duration getRetryAfter() {
    return RETRY_AFTER;
  }

  /** Formats and parses JSON. Single quotes in {@code format} become double quotes. */
  static ObjectNode formatJson(String format, Object... values) {
    return (ObjectNode) Json.parse(String.format(format.replace('\'', '"'), values));
  }

  static StubResponse createJsonResponse(JsonNode body) {
    return StubResponse.ofBytes(200, "application/json", JsonCodec.toBytes(body));
  }

  static String getLastPathSegment(RecordedRequest recorded) {
    return recorded.getPath().substring(recorded.getPath().lastIndexOf('/') + 1);
  }

  @Override
  public void close() {
    server.close();
  }

  @Override
  public String toString() {
    return getType();
  }
}
