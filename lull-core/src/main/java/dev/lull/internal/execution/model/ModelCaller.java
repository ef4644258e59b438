package dev.lull.internal.execution.model;

import com.google.auto.value.AutoValue;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;

/** The properties of the work that requests a call, as a circuit breaker needs them. */
@AutoValue
public abstract class ModelCaller {
  /** Describes work of {@code owner} that requests {@code model}. Low-priority work probes last. */
  public static ModelCaller of(
      OwnerConfig owner, ResourceName model, boolean hasFailed, boolean isLowPriority) {
    return new AutoValue_ModelCaller(
        owner.getName(),
        owner.hasBackupFor(model.getName()),
        hasFailed || isLowPriority,
        isLowPriority);
  }

  /** The bot, step or workflow. */
  public abstract ResourceName getFlow();

  /** Whether the flow lists another model after this one. */
  public abstract boolean isFailoverPossible();

  /** Whether this work has failed on the model before, so that its input may be the cause. */
  public abstract boolean isRetry();

  /** Whether this work gets only the capacity that other work leaves. */
  public abstract boolean isLowPriority();
}
