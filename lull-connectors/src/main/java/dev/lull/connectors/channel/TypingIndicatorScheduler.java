package dev.lull.connectors.channel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lull.connectors.internal.channel.Futures;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Nullable;

/**
 * Renews a bot's typing indicator during model calls. It is best effort: nothing waits for its
 * requests, and their failures are ignored.
 */
final class TypingIndicatorScheduler {
  /** Without it, the indicator could arrive after an immediate reply and remain visible. */
  private static final Duration INITIAL_DELAY = Duration.ofMillis(300);

  private final Indicator indicator;
  private final Duration maxDuration;
  private final Map<String, TypingSession> sessions = new ConcurrentHashMap<>();

  /** {@code maxDuration} ends the indicator of a call that continues after its turn has ended. */
  TypingIndicatorScheduler(Indicator indicator, Duration maxDuration) {
    this.indicator = indicator;
    this.maxDuration = maxDuration;
  }

  /** Replaces any session of {@code conversation}, and returns the action that ends the new one. */
  Runnable startTyping(String conversation, String messageId) {
    TypingSession session = new TypingSession(conversation, messageId);
    sessions.put(conversation, session);
    session.scheduleRenewal(INITIAL_DELAY);
    return session::close;
  }

  /**
   * Ends the session of {@code conversation} before a reply is sent, even if its call continues.
   */
  void stopTyping(String conversation) {
    TypingSession session = sessions.get(conversation);
    if (session != null) {
      session.close();
    }
  }

  /** The indicator of one model call. */
  private final class TypingSession {
    private final String conversation;
    private final String messageId;
    private final long startNanos = System.nanoTime();
    private @Nullable CompletionStage<?> lastRequest;

    TypingSession(String conversation, String messageId) {
      this.conversation = conversation;
      this.messageId = messageId;
    }

    void scheduleRenewal(Duration delay) {
      CompletableFuture.delayedExecutor(delay.toMillis(), MILLISECONDS, Runnable::run)
          .execute(this::renewIndicator);
    }

    private synchronized void renewIndicator() {
      if (System.nanoTime() - startNanos > maxDuration.toNanos()) {
        close();
      } else if (sessions.get(conversation) == this) {
        lastRequest = Futures.callSafely(() -> indicator.show.apply(conversation, messageId));
        lastRequest.thenRun(() -> scheduleRenewal(indicator.renewalInterval));
      }
    }

    /**
     * Hides the indicator even if the last request failed, because an earlier one may have shown
     * it.
     */
    synchronized void close() {
      if (sessions.remove(conversation, this) && lastRequest != null) {
        lastRequest.handle((result, failure) -> indicator.hide.apply(conversation));
      }
    }
  }
}
