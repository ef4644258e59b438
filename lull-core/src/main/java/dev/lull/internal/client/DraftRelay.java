package dev.lull.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.postgres.NotificationChannel;
import dev.lull.internal.runtime.draft.DraftHub;
import dev.lull.internal.runtime.draft.DraftUpdate;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.StoreException;
import dev.lull.spi.SharedState;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Exchanges draft updates with the other nodes, best effort. It has a thread and a connection only
 * once a bot or step streams. Thread-safe.
 */
final class DraftRelay {
  /** The shared state that holds the encryption key. Applications' states have another scope. */
  static final EntityKey STATE_KEY = EntityKey.of(EntityKey.Kind.SHARED_STATE, "lull", "drafts");

  private static final Logger LOG = LoggerFactory.getLogger(DraftRelay.class);
  private static final Duration KEY_TIME_TO_LIVE = Duration.ofDays(36_500);

  /** The updates of one interval share a transaction. */
  private static final long EXCHANGE_INTERVAL_MS = 25;

  private static final long EXCHANGES_PER_CONNECTION_TEST = 400;
  private static final long RECONNECT_DELAY_MS = 1000;
  private static final long MAX_UNSUPPORTED_DELAY_MS = 3_600_000;

  /** Further updates are dropped until the next exchange. */
  private static final int MAX_QUEUED_CHARS = 4 << 20;

  private static final int HEADER_CHARS = 64;

  private final Database database;
  private final DraftHub hub;
  private final SharedState state;
  private final CountDownLatch closed = new CountDownLatch(1);
  private @Nullable CompletableFuture<Void> stopped;
  private List<DraftUpdate> queue = new ArrayList<>();
  private int queuedChars;
  private boolean hasWarned;

  DraftRelay(Database database, DraftHub hub, SharedState state) {
    this.database = database;
    this.hub = hub;
    this.state = state;
  }

  /** Starts the relay, unless it has started or {@code config} does not need it. */
  synchronized void startIfNeeded(EngineConfig config) {
    boolean hasStreamingFlow =
        config.getOwners().stream()
            .anyMatch(
                owner -> owner instanceof FlowConfig && ((FlowConfig) owner).getFlow().streaming());
    if (stopped == null && hasStreamingFlow && database.isShared()) {

      stopped = CompletableFuture.runAsync(this::relayUntilClosed, DraftRelay::startThread);
    }
  }

  private static void startThread(Runnable task) {
    Thread thread = new Thread(task, "lull-draft-relay");
    thread.setDaemon(true);
    thread.start();
  }

  private synchronized void enqueue(DraftUpdate update) {
    int sizeChars = HEADER_CHARS + update.getText().length();
    if (queuedChars + sizeChars <= MAX_QUEUED_CHARS) {
      queue.add(update);
      queuedChars += sizeChars;
    }
  }

  private synchronized List<DraftUpdate> takeQueue() {
    List<DraftUpdate> updates = queue;
    queue = new ArrayList<>();
    queuedChars = 0;
    return updates;
  }

  private void relayUntilClosed() {
    try {
      for (long delayMs = 0; !closed.await(delayMs, MILLISECONDS); ) {
        delayMs =
            connectAndRelay()
                ? RECONNECT_DELAY_MS
                : Math.min(2 * delayMs + RECONNECT_DELAY_MS, MAX_UNSUPPORTED_DELAY_MS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      LOG.error("Drafts no longer reach listeners on other nodes", e);
    }
  }

  /** Returns false if the data source cannot listen, which is unlikely to change soon. */
  private boolean connectAndRelay()
      throws InterruptedException, IOException, GeneralSecurityException {
    try {
      String key = loadOrCreateKey();
      // Installations in other schemas of the database have other keys, and so other channels.
      Optional<NotificationChannel> opened =
          database.openNotificationChannel("lull_drafts_" + EntityKey.computeDigest(key));
      if (opened.isEmpty()) {
        warnUnsupportedOnce();
        return false;
      }
      try (NotificationChannel channel = opened.get()) {
        hub.setRelay(this::enqueue);
        exchangeUntilClosed(channel, new DraftCodec(key));
      }
    } catch (StoreException | ExecutionException e) {
      LOG.debug("The draft relay has no connection, and will reconnect", e);
    } finally {
      hub.setRelay(update -> {});
      takeQueue();
    }
    return true;
  }

  private void warnUnsupportedOnce() {
    if (!hasWarned) {
      hasWarned = true;
      LOG.warn(
          "Drafts reach only this node's listeners: LISTEN needs the PostgreSQL driver, no pooler, and a spare connection in the pool");
    }
  }

  private String loadOrCreateKey() throws InterruptedException, ExecutionException {
    String newKey = DraftCodec.generateKey();
    return state
        .update(KEY_TIME_TO_LIVE, value -> value.has("key") ? value : value.put("key", newKey))
        .get()
        .path("key")
        .asText();
  }

  private void exchangeUntilClosed(NotificationChannel channel, DraftCodec codec)
      throws InterruptedException, IOException, GeneralSecurityException {
    for (long count = 1; !closed.await(EXCHANGE_INTERVAL_MS, MILLISECONDS); count++) {
      List<DraftUpdate> updates = takeQueue();
      if (!updates.isEmpty() || count % EXCHANGES_PER_CONNECTION_TEST == 0) {
        channel.send(codec.encode(updates));
      }
      for (String payload : channel.receive()) {
        codec.decode(payload).forEach(hub::deliver);
      }
    }
  }

  /** Completes when the relay has released its connection. */
  synchronized CompletableFuture<Void> close() {
    closed.countDown();
    return stopped == null ? CompletableFuture.completedFuture(null) : stopped;
  }
}
