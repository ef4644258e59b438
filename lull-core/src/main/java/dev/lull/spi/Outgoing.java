package dev.lull.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.view.Reply;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** One part of a reply, notification or alert to send. A resend has the same content. */
@AutoValue
public abstract class Outgoing {
  /** The {@link #type()} of a bot's or staff reply. */
  public static final String REPLY = "reply";

  /** The {@link #type()} of what a workflow's task sends. */
  public static final String WORKFLOW_MESSAGE = "workflow.message";

  /** The {@link #type()} of an alert. */
  public static final String ALERT = "alert";

  Outgoing() {}

  /** Returns a builder for part 0, for testing a sender. Set its timestamp, data and text. */
  public static Builder builder(String id, String type) {
    return new AutoValue_Outgoing.Builder()
        .id(id)
        .type(type)
        .part(0)
        .cancelled(new CompletableFuture<>());
  }

  /**
   * Returns the delivery id, which is the same for every part and resend. It contains only letters,
   * digits and '_'.
   */
  public abstract String id();

  /** Returns {@link #REPLY}, {@link #ALERT} or an event name, such as {@code run.succeeded}. */
  public abstract String type();

  /** Returns the time at which the delivery was created. */
  public abstract Instant timestamp();

  /**
   * Returns the reply, run, event or alert as JSON. A conversation's event has {@code bot} and
   * {@code conversation}.
   */
  public abstract JsonNode data();

  /** Returns the unescaped text to display. If the destination splits text, only this part. */
  public abstract String text();

  /** Returns the index of this part, from 0. */
  public abstract int part();

  /** Completes when Lull stops waiting for this send. The sender should then abort it. */
  public abstract CompletionStage<Void> cancelled();

  /** Returns {@link #data()} as a reply. Call it only if {@link #type()} is {@link #REPLY}. */
  public Reply reply() {
    return Reply.from(data());
  }

  /** Builds an {@link Outgoing}. Not thread-safe. */
  @AutoValue.Builder
  public abstract static class Builder {
    abstract Builder id(String id);

    abstract Builder type(String type);

    /** Sets {@link Outgoing#timestamp()}. */
    public abstract Builder timestamp(Instant timestamp);

    /** Sets {@link Outgoing#data()}. */
    public abstract Builder data(JsonNode data);

    /** Sets {@link Outgoing#text()}. */
    public abstract Builder text(String text);

    /** Sets {@link Outgoing#part()}. */
    public abstract Builder part(int part);

    /** Sets {@link Outgoing#cancelled()}. */
    public abstract Builder cancelled(CompletionStage<Void> cancelled);

    /** Builds the value. Throws {@link IllegalStateException} if a required property is unset. */
    public abstract Outgoing build();
  }
}
