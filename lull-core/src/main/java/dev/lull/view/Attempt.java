package dev.lull.view;

import java.math.BigDecimal;
import java.time.Instant;
import javax.annotation.Nullable;

/** The record of one model call or one send. It is committed before the request is sent. */
public interface Attempt {

  /** Returns the model name, or null for a send. */
  @Nullable
  String model();

  /** Returns the outcome, which is {@code OPEN} while the attempt is in flight. */
  Outcome outcome();

  /** Returns the start time. */
  Instant at();

  /** Returns the duration in milliseconds, or null if the attempt has not ended. */
  @Nullable
  Long durationMs();

  /** Returns the error message, refusal or schema validation errors, or null if there are none. */
  @Nullable
  String error();

  /** Returns the token usage, even that of a late answer, or null if unknown. */
  @Nullable
  Usage usage();

  /** Returns the cost, or null if the usage or the model's price is unknown. */
  @Nullable
  BigDecimal cost();

  /** Returns the provider's name for the model that answered, or null if unknown. */
  @Nullable
  String upstreamModel();

  /**
   * Returns true if the call was a circuit breaker's probe, otherwise null. A failed probe does not
   * count toward the retries.
   */
  @Nullable
  Boolean probe();
}
