package dev.lull.internal.client;

import dev.lull.view.ConversationEvent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Signals that a conversation has new events. Its recipients share their reads of the log. */
final class EventNotification {
  private final long lastEventId;
  private final Map<Long, CompletableFuture<List<ConversationEvent>>> readsAfter =
      new ConcurrentHashMap<>(2);

  EventNotification(long lastEventId) {
    this.lastEventId = lastEventId;
  }

  boolean hasEventsAfter(long eventId) {
    return lastEventId > eventId;
  }

  /** Returns the events after {@code eventId}. Calls {@code read} once for each distinct id. */
  CompletableFuture<List<ConversationEvent>> readEventsAfter(
      long eventId, Supplier<CompletableFuture<List<ConversationEvent>>> read) {
    return readsAfter.computeIfAbsent(eventId, absent -> read.get()).thenApply(List::copyOf);
  }
}
