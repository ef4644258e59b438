package dev.lull.server.http.v1;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Conversation;
import dev.lull.Json;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.ParameterParsers;
import dev.lull.server.http.support.RequestLimits;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.ConversationEvent;
import dev.lull.view.DraftEvent;
import dev.lull.view.Health;
import dev.lull.view.Turn;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * Streams a conversation's event log and drafts as server-sent events. It fetches a batch only
 * after the previous one is written, so a slow reader's backlog stays in the database. The stream
 * ends when Lull stops or loses its database, and the client resumes from its last event id.
 */
final class SseEventStream {
  /** Shorter than the idle timeout of common proxies. */
  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(15);

  private final Supplier<Health> health;
  private final Conversation conversation;
  private final ResponseWriter responseWriter;
  private final Function<ConversationEvent, Optional<?>> describeEvent;

  private long lastEventId;

  /** A delta of this turn would be late, and would bring its draft back. */
  private @Nullable String lastEndedTurnId;

  private boolean isRelayingDrafts;

  /** {@code describeEvent} returns an event's data, or empty to omit the event. */
  SseEventStream(
      Supplier<Health> health,
      Conversation conversation,
      ApiRequest request,
      ResponseWriter responseWriter,
      Function<ConversationEvent, Optional<?>> describeEvent) {
    this.health = health;
    this.conversation = conversation;
    this.responseWriter = responseWriter;
    this.describeEvent = describeEvent;

    // A browser reconnects to its original URL, so the header takes precedence.
    this.lastEventId =
        request
            .getHeader("last-event-id")
            .or(() -> request.getQuery().getString("after"))
            .map(id -> ParameterParsers.parseLong("Last-Event-ID or after", id, 0, Long.MAX_VALUE))
            .orElse(0L);
  }

  /** The first read does not wait, so that the client receives the HTTP status immediately. */
  void start() {
    responseWriter.acquireUntilComplete(responseWriter.getLimits().getStreams());
    readBacklog();
  }

  /** A backlog can be large, so reading it requires a read permit. */
  private void readBacklog() {
    responseWriter.runWithPermit(
        responseWriter.getLimits().getReads(),
        () -> fetchNextEvents(Duration.ZERO),
        this::writeEvents);
  }

  private void waitForEvents() {
    responseWriter.handleResult(
        responseWriter.cancelOnDisconnect(fetchNextEvents(HEARTBEAT_INTERVAL)), this::writeEvents);
  }

  private CompletableFuture<List<ConversationEvent>> fetchNextEvents(Duration timeout) {
    // A stopping node returns without waiting, so fetching again would be a busy loop.
    HttpProblemException.requireReady(health.get());
    return conversation.eventsAfter(lastEventId, timeout);
  }

  private void writeEvents(List<ConversationEvent> events) {
    Buffer frames = Buffer.buffer();
    for (ConversationEvent event : events) {
      lastEventId = event.id();
      describeEvent
          .apply(event)
          .ifPresent(
              data ->
                  appendFrame(frames.appendString("id: " + event.id() + "\n"), event.type(), data));
      Turn turn = event.turn();
      if (turn != null) {
        lastEndedTurnId = turn.id();
      }
    }
    if (frames.length() == 0) {
      frames.appendString(": waiting\n\n");
    }
    boolean hasBacklog = frames.length() > RequestLimits.MAX_SMALL_RESPONSE_BYTES;
    if (!isRelayingDrafts) { // Not earlier, since the first read decides the HTTP status.
      isRelayingDrafts = true;
      responseWriter.relayDrafts(conversation.subscribeToDrafts(), this::writeDraft);
    }
    responseWriter
        .writeEvents(frames)
        .onSuccess(
            written ->
                responseWriter.runHandlingErrors(
                    hasBacklog ? this::readBacklog : this::waitForEvents));
  }

  /** Drafts have no id, so that a client resumes from its last stored event. */
  private Future<Void> writeDraft(DraftEvent event) {
    ObjectNode data =
        Json.object()
            .put("type", event.type().name())
            .put("turn", event.id())
            .put("attempt", event.attempt());
    if (event.type() == DraftEvent.Type.DRAFT_DELTA) {
      if (event.id().equals(lastEndedTurnId)) {
        return Future.succeededFuture();
      }
      data.put("text", event.text());
    }
    return responseWriter.writeEvents(appendFrame(Buffer.buffer(), event.type(), data));
  }

  private static Buffer appendFrame(Buffer frames, Enum<?> type, Object data) {
    return frames
        .appendString("event: " + type + "\ndata: ")
        .appendBytes(JsonCodec.toBytes(data))
        .appendString("\n\n");
  }
}
