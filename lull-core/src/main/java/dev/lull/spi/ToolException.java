package dev.lull.spi;

import dev.lull.view.Outcome;
import java.time.Duration;
import javax.annotation.Nullable;

/** A failed attempt of a tool call. The model reads the message, so it must contain no secrets. */
public final class ToolException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Outcome outcome;
  private final @Nullable Duration retryAfter;

  /** Reports that the tool rejected the call and changed nothing. Lull does not retry. */
  public ToolException(String message) {
    this(Outcome.REJECTED, message, null);
  }

  private ToolException(Outcome outcome, String message, @Nullable Duration retryAfter) {
    super(message);
    this.outcome = outcome;
    this.retryAfter = retryAfter;
  }

  /**
   * Reports a temporary failure in which the tool certainly did not run. Lull retries.
   *
   * @param retryAfter the minimum delay before the retry, or null for the default backoff
   */
  public static ToolException notDelivered(String message, @Nullable Duration retryAfter) {
    return new ToolException(Outcome.NOT_DELIVERED, message, retryAfter);
  }

  /**
   * Reports that the tool may have run. Lull retries unless its effect is {@code WRITE}.
   *
   * @param retryAfter the minimum delay before a retry, or null for the default backoff
   */
  public static ToolException unsure(String message, @Nullable Duration retryAfter) {
    return new ToolException(Outcome.UNSURE, message, retryAfter);
  }

  /** Returns {@code REJECTED}, {@code NOT_DELIVERED} or {@code UNSURE}. */
  public Outcome outcome() {
    return outcome;
  }

  /** Returns the minimum delay before the next attempt, or null if there is none. */
  public @Nullable Duration retryAfter() {
    return retryAfter;
  }
}
