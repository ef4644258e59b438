package dev.lull.server.batch.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How the candidate's answers compare with the stored outputs. */
public final class Comparison {
  private final Agreement unreviewed = new Agreement();
  private final Agreement reviewedStored = new Agreement();
  private final Agreement reviewedCandidate = new Agreement();
  private final Agreement rejected = new Agreement();
  private final List<Difference> differences = new ArrayList<>();

  /** Returns the reviewed output, or else the model's answer unless a reviewer rejected it. */
  static Optional<JsonNode> findReference(RunSample storedRun) {
    return storedRun.isRejected()
        ? Optional.empty()
        : storedRun.findReviewedOutput().or(storedRun::findModelAnswer);
  }

  void recordCase(RunSample storedRun, RunSample candidateRun, OutputComparator comparator) {
    JsonNode storedAnswer = storedRun.findModelAnswer().orElse(null);
    JsonNode candidateAnswer = candidateRun.findModelAnswer().orElse(null);
    if (storedRun.isRejected() && storedAnswer != null) {
      rejected.recordCase(
          comparator.compareOutputs(storedAnswer, candidateAnswer), candidateAnswer != null);
    }
    JsonNode reference = findReference(storedRun).orElse(null);
    if (reference == null) {
      return;
    }
    boolean isReviewed = storedRun.findReviewedOutput().isPresent();
    if (isReviewed) {
      reviewedStored.recordCase(
          comparator.compareOutputs(reference, storedAnswer), storedAnswer != null);
    }
    List<FieldComparison> fields = comparator.compareOutputs(reference, candidateAnswer);
    if (!(isReviewed ? reviewedCandidate : unreviewed)
        .recordCase(fields, candidateAnswer != null)) {
      differences.add(Difference.of(storedRun, candidateRun, fields));
    }
  }

  /** The candidate against the stored answers that nobody reviewed. */
  public Agreement getUnreviewed() {
    return unreviewed;
  }

  /** The stored drafts against the outputs that reviewers approved. */
  public Agreement getReviewedStored() {
    return reviewedStored;
  }

  /** The candidate against the outputs that reviewers approved. */
  public Agreement getReviewedCandidate() {
    return reviewedCandidate;
  }

  /** The candidate against the drafts that reviewers rejected, so a match is a repeated error. */
  public Agreement getRejected() {
    return rejected;
  }

  public List<Difference> getDifferences() {
    return differences;
  }

  /** The candidate against every reference, reviewed or not. */
  Ratio getTotal() {
    int comparedCount =
        unreviewed.getAllFields().getCompared() + reviewedCandidate.getAllFields().getCompared();
    return Ratio.of(comparedCount - differences.size(), comparedCount);
  }
}
