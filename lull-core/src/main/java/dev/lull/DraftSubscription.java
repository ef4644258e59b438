package dev.lull;

import dev.lull.view.DraftEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The live text of a bot or step that has {@link Flow#streaming(boolean) streaming}. Thread-safe.
 *
 * <p>Delivery is best effort. The deltas of a draft are always a prefix of its text, but they may
 * stop early, and a draft that began before the subscription has none. Only the stored reply or
 * output is the answer. A slow reader receives fewer and longer deltas, and delays nobody.
 */
public interface DraftSubscription extends AutoCloseable {
  /**
   * Completes with the next events, or with an empty list once the subscription or the node is
   * closed. Cancelling the future closes the subscription.
   *
   * @throws IllegalStateException if the future of the previous call is still waiting
   */
  CompletableFuture<List<DraftEvent>> readEvents();

  /** Ends the subscription. Idempotent. */
  @Override
  void close();
}
