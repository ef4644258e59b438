package dev.lull.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import java.time.Instant;
import javax.annotation.Nullable;

/** An event in a run's history, other than an attempt. */
@AutoValue
@JsonInclude(JsonInclude.Include.NON_NULL)
public abstract class RunEvent {

  /** The event type. */
  public enum Type {
    /** A late answer was ignored. Its token usage is added to its attempt. */
    LATE_RESPONSE_IGNORED,
    /** The late answer of a timed-out call was the first valid one, and was used. */
    LATE_RESPONSE_USED,
    /** A reviewer approved the draft. */
    APPROVED,
    /** A reviewer rejected the draft. */
    REJECTED,
    /** The run's dead letter was redriven. */
    REDRIVEN
  }

  RunEvent() {}

  /** Creates an event with these properties. */
  public static RunEvent of(Type type, Instant at, @Nullable Integer attempt) {
    return new AutoValue_RunEvent(type, at, attempt);
  }

  /** Returns the event type. */
  public abstract Type type();

  /** Returns the time of the event. */
  public abstract Instant at();

  /** Returns the number, from 1, of the attempt whose answer was late, or null for other types. */
  public abstract @Nullable Integer attempt();
}
