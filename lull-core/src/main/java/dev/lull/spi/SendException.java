package dev.lull.spi;

import dev.lull.view.Outcome;
import java.time.Duration;
import javax.annotation.Nullable;

/** A failed send. The message is stored, so it must contain no secrets. */
public final class SendException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Outcome outcome;
  private final @Nullable Duration retryAfter;

  private SendException(Outcome outcome, String message, @Nullable Duration retryAfter) {
    super(message);
    this.outcome = outcome;
    this.retryAfter = retryAfter;
  }

  /**
   * Reports a temporary failure in which nothing was delivered. Lull retries.
   *
   * @param retryAfter the minimum delay before the retry, or null for the default backoff
   */
  public static SendException notDelivered(String message, @Nullable Duration retryAfter) {
    return new SendException(Outcome.NOT_DELIVERED, message, retryAfter);
  }

  /** Reports a permanent failure. The delivery becomes a dead letter. */
  public static SendException rejected(String message) {
    return new SendException(Outcome.REJECTED, message, null);
  }

  /**
   * Reports a send that may or may not have been delivered.
   *
   * @param retryAfter the minimum delay before a resend, or null for the default backoff
   */
  public static SendException unsure(String message, @Nullable Duration retryAfter) {
    return new SendException(Outcome.UNSURE, message, retryAfter);
  }

  /** Returns {@code NOT_DELIVERED}, {@code REJECTED} or {@code UNSURE}. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns the minimum delay before the next send, or null if there is none. */
  public @Nullable Duration retryAfter() {
    return retryAfter;
  }
}
