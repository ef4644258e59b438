package dev.lull.internal.execution;

import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.tool.ToolResponse;
import dev.lull.spi.Answer;
import javax.annotation.Nullable;

/** How a call ended, after all of its attempts. */
@AutoValue
public abstract class FinishedCall {
  /** The ways in which a call ends. */
  public enum Result {
    ANSWERED,
    /** A later call with the same input may succeed. */
    FAILED_TRANSIENTLY,
    /** It would fail again with the same input. */
    FAILED_PERMANENTLY,
    /** It may have acted, or is misconfigured, so no other result may replace its own. */
    ABORTED
  }

  /** A call that {@code model} answered. */
  public static FinishedCall ofAnswer(ModelCallResult result, String model) {
    return new AutoValue_FinishedCall(
        Result.ANSWERED, result.getAnswer(), model, result.getToolResponse());
  }

  /** A call without an answer. */
  public static FinishedCall ofFailure(Result result, String reason) {
    return new AutoValue_FinishedCall(result, null, reason, null);
  }

  abstract Result getResult();

  /** Null unless the result is {@code ANSWERED}. */
  abstract @Nullable Answer getAnswer();

  /** The name of the model that answered, or the reason for the failure. */
  abstract String getDescription();

  /** Null unless the answer requests tools. */
  abstract @Nullable ToolResponse getToolResponse();
}
