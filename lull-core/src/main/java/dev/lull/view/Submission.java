package dev.lull.view;

import com.google.auto.value.AutoValue;

/** The result of submitting a run. */
@AutoValue
public abstract class Submission {
  Submission() {}

  /** Creates a result with these properties. */
  public static Submission of(Run run, boolean replayed) {
    return new AutoValue_Submission(run, replayed);
  }

  /** Returns the new or existing run. */
  public abstract Run run();

  /** Returns whether the run already existed. */
  public abstract boolean replayed();
}
