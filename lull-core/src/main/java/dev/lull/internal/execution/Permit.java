package dev.lull.internal.execution;

import com.google.auto.value.AutoValue;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.model.ModelCaller;
import javax.annotation.Nullable;

/** A concurrency permit for one model call, tool call or send. */
@AutoValue
public abstract class Permit {
  /** Describes a permit for a model call, a tool call or a send. */
  public static Permit of(ResourceName resource, long sizeChars, @Nullable ModelCaller caller) {
    return new AutoValue_Permit(resource, sizeChars, caller);
  }

  /** The model, tool or destination. */
  public abstract ResourceName getResource();

  /** The approximate size of the data that stays in memory while the attempt is in flight. */
  public abstract long getSizeChars();

  /** Null for a send, and for a tool call of normal priority. */
  public abstract @Nullable ModelCaller getCaller();
}
