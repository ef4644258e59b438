package dev.lull.internal.execution.model;

import com.google.auto.value.AutoValue;
import dev.lull.Model;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.usage.UsageEstimate;
import dev.lull.spi.Observation;

/** Identifies the attempt that a result belongs to. */
@AutoValue
public abstract class AttemptToken {

  /** Creates a token. The getters describe the parameters. */
  public static AttemptToken of(
      PublicId executionId,
      ResourceName flow,
      Model model,
      int attemptNumber,
      long leaseToken,
      long startedAt,
      UsageEstimate estimate) {
    return new AutoValue_AttemptToken(
        executionId, flow, model, attemptNumber, leaseToken, startedAt, estimate);
  }

  /** The id of the turn or run. */
  public abstract PublicId getExecutionId();

  public abstract ResourceName getFlow();

  public abstract Model getModel();

  /** The attempt's number, from 1. */
  public abstract int getAttemptNumber();

  /** The token of the attempt's lease. */
  public abstract long getLeaseToken();

  public abstract long getStartedAt();

  public abstract UsageEstimate getEstimate();

  /** Reports an answer of this attempt that came too late to count, and returns its record. */
  public AttemptRecord reportIgnoredAnswer(CommandContext context, ModelCallResult result) {
    AttemptRecord lateAnswer =
        AttemptRecord.start(getStartedAt(), getModel().name(), false)
            .withOutcome(result.getOutcome(), result.getError(), context.getTimeMs())
            .withUsage(result, getModel());
    context.emitObservation(
        lateAnswer.toObservation(Observation.Kind.LATE_RESPONSE, getFlow(), getExecutionId()));
    return lateAnswer;
  }
}
