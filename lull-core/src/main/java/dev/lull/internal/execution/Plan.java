package dev.lull.internal.execution;

import com.google.auto.value.AutoValue;
import dev.lull.internal.execution.tool.ToolResponse;
import dev.lull.spi.Answer;
import javax.annotation.Nullable;

/** The next action of an execution, as a planner returns it. */
@AutoValue
abstract class Plan {
  enum Action {
    CALL_MODEL,
    CALL_TOOLS,
    COMPLETE,
    FAIL
  }

  static final Plan CALL_MODEL =
      new AutoValue_Plan(Action.CALL_MODEL, null, null, null, false, null);

  static Plan callTools(ToolResponse response) {
    return new AutoValue_Plan(Action.CALL_TOOLS, null, null, null, false, response);
  }

  static Plan complete(Answer answer, String source, @Nullable String fallbackReason) {
    return new AutoValue_Plan(Action.COMPLETE, answer, source, fallbackReason, false, null);
  }

  static Plan fail(String reason, boolean retryable) {
    return new AutoValue_Plan(Action.FAIL, null, null, reason, retryable, null);
  }

  abstract Action getAction();

  abstract @Nullable Answer getAnswer();

  abstract @Nullable String getSource();

  /** Why no model answered, or null if one did. */
  abstract @Nullable String getReason();

  abstract boolean isRetryable();

  abstract @Nullable ToolResponse getToolResponse();
}
