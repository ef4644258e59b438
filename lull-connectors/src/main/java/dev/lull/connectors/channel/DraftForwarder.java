package dev.lull.connectors.channel;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lull.Conversation;
import dev.lull.DraftSubscription;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.view.DraftEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Shows a bot's drafts on its channel, from a conversation's first model call until its reply. */
final class DraftForwarder {
  /** Chat services allow about one request a second for each chat. */
  private static final long UPDATE_INTERVAL_MS = 1000;

  /** How long a reply waits for a draft request, which would otherwise appear after it. */
  private static final long MAX_REPLY_DELAY_MS = 1000;

  private final DraftDisplay display;
  private final Duration maxDuration;
  private final Map<String, Session> sessions = new ConcurrentHashMap<>();

  /** {@code maxDuration} after its last model call began, a session ends even without a reply. */
  DraftForwarder(DraftDisplay display, Duration maxDuration) {
    this.display = display;
    this.maxDuration = maxDuration;
  }

  /** Call this before each model call. A session spans calls, so it sees their retractions. */
  void startForwarding(String conversationId, Conversation conversation) {
    if (display.isSupportedIn(conversationId)) {
      sessions
          .computeIfAbsent(conversationId, id -> new Session(id, conversation.subscribeToDrafts()))
          .onModelCall();
    }
  }

  /** Completes when the reply may be sent. */
  CompletionStage<?> stopForwarding(String conversationId) {
    Session session = sessions.get(conversationId);
    return session == null ? completedFuture(null) : session.close();
  }

  private static void runAfter(long delayMs, Runnable task) {
    CompletableFuture.delayedExecutor(delayMs, MILLISECONDS, Runnable::run).execute(task);
  }

  private final class Session {
    private final String conversationId;
    private final DraftSubscription subscription;
    private final StringBuilder text = new StringBuilder();
    private String turnId = "";
    private int attempt;
    private int callCount;
    private CompletableFuture<?> lastRequest = completedFuture(null);

    Session(String conversationId, DraftSubscription subscription) {
      this.conversationId = conversationId;
      this.subscription = subscription;
    }

    synchronized void onModelCall() {
      int callNumber = ++callCount;
      runAfter(maxDuration.toMillis(), () -> closeUnlessCalledAfter(callNumber));
      if (callNumber == 1) {
        readEvents();
      }
    }

    private synchronized void closeUnlessCalledAfter(int callNumber) {
      if (callCount == callNumber) {
        close();
      }
    }

    private void readEvents() {
      subscription.readEvents().thenAccept(this::showEvents);
    }

    private synchronized void showEvents(List<DraftEvent> events) {
      if (events.isEmpty() || sessions.get(conversationId) != this) {
        return;
      }
      for (DraftEvent event : events) {
        boolean isSameDraft = event.id().equals(turnId) && event.attempt() == attempt;
        if (!isSameDraft || event.type() == DraftEvent.Type.DRAFT_DISCARDED) {
          text.setLength(0);
        }
        turnId = event.id();
        attempt = event.attempt();
        text.append(event.text());
      }
      lastRequest =
          Futures.callSafely(
              () ->
                  display
                      .showDraft(conversationId, turnId, text.toString())
                      .thenAccept(result -> {}));
      lastRequest.thenRun(() -> runAfter(UPDATE_INTERVAL_MS, this::readEvents));
    }

    synchronized CompletionStage<?> close() {
      sessions.remove(conversationId, this);
      subscription.close();
      return lastRequest
          .handle((result, failure) -> true)
          .completeOnTimeout(false, MAX_REPLY_DELAY_MS, MILLISECONDS);
    }
  }
}
