package dev.lull.server.cli.remote;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.client.ApiClient;
import dev.lull.server.client.ApiException;
import dev.lull.server.client.ApiPath;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** The user's side of one conversation. A background thread reads its event stream. */
final class ChatSession implements AutoCloseable {
  /** The status of the messages that this session sent. */
  enum Status {
    ANSWERED,
    BUSY,
    PAUSED,
    FAILED
  }

  static final String CONVERSATION_PATH = "/v1/bots/%s/conversations/%s";
  private static final Set<String> ANSWERED_OUTCOMES = Set.of("REPLIED", "SILENT");
  private static final long RECONNECT_DELAY_MS = 1000;

  private final ApiClient client;
  private final ApiPath messagesPath;
  private final ApiPath eventsPath;
  private final ApiPath viewPath;
  private final Consumer<JsonNode> listener;
  private final Set<String> sentMessageIds = new HashSet<>();
  private final Set<String> answeredMessageIds = ConcurrentHashMap.newKeySet();
  private final Semaphore eventSignal = new Semaphore(0);
  private volatile long lastEventId;
  private volatile boolean closed;

  /** Opens a session. {@code listener} receives only events that occur after this call. */
  ChatSession(ApiClient client, String bot, String id, Consumer<JsonNode> listener) {
    this.client = client;
    this.messagesPath = ApiPath.of(CONVERSATION_PATH + "/messages", bot, id);
    this.eventsPath = ApiPath.of(CONVERSATION_PATH + "/events", bot, id);
    this.viewPath = ApiPath.of(CONVERSATION_PATH, bot, id).withParameter("limit", 1);
    this.listener = listener;
    this.lastEventId = getLastEventId(fetchView());
    Thread streamThread = new Thread(this::streamEvents, "lull-chat");
    streamThread.setDaemon(true);
    streamThread.start();
  }

  void sendMessage(String text, @Nullable String senderId) {
    ObjectNode message = Json.object().put("text", text);
    if (senderId != null) {
      message.putObject("sender").put("id", senderId);
    }
    sentMessageIds.add(client.post(messagesPath, message).path("id").asText());
  }

  /** Waits until the status is not {@code BUSY}, or {@code timeout} elapses. */
  Status waitForReply(Duration timeout) throws InterruptedException {
    Instant deadline = Instant.now().plus(timeout);
    Status status = fetchStatus();
    while (status == Status.BUSY && waitForEvent(deadline)) {
      status = fetchStatus();
    }
    return status;
  }

  @Override
  public void close() {
    closed = true;
  }

  private boolean waitForEvent(Instant deadline) throws InterruptedException {
    long remainingMs = Duration.between(Instant.now(), deadline).toMillis();
    return remainingMs > 0 && eventSignal.tryAcquire(remainingMs, MILLISECONDS);
  }

  private Status fetchStatus() {
    eventSignal.drainPermits();
    // Read first, so that a reply that is handled concurrently yields BUSY and not FAILED.
    long handledEventId = lastEventId;
    if (answeredMessageIds.containsAll(sentMessageIds)) {
      return Status.ANSWERED;
    }
    JsonNode view = fetchView();
    if (getLastEventId(view) > handledEventId
        || !view.path("state").asText("IDLE").equals("IDLE")) {
      return Status.BUSY;
    }
    return view.path("paused").asBoolean() ? Status.PAUSED : Status.FAILED;
  }

  private void streamEvents() {
    try {
      while (!closed) {
        readStream();
        eventSignal.release(); // The waiter then queries the server, which detects an outage.
        Thread.sleep(RECONNECT_DELAY_MS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void readStream() {
    try (Stream<JsonNode> stream =
        client.streamEvents(eventsPath.withParameter("after", lastEventId))) {
      stream.takeWhile(event -> event.isObject() && !closed).forEach(this::handleEvent);
    } catch (ApiException | UncheckedIOException disconnected) {
      // The next connection resumes from lastEventId.
    }
  }

  /** A draft is not stored, and so has no id. */
  static boolean isDraft(JsonNode event) {
    return !event.has("id");
  }

  private void handleEvent(JsonNode event) {
    listener.accept(event);
    if (isDraft(event)) {
      return;
    }
    if (ANSWERED_OUTCOMES.contains(event.at("/turn/outcome").asText())) {
      event.at("/turn/covers").forEach(id -> answeredMessageIds.add(id.asText()));
    }
    lastEventId = event.path("id").asLong();
    eventSignal.release();
  }

  /** Returns an empty object on 404, because the first message creates the conversation. */
  private JsonNode fetchView() {
    try {
      return client.get(viewPath);
    } catch (ApiException e) {
      if (e.getKind() != ApiException.Kind.NOT_FOUND_OR_CONFLICT) {
        throw e;
      }
      return Json.object();
    }
  }

  private static long getLastEventId(JsonNode view) {
    return view.at("/events/0/id").asLong();
  }
}
