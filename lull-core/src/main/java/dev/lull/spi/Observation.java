package dev.lull.spi;

import com.google.auto.value.AutoValue;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import javax.annotation.Nullable;

/**
 * An event for metrics. It contains no message text, and only {@link #ref()} has unbounded
 * cardinality. Immutable.
 */
@AutoValue
public abstract class Observation {

  /** The event type. Each constant lists the optional properties that it sets. */
  public enum Kind {
    /** A new message from a user was stored. */
    MESSAGE,
    /** A duplicate message or run was ignored. */
    REPEAT,
    /** A new run was stored. */
    RUN_ACCEPTED,
    /** A call ended: target (the model), outcome, duration, usage, cost. */
    ATTEMPT,
    /** A late answer was ignored: target, usage, cost. */
    LATE_RESPONSE,
    /** The late answer of a timed-out call was used: target, usage, cost. */
    LATE_RESPONSE_USED,
    /** A fallback rule supplied the output. */
    FALLBACK,
    /** A turn ended: outcome, count (messages covered), duration (since the last of them). */
    TURN,
    /** A run ended or reached review: outcome (its status), duration (since acceptance). */
    RUN,
    /** A send ended: target (the destination), outcome, duration. */
    SEND,
    /** An attempt of a tool call ended: target (the tool), outcome, duration. */
    TOOL_ATTEMPT,
    /** A tool call ended or went to a person: target (the tool, if known), outcome (its status). */
    TOOL_CALL,
    /** A dead letter was created: outcome (its kind). */
    DEAD_LETTER
  }

  Observation() {}

  /** Returns a builder with the required properties and a count of 1. */
  public static Builder builder(Kind kind, String flow, String ref) {
    return new AutoValue_Observation.Builder().kind(kind).flow(flow).ref(ref).count(1);
  }

  /** Returns the event type. */
  public abstract Kind kind();

  /** Returns the name of the bot or step. */
  public abstract String flow();

  /** Returns the id of the conversation, turn, run, tool call or delivery. */
  public abstract String ref();

  /** Returns the name of the model, tool or destination, or null if the {@link Kind} has none. */
  public abstract @Nullable String target();

  /** Returns the outcome, whose enum type depends on the {@link Kind}, or null if it has none. */
  public abstract @Nullable Enum<?> outcome();

  /** Returns the number of messages that a turn covered, or 1 for other kinds. */
  public abstract int count();

  /** Returns the duration that the {@link Kind} describes, or null if it has none. */
  public abstract @Nullable Duration duration();

  /** Returns a call's token usage, or null if unknown. */
  public abstract @Nullable Usage usage();

  /** Returns a call's cost, or null if its usage or the model's price is unknown. */
  public abstract @Nullable BigDecimal cost();

  /** Builds an {@link Observation}. Not thread-safe. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder kind(Kind kind);

    abstract Builder flow(String name);

    abstract Builder ref(String id);

    /** Sets {@link Observation#target()}. */
    public abstract Builder target(@Nullable String name);

    /** Sets {@link Observation#outcome()}. */
    public abstract Builder outcome(@Nullable Enum<?> outcome);

    /** Sets {@link Observation#count()}. */
    public abstract Builder count(int count);

    /** Sets {@link Observation#duration()}. */
    public abstract Builder duration(@Nullable Duration duration);

    /** Sets {@link Observation#usage()}. */
    public abstract Builder usage(@Nullable Usage usage);

    /** Sets {@link Observation#cost()}. */
    public abstract Builder cost(@Nullable BigDecimal cost);

    /** Builds the value. Throws {@link IllegalStateException} if a required property is unset. */
    public abstract Observation build();
  }
}
