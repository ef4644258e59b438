package dev.lull.spi;

import java.util.concurrent.CompletionStage;

/**
 * Makes one send. It must be thread-safe, and must not retry. Normal completion means delivered.
 *
 * <p>Report a failure with a {@link SendException}. Any other exception is {@code UNSURE}.
 */
@FunctionalInterface
public interface Sender {

  /** Starts the send without blocking. */
  CompletionStage<?> send(Outgoing outgoing);

  /** A sender that blocks until the receiver responds. */
  @FunctionalInterface
  interface Blocking {
    /** Makes the send. The thread is interrupted at the timeout. */
    void send(Outgoing outgoing) throws Exception;
  }

  /** Queries the receiver for whether an unsure send was delivered. */
  @FunctionalInterface
  interface DeliveryVerifier {
    /**
     * Completes with true if {@code outgoing} was delivered, and false if it definitely was not.
     * Fails if that cannot be determined.
     */
    CompletionStage<Boolean> isDelivered(Outgoing outgoing);
  }
}
