package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.toList;

import com.google.auto.value.AutoValue;
import java.util.List;
import javax.annotation.Nullable;

/** A case in which the candidate's answer differs from the reference. */
@AutoValue
public abstract class Difference {
  Difference() {}

  static Difference of(
      RunSample storedRun, RunSample candidateRun, List<FieldComparison> comparisons) {
    return new AutoValue_Difference(
        storedRun.getId(),
        storedRun.getSubject(),
        storedRun.findReviewedOutput().isPresent(),
        comparisons.stream().filter(comparison -> !comparison.isMatch()).collect(toList()),
        candidateRun.getReason());
  }

  /** The id of the stored run. */
  public abstract String getRun();

  public abstract String getSubject();

  /** Whether a reviewer approved the reference. */
  public abstract boolean isReviewed();

  /** The fields that differ. */
  public abstract List<FieldComparison> getFields();

  /** Why the candidate has no answer, or null if it has one. */
  public abstract @Nullable String getError();
}
