package dev.lull.internal.execution.model;

import com.google.auto.value.AutoValue;
import dev.lull.internal.config.OutputValidator;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.tool.ToolPrompt;
import dev.lull.spi.ModelRequest;
import java.util.function.Supplier;
import javax.annotation.Nullable;

/**
 * A post-commit action that calls a model. Its attempt is stored, and holds a permit and a lease.
 */
@AutoValue
public abstract class ModelCallTask {

  /** Creates a task. The getters describe the parameters. */
  public static ModelCallTask of(
      AttemptToken token,
      Permit permit,
      long timeoutMs,
      Supplier<ModelRequest.Builder> request,
      OutputValidator validator,
      @Nullable ToolPrompt tools,
      boolean isStreaming) {
    return new AutoValue_ModelCallTask(
        token, permit, timeoutMs, request, validator, tools, isStreaming);
  }

  public abstract AttemptToken getToken();

  public abstract Permit getPermit();

  public abstract long getTimeoutMs();

  /** Renders the prompt, which is too slow to do while keys are locked. */
  public abstract Supplier<ModelRequest.Builder> getRequest();

  public abstract OutputValidator getValidator();

  /** Null if the bot or step has no tools. */
  public abstract @Nullable ToolPrompt getTools();

  /** Whether the text is published as a draft while it is generated. */
  public abstract boolean isStreaming();
}
