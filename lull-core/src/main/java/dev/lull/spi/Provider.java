package dev.lull.spi;

import java.util.concurrent.CompletionStage;

/**
 * Makes one call to a model. It must be thread-safe, and must not retry: Lull is the only retry
 * layer.
 *
 * <p>Report a failure with a {@link ModelException}. Any other exception is {@code TRANSIENT}.
 */
@FunctionalInterface
public interface Provider {

  /** Starts the call without blocking. */
  CompletionStage<Answer> call(ModelRequest request);

  /** A provider that blocks until it has the answer. */
  @FunctionalInterface
  interface Blocking {
    /** Makes the call. The thread is interrupted if the call is cancelled. */
    Answer call(ModelRequest request) throws Exception;
  }
}
