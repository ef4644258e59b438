package dev.lull.view;

import com.google.auto.value.AutoValue;

/** A change of a draft, which is the text of one model attempt so far. It is never stored. */
@AutoValue
public abstract class DraftEvent {
  /** The kind of change. */
  public enum Type {
    /**
     * The draft continues with {@link DraftEvent#text()}. Another id or attempt starts a new draft.
     */
    DRAFT_DELTA,
    /** The draft is not the answer, and has no further events. */
    DRAFT_DISCARDED
  }

  DraftEvent() {}

  /** Creates an event. The getters describe the parameters. */
  public static DraftEvent of(Type type, String id, int attempt, String model, String text) {
    return new AutoValue_DraftEvent(type, id, attempt, model, text);
  }

  /** Returns the kind of change. */
  public abstract Type type();

  /** Returns the turn id or run id. */
  public abstract String id();

  /** Returns the attempt's number, from 1. */
  public abstract int attempt();

  /** Returns the name of the attempt's model. */
  public abstract String model();

  /** Returns the next part of the draft, or "" if the draft is discarded. */
  public abstract String text();
}
