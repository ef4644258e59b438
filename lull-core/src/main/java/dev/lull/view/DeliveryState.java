package dev.lull.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import javax.annotation.Nullable;

/** The delivery state of a stored reply. */
@AutoValue
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class DeliveryState {
  /** The states of a delivery. */
  public enum Status {
    /** Queued, or on its first send. */
    PENDING,
    /** A send failed or had an unknown outcome, and Lull will retry. */
    RETRYING,
    /** The channel accepted every part. */
    DELIVERED,
    /** Lull stopped retrying, and created a dead letter. */
    FAILED
  }

  DeliveryState() {}

  /** Creates a state with these properties. */
  public static DeliveryState of(Status status, @Nullable String error) {
    return new AutoValue_DeliveryState(status, error);
  }

  /** Returns the status of the delivery. */
  public abstract Status status();

  /** Returns the last error, or null unless the status is {@code RETRYING} or {@code FAILED}. */
  public abstract @Nullable String error();
}
