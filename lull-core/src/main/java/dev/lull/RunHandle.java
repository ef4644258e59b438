package dev.lull;

import dev.lull.view.Submission;
import java.util.concurrent.CompletableFuture;

/**
 * A submitted run. Thread-safe.
 *
 * @param <O> the step's output type
 */
public interface RunHandle<O> {

  /** Returns the run id, which is the same for each submission of a step, subject and version. */
  String id();

  /** Completes when the run is committed, or fails if the submission is rejected. */
  CompletableFuture<Submission> accepted();

  /**
   * Completes with the output, after approval if the step has review. Fails with {@code NO_OUTPUT}
   * if the run is rejected, superseded or dead.
   */
  CompletableFuture<O> output();
}
