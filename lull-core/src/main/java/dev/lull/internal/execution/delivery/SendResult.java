package dev.lull.internal.execution.delivery;

import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.spi.SendException;
import dev.lull.view.Outcome;
import java.time.Duration;
import javax.annotation.Nullable;

/** The result of a send attempt. */
@AutoValue
public abstract class SendResult {
  /** The receiver accepted the part. */
  public static final SendResult DELIVERED = new AutoValue_SendResult(Outcome.OK, null, null);

  /** A failure that Lull detected, such as a timeout. */
  public static SendResult of(Outcome outcome, String error) {
    return new AutoValue_SendResult(outcome, error, null);
  }

  /**
   * Classifies a sender's failure. The outcome is unknown unless a {@link SendException} gives it.
   */
  public static SendResult of(Throwable failure) {
    String error = ModelCallResult.describeFailure(failure);
    if (failure instanceof SendException) {
      SendException sendError = (SendException) failure;
      return new AutoValue_SendResult(sendError.outcome(), error, sendError.retryAfter());
    }
    return of(Outcome.UNSURE, error);
  }

  /** A verifier's failure of any type leaves the outcome unknown. */
  public static SendResult ofFailedVerification(Throwable failure) {
    return of(
        Outcome.UNSURE,
        "delivery verification failed: " + ModelCallResult.describeFailure(failure));
  }

  public abstract Outcome getOutcome();

  public abstract @Nullable String getError();

  public abstract @Nullable Duration getRetryAfter();
}
