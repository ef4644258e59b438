package dev.lull.view;

import com.google.auto.value.AutoValue;
import javax.annotation.Nullable;

/** A snapshot of one model's health on one node. */
@AutoValue
public abstract class ModelHealth {
  ModelHealth() {}

  /** Creates a snapshot with these properties. */
  public static ModelHealth of(
      String name,
      boolean breakerOpen,
      boolean throttled,
      int inFlight,
      int consecutiveFailures,
      @Nullable String lastError) {
    return new AutoValue_ModelHealth(
        name, breakerOpen, throttled, inFlight, consecutiveFailures, lastError);
  }

  /** Returns the model name. */
  public abstract String name();

  /** Returns whether the circuit breaker is open, so that only probes call the model. */
  public abstract boolean breakerOpen();

  /** Returns whether calls are delayed because the provider repeatedly throttled them. */
  public abstract boolean throttled();

  /** Returns the number of calls that hold a concurrency permit. */
  public abstract int inFlight();

  /** Returns the number of failed calls since the last valid answer. */
  public abstract int consecutiveFailures();

  /**
   * Returns the outcome and error code of the last of the {@link #consecutiveFailures()}, or null
   * if there is none. It contains no user text.
   */
  public abstract @Nullable String lastError();
}
