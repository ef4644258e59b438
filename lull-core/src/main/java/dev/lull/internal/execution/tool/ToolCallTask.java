package dev.lull.internal.execution.tool;

import com.google.auto.value.AutoValue;
import dev.lull.Tool;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.PublicId;
import dev.lull.spi.ToolRequest;

/**
 * A post-commit action that calls a tool. Its attempt is stored, and holds a permit and a lease.
 */
@AutoValue
public abstract class ToolCallTask {
  static ToolCallTask of(
      PublicId callId,
      long leaseToken,
      long startedAt,
      Permit permit,
      Tool tool,
      ToolRequest.Builder request,
      long timeoutMs,
      int maxResultChars) {
    return new AutoValue_ToolCallTask(
        callId, leaseToken, startedAt, permit, tool, request, timeoutMs, maxResultChars);
  }

  public abstract PublicId getCallId();

  public abstract long getLeaseToken();

  public abstract long getStartedAt();

  public abstract Permit getPermit();

  public abstract Tool getTool();

  public abstract ToolRequest.Builder getRequest();

  public abstract long getTimeoutMs();

  public abstract int getMaxResultChars();
}
