package dev.lull.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * A small, persistent JSON object that all nodes share. Use it for ids and flags, not for users'
 * text. Thread-safe.
 */
public interface SharedState {
  /** The maximum length of the object as JSON. A larger update fails with {@code TOO_LARGE}. */
  int MAX_CHARS = 16_000;

  /** Reads the object, which is empty if it was never written or has expired. */
  CompletableFuture<ObjectNode> get();

  /**
   * Replaces the object atomically, and completes with the new value once that is committed. An
   * empty result deletes it.
   *
   * @param timeToLive the time until the new value expires, at least 1 ms
   * @param updater receives a copy of the current value. It runs inside a transaction and may run
   *     again, so it must be fast and have no side effects.
   */
  CompletableFuture<ObjectNode> update(Duration timeToLive, UnaryOperator<ObjectNode> updater);
}
