package dev.lull.internal.execution;

import dev.lull.LullException;
import dev.lull.internal.storage.EntityKey;

/**
 * One change to one key.
 *
 * @param <R> the result that the submitter receives after the commit
 */
public interface Command<R> {

  /** The key that it changes. */
  EntityKey getKey();

  /**
   * Requests the records that {@link #execute} reads, so that a batch loads them in bulk. It is
   * called again after each round of loading. This is an optimization: an undeclared record is
   * loaded on demand.
   */
  default void declareReads(Prefetcher prefetcher) {}

  /**
   * Makes the change.
   *
   * @throws LullException to reject the command, which rolls back its changes and post-commit
   *     actions
   */
  R execute(CommandContext context);

  /** The approximate size of the caller's data, which counts towards the queue's limit. */
  default int getSizeChars() {
    return 0;
  }
}
