package dev.lull.connectors.channel;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.connectors.internal.channel.Futures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores a chat service's updates for one bot. Thread-safe. */
public final class Inbox {
  private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);

  private final ConversationLookup lookup;
  private final String bot;

  /** Creates the inbox of the bot named {@code bot}. */
  public Inbox(Lull lull, String bot) {
    this.lookup = new ConversationLookup(lull, bot);
    this.bot = bot;
  }

  /**
   * Applies {@code updates}, in order within each conversation and independently across
   * conversations.
   *
   * @return a future that succeeds when each update is committed or permanently rejected.
   *     Acknowledge the request only then, so that the service redelivers it after a failure.
   */
  public CompletableFuture<Void> store(List<Update> updates) {
    Map<String, CompletableFuture<Void>> lastByKey = new HashMap<>();
    for (Update update : updates) {
      String key = update.getOrderingKey();
      CompletableFuture<Void> previous = lastByKey.getOrDefault(key, completedFuture(null));
      lastByKey.put(key, previous.thenCompose(done -> storeUpdate(update)));
    }
    return CompletableFuture.allOf(lastByKey.values().toArray(CompletableFuture[]::new));
  }

  private CompletionStage<Void> storeUpdate(Update update) {
    return Futures.recoverWith(
        Futures.callSafely(() -> update.applyTo(lookup).thenRun(() -> {})),
        failure -> isRejection(failure) ? skipUpdate(update, failure) : failedFuture(failure));
  }

  /** Returns whether Lull rejected the update itself, so that every redelivery would fail too. */
  private static boolean isRejection(Throwable failure) {
    return failure instanceof LullException
        && !Futures.hasKind(failure, LullException.Kind.UNAVAILABLE)
        && !Futures.hasKind(failure, LullException.Kind.OVERLOADED);
  }

  /** Unacknowledged, the update would block a poller, or make a service disable the webhook. */
  private CompletionStage<Void> skipUpdate(Update update, Throwable failure) {
    if (!Futures.hasKind(failure, LullException.Kind.NOT_FOUND)) {
      LOG.warn(
          "Bot {} ignored an update to conversation {}: {}",
          bot,
          update.getOrderingKey(),
          failure.getMessage());
    }
    return completedFuture(null);
  }
}
