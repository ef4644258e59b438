package dev.lull.connectors.channel.telegram;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.connectors.channel.Channel;
import dev.lull.connectors.channel.Inbox;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.SendException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Long polling, by the one node that holds the lock. Telegram deletes the updates below a request's
 * offset, so {@link UpdateBacklog} determines it. The offset is not persisted: without one,
 * Telegram redelivers the unconfirmed updates, which Lull deduplicates by id.
 */
final class TelegramPoller implements Channel.Polling {
  /** Short, because the lock must outlast a poll, and a crashed node's lock delays the takeover. */
  private static final int POLL_TIMEOUT_SECONDS = 5;

  private static final Duration LOCK_DURATION = Duration.ofSeconds(10);
  private static final Duration IDLE_DELAY = Duration.ofMillis(100);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);
  private static final Duration STORE_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);
  private static final Logger LOG = LoggerFactory.getLogger(TelegramPoller.class);

  private final TelegramClient client;
  private final Lull lull;
  private final UpdateBacklog backlog;
  private final Thread thread = new Thread(this::runPollLoop, "lull-telegram");
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private CompletableFuture<JsonNode> lastRequest =
      CompletableFuture.completedFuture(Json.object());
  private Duration backoff = RETRY_DELAY;

  TelegramPoller(TelegramClient client, TelegramEventParser eventParser, Lull lull, Inbox inbox) {
    this.client = client;
    this.lull = lull;
    this.backlog = new UpdateBacklog(update -> inbox.store(eventParser.parseUpdate(update)));
  }

  TelegramPoller start() {
    thread.setDaemon(true);
    thread.start();
    return this;
  }

  @Override
  public void stop() {
    thread.interrupt();
  }

  @Override
  public CompletionStage<Void> getTermination() {
    return termination;
  }

  private void runPollLoop() {
    try {
      while (!thread.isInterrupted()) {
        Thread.sleep(pollOnce().toMillis());
      }
    } catch (InterruptedException interrupted) {
      LOG.debug("Stopped polling Telegram");
    } finally {
      // Telegram responds with 409 to overlapping polls.
      lastRequest.whenComplete((page, failure) -> termination.complete(null));
    }
  }

  /** Polls once if this node holds the lock, and returns the delay before the next poll. */
  private Duration pollOnce() throws InterruptedException {
    try {
      if (!lull.tryAcquireLock("telegram:" + client.getBotId(), LOCK_DURATION).get()) {
        backlog.resetOffset();
        return RETRY_DELAY;
      }
      Duration delay = pollUpdates();
      backoff = RETRY_DELAY;
      return delay;
    } catch (ExecutionException | RuntimeException e) {
      return handleFailure(Exceptions.unwrapCause(e));
    }
  }

  /** Returns the delay before the next poll. */
  private Duration pollUpdates() throws InterruptedException, ExecutionException {
    ObjectNode query = Json.object().put("timeout", POLL_TIMEOUT_SECONDS);
    query.putArray("allowed_updates").add("message").add("edited_message");
    Long offset = backlog.getOffset();
    if (offset != null) {
      query.put("offset", offset);
    }
    lastRequest = client.getUpdates(query).toCompletableFuture();
    JsonNode page = lastRequest.get();
    boolean hasNewUpdates = backlog.addPage(WebhookPayloads.streamItems(page).collect(toList()));
    try {
      backlog.storeUpdates().get(STORE_TIMEOUT.toMillis(), MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn(
          "Some Telegram updates are not stored yet: {}", Exceptions.unwrapCause(e).toString());
    }
    if (page.isEmpty()) {
      return IDLE_DELAY;
    }
    // Telegram responds at once while an update is unconfirmed.
    return hasNewUpdates ? Duration.ZERO : RETRY_DELAY;
  }

  private Duration handleFailure(Throwable failure) {
    Duration retryAfter =
        failure instanceof SendException ? ((SendException) failure).retryAfter() : null;
    Duration delay = retryAfter != null && retryAfter.compareTo(backoff) > 0 ? retryAfter : backoff;
    LOG.warn(
        "Polling Telegram failed, retrying in {} s: {}", delay.toSeconds(), failure.getMessage());
    backoff = Duration.ofSeconds(Math.min(2 * backoff.toSeconds(), MAX_BACKOFF.toSeconds()));
    return delay;
  }
}
