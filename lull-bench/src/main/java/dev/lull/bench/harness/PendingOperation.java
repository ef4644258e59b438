package dev.lull.bench.harness;

import com.google.auto.value.AutoValue;
import java.util.concurrent.CompletableFuture;

/** A turn or run in progress. */
@AutoValue
public abstract class PendingOperation {
  PendingOperation() {}

  public static PendingOperation of(
      CompletableFuture<?> acceptance, CompletableFuture<?> completion) {
    return new AutoValue_PendingOperation(acceptance, completion);
  }

  /** Creates an operation whose caller waits for the result. */
  public static PendingOperation ofSynchronous(CompletableFuture<?> completion) {
    return of(completion, completion);
  }

  /** Completes when the caller may start its next operation. */
  public abstract CompletableFuture<?> getAcceptance();

  /** Completes when the reply is delivered or the result is stored. */
  public abstract CompletableFuture<?> getCompletion();
}
