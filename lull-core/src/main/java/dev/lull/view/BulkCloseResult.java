package dev.lull.view;

import com.google.auto.value.AutoValue;
import java.util.List;

/** The result of redriving or discarding a list of dead letters. */
@AutoValue
public abstract class BulkCloseResult {
  BulkCloseResult() {}

  /** Creates a result. */
  public static BulkCloseResult of(int closedCount, List<Skipped> skipped) {
    return new AutoValue_BulkCloseResult(closedCount, List.copyOf(skipped));
  }

  /** The number of dead letters that the request closed. */
  public abstract int closedCount();

  /** The other ids, in request order. */
  public abstract List<Skipped> skipped();

  /** An id whose dead letter the request did not close. */
  @AutoValue
  public abstract static class Skipped {
    Skipped() {}

    /** Creates an entry. */
    public static Skipped of(String id, String reason) {
      return new AutoValue_BulkCloseResult_Skipped(id, reason);
    }

    /** The id, as given in the request. */
    public abstract String id();

    /** The error message, which is safe to show to the caller. */
    public abstract String reason();
  }
}
