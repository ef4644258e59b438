package dev.lull;

import dev.lull.view.BulkCloseResult;
import dev.lull.view.DeadLetter;
import dev.lull.view.Page;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/**
 * The runs, turns and deliveries that Lull has stopped retrying. Thread-safe.
 *
 * <p>Futures fail with {@code NOT_FOUND} for an unknown id, and with {@code CONFLICT} when a
 * redrive or discard finds the dead letter already closed.
 */
public interface DeadLetters {

  /**
   * Lists open dead letters, newest first. Filters: {@code bot} or {@code step}, and {@code since}.
   * Fails with {@code INVALID} if {@code query} has a {@code search}.
   */
  CompletableFuture<Page<DeadLetter>> list(Query query);

  /** Reads a dead letter, open or closed. */
  CompletableFuture<DeadLetter> get(String id);

  /**
   * Closes a dead letter and retries its work with a new budget and new attempts. Fails with {@code
   * CONFLICT} if its bot, step or destination is no longer configured, or if it is pinned and the
   * conversation has had a later turn or pause.
   */
  default CompletableFuture<DeadLetter> redrive(String id) {
    return redrive(id, null);
  }

  /** Like {@link #redrive(String)}, and records {@code by} as {@link DeadLetter#closedBy()}. */
  CompletableFuture<DeadLetter> redrive(String id, @Nullable String by);

  /** Closes a dead letter without a retry. A turn's messages are excluded from later prompts. */
  default CompletableFuture<DeadLetter> discard(String id) {
    return discard(id, null);
  }

  /** Like {@link #discard(String)}, and records {@code by} as {@link DeadLetter#closedBy()}. */
  CompletableFuture<DeadLetter> discard(String id, @Nullable String by);

  /**
   * Redrives the open dead letters that match the filters of {@code query}, oldest first, and
   * completes with their count. Skips those that are {@link DeadLetter#pinned() pinned} or cannot
   * be redriven.
   */
  default CompletableFuture<Integer> redriveAll(Query query) {
    return redriveAll(query, null);
  }

  /** Like {@link #redriveAll(Query)}, and records {@code by} as {@link DeadLetter#closedBy()}. */
  CompletableFuture<Integer> redriveAll(Query query, @Nullable String by);

  /**
   * Redrives the dead letters with these {@code ids}. Those of one conversation or run are redriven
   * in list order. Skips and reports each that is {@link DeadLetter#pinned() pinned}, closed or
   * unknown, or cannot be redriven. If the future fails, some may be closed; a retry skips those.
   *
   * @param by recorded as {@link DeadLetter#closedBy()}
   */
  CompletableFuture<BulkCloseResult> redriveAll(List<String> ids, @Nullable String by);

  /** Like {@link #redriveAll(List, String)}, but discards the dead letters. */
  CompletableFuture<BulkCloseResult> discardAll(List<String> ids, @Nullable String by);
}
