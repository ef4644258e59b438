package dev.lull.internal.execution;

import com.google.auto.value.AutoValue;
import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.config.OwnerConfig;
import dev.lull.internal.config.ResourceName;
import java.util.Optional;
import javax.annotation.Nullable;

/**
 * The name of a timer queue: the timers' owner and what they wait for. A node reads only the queues
 * that it has configured and has capacity for, so one backlog does not block another.
 */
@AutoValue
public abstract class TimerQueueName {

  /** What the timers wait for. */
  public enum Kind {
    /** Only their due time. */
    TIME,
    /** A lease's expiry. */
    LEASE,
    /** A free permit of the resource, or the opening of its circuit breaker. */
    SLOT,
    /** The resource's circuit breaker allowing a call. */
    RECOVERY,
    /** Like {@link #RECOVERY}, for work that has already failed on that model. */
    RETRY,
    /** A permit of the model or tool that no other queue needs, for low-priority work. */
    SPARE,
    /** The spend limits on the owner's calls of the resource, which is a bot or step. */
    SPEND
  }

  /** Parses the result of {@link #format}. */
  public static TimerQueueName parse(String name) {
    String[] parts = name.split("/", -1);
    ResourceName resource = parts.length > 2 ? ResourceName.parse(parts[2]) : null;
    return new AutoValue_TimerQueueName(
        Kind.valueOf(parts[0]), ResourceName.parse(parts[1]), resource);
  }

  /** Parses a stored name, which is empty if it has an unknown format. */
  public static Optional<TimerQueueName> tryParse(String name) {
    try {
      return Optional.of(parse(name));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
  }

  /** The name of a queue that needs no resource. */
  public static String format(Kind kind, ResourceName owner) {
    return kind + "/" + owner;
  }

  /** The name of a queue for a model or a destination. */
  public static String format(Kind kind, ResourceName owner, ResourceName resource) {
    return format(kind, owner) + "/" + resource;
  }

  public abstract Kind getKind();

  public abstract ResourceName getOwner();

  public abstract @Nullable ResourceName getResource();

  /** Returns the queue's owner or resource if {@code config} does not contain it. */
  public Optional<ResourceName> findUnconfiguredResource(EngineConfig config) {
    OwnerConfig owner = config.findOwner(getOwner());
    ResourceName resource = getResource();
    if (owner == null) {
      return Optional.of(getOwner());
    }
    // Work that waits for a removed model or tool is fired, and fails over or fails.
    boolean isConfigured =
        resource == null
            || getKind() == Kind.SPEND
            || resource.getKind() == ResourceName.Kind.MODEL
            || resource.getKind() == ResourceName.Kind.TOOL
            || owner.getDestinations().containsKey(resource);
    return isConfigured ? Optional.empty() : Optional.ofNullable(resource);
  }
}
