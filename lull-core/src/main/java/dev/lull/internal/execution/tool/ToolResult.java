package dev.lull.internal.execution.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.auto.value.AutoValue;
import dev.lull.Limits;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonNodes;
import dev.lull.spi.ToolException;
import dev.lull.view.Outcome;
import java.time.Duration;
import javax.annotation.Nullable;

/** The result of one attempt of a tool call. */
@AutoValue
public abstract class ToolResult {
  /** Copies a handler's {@code value}, or converts it to text if it is too long or too deep. */
  public static ToolResult of(@Nullable JsonNode value, int maxChars) {
    JsonNode json = value == null || value.isMissingNode() ? NullNode.getInstance() : value;
    String text = toText(json);
    boolean isWithinLimits =
        text.length() <= maxChars && JsonNodes.getDepth(json) <= Limits.JSON_DEPTH;
    return new AutoValue_ToolResult(
        Outcome.OK,
        isWithinLimits ? json.deepCopy() : TextNode.valueOf(truncate(text, maxChars)),
        "",
        null);
  }

  /** Classifies a handler's failure. Only a {@link ToolException}'s message is free of secrets. */
  public static ToolResult ofFailure(Throwable failure, int maxChars) {
    if (!(failure instanceof ToolException)) {
      return ofUnsure("the tool threw " + failure.getClass().getName());
    }
    ToolException toolError = (ToolException) failure;
    return new AutoValue_ToolResult(
        toolError.outcome(),
        NullNode.getInstance(),
        truncate(String.valueOf(failure.getMessage()), maxChars),
        toolError.retryAfter());
  }

  /** A failure that Lull detected, after which the tool may have run. */
  public static ToolResult ofUnsure(String error) {
    return new AutoValue_ToolResult(Outcome.UNSURE, NullNode.getInstance(), error, null);
  }

  static String toText(JsonNode value) {
    return value.isTextual() ? value.textValue() : value.toString();
  }

  private static String truncate(String text, int maxChars) {
    return text.length() <= maxChars
        ? text
        : ErrorMessages.truncate(text, maxChars)
            + "\n[truncated to "
            + maxChars
            + " of "
            + text.length()
            + " characters]";
  }

  public abstract Outcome getOutcome();

  /** A null node unless the outcome is {@code OK}. */
  abstract JsonNode getValue();

  /** Empty if the outcome is {@code OK}. */
  abstract String getError();

  abstract @Nullable Duration getRetryAfter();
}
