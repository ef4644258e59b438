package dev.lull.internal.execution.model;

import dev.lull.LullException;
import dev.lull.spi.ModelRequest;

/**
 * The input of one attempt. It holds only snapshots, since it is rendered after the commit, on
 * another thread.
 */
public interface Prompt {
  /** The approximate size of the data that stays in memory while the attempt is in flight. */
  long getSizeChars();

  /** The length of a text with about as many tokens, for an estimate of the usage. */
  default long getBillableChars() {
    return getSizeChars();
  }

  /**
   * Builds the request, without the system prompt.
   *
   * @throws LullException if the configuration no longer fits the stored input
   */
  ModelRequest.Builder render();
}
