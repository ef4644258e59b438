package dev.lull.connectors.channel.telegram;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.spi.SendException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The polled updates that are not stored yet, and the offset that may be confirmed to Telegram.
 *
 * <p>Each conversation has its own queue, so one that fails or hangs delays no other on the same
 * page. Its updates stay unconfirmed, and therefore survive a crash. Not thread-safe.
 */
final class UpdateBacklog {
  /** Unexpected failures of one update, after which it is skipped so that polling can proceed. */
  static final int MAX_UNEXPECTED_FAILURES = 10;

  private static final Logger LOG = LoggerFactory.getLogger(UpdateBacklog.class);

  private final Function<JsonNode, CompletionStage<Void>> store;
  private final Map<String, ConversationQueue> queues = new HashMap<>();
  private @Nullable Long nextUpdateId;

  UpdateBacklog(Function<JsonNode, CompletionStage<Void>> store) {
    this.store = store;
  }

  /** Enqueues the updates that were not on an earlier page, and returns whether there were any. */
  boolean addPage(List<JsonNode> page) {
    queues.values().removeIf(queue -> queue.updates.isEmpty());
    if (page.isEmpty()) {
      // After a week without updates, ids restart at random. A stale offset could skip them.
      resetOffset();
    }
    boolean hasNewUpdates = false;
    for (JsonNode update : page) {
      long updateId = update.path("update_id").asLong();
      if (nextUpdateId == null || updateId >= nextUpdateId) {
        queues
            .computeIfAbsent(
                TelegramEventParser.getConversationId(update), absent -> new ConversationQueue())
            .updates
            .put(updateId, update);
        nextUpdateId = updateId + 1;
        hasNewUpdates = true;
      }
    }
    return hasNewUpdates;
  }

  /** Starts storing each queue that has no attempt in flight. Completes when those attempts end. */
  CompletableFuture<Void> storeUpdates() {
    return CompletableFuture.allOf(
        queues.values().stream()
            .filter(queue -> queue.attempt.isDone())
            .map(ConversationQueue::startAttempt)
            .toArray(CompletableFuture[]::new));
  }

  /** Returns the offset for the next poll, which confirms all lower ids, or null for none. */
  @Nullable
  Long getOffset() {
    if (nextUpdateId == null) {
      return null;
    }
    return queues.values().stream()
        .flatMap(queue -> queue.updates.keySet().stream())
        .reduce(nextUpdateId, Math::min);
  }

  /** Makes the next poll start at Telegram's first unconfirmed update. */
  void resetOffset() {
    nextUpdateId = null;
  }

  /** One conversation's updates by id. Storing one removes it, possibly on another thread. */
  private final class ConversationQueue {
    private final NavigableMap<Long, JsonNode> updates = new ConcurrentSkipListMap<>();
    private CompletableFuture<Void> attempt = completedFuture(null);
    private int unexpectedFailureCount;

    CompletableFuture<Void> startAttempt() {
      attempt = completedFuture(null);
      updates.forEach(
          (updateId, update) ->
              attempt = attempt.thenCompose(done -> storeUpdate(updateId, update)));
      return attempt;
    }

    private CompletionStage<Void> storeUpdate(long updateId, JsonNode update) {
      return Futures.recoverWith(store.apply(update), failure -> handleFailure(updateId, failure))
          .thenRun(
              () -> {
                unexpectedFailureCount = 0;
                updates.remove(updateId);
              });
    }

    /** An outage of the database or of Telegram is retried without limit. */
    private CompletionStage<Void> handleFailure(long updateId, Throwable failure) {
      boolean isOutage = failure instanceof LullException || failure instanceof SendException;
      if (isOutage || ++unexpectedFailureCount < MAX_UNEXPECTED_FAILURES) {
        return failedFuture(failure);
      }
      LOG.error(
          "Skipped Telegram update {} after {} failures",
          updateId,
          unexpectedFailureCount,
          failure);
      return completedFuture(null);
    }
  }
}
