package dev.lull.bench.baseline;

import com.google.auto.value.AutoValue;
import dev.lull.bench.harness.ReportPrinter;

/** The baseline's settings. The {@code tuning} row compares the defaults with alternatives. */
@AutoValue
public abstract class BaselineOptions {
  /** The fastest known settings for turns. */
  public static final BaselineOptions FOR_TURNS = of(8, 4, 100, 0);

  /** The fastest known settings for steps. */
  public static final BaselineOptions FOR_STEPS = of(8, 8, 100, 300);

  BaselineOptions() {}

  public static BaselineOptions of(
      int intakeThreads, int workerThreads, int claimsPerWorker, int commitDelayMicros) {
    return new AutoValue_BaselineOptions(
        intakeThreads, workerThreads, claimsPerWorker, commitDelayMicros);
  }

  /** The number of threads that execute the callers' blocking statements. */
  abstract int getIntakeThreads();

  abstract int getWorkerThreads();

  /** The maximum number of tasks that one poll claims per worker thread. */
  abstract int getClaimsPerWorker();

  /** PostgreSQL's {@code commit_delay}, which groups commits without reducing durability. */
  abstract int getCommitDelayMicros();

  /** Returns the four settings in declaration order, separated by slashes. */
  public String getLabel() {
    return ReportPrinter.format(
        "%d/%d/%d/%d",
        getIntakeThreads(), getWorkerThreads(), getClaimsPerWorker(), getCommitDelayMicros());
  }
}
