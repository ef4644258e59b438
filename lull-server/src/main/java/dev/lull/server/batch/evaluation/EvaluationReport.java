package dev.lull.server.batch.evaluation;

import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.Map;

/** The result of an evaluation. Its JSON is the output of {@code lull eval --json}. */
@AutoValue
public abstract class EvaluationReport {
  EvaluationReport() {}

  public abstract String getStep();

  /** The number of replayed runs. */
  public abstract int getCases();

  /** The cases whose compared fields all equal the reference, among those that have a reference. */
  public abstract Ratio getAgreement();

  public abstract Comparison getComparison();

  public abstract CallStatistics getStored();

  public abstract CallStatistics getCandidate();

  /** The candidate's reads, which are executed. */
  public abstract List<String> getReadTools();

  /** For each write tool of the candidate, the calls that were answered without being sent. */
  public abstract Map<String, Long> getSimulatedWrites();
}
