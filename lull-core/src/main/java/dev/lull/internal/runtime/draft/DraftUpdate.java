package dev.lull.internal.runtime.draft;

import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.PublicId;

/** A fragment of an attempt's text, or a retraction, on its way to the subscribers of any node. */
@AutoValue
public abstract class DraftUpdate {
  /** Creates an update. The getters describe the parameters. */
  public static DraftUpdate of(PublicId id, int attempt, String model, int offset, String text) {
    return new AutoValue_DraftUpdate(id, attempt, model, offset, text);
  }

  /** Retracts the drafts of all attempts up to {@code attempt}. */
  static DraftUpdate ofRetraction(PublicId id, int attempt) {
    return of(id, attempt, "", 0, "");
  }

  /** The id of the turn or run. */
  public abstract PublicId getId();

  public abstract int getAttempt();

  public abstract String getModel();

  /** The length of the attempt's earlier fragments, by which a subscriber detects a lost one. */
  public abstract int getOffset();

  /** Empty only for a retraction. */
  public abstract String getText();

  public final boolean isRetraction() {
    return getText().isEmpty();
  }
}
