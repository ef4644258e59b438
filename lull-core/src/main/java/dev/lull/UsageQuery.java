package dev.lull;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * Selects and groups the hours of the usage ledger. Immutable: each setter returns a modified copy.
 */
@CheckReturnValue
public final class UsageQuery extends CopyOnWriteOptions<UsageQuery> {
  /** The most groups that one query can return. */
  public static final int MAX_GROUPS = 50_000;

  /** A property by which calls can be grouped. */
  public enum Dimension {
    /** The hour in which the call started. */
    HOUR,
    /** The day in which the call started, in UTC. */
    DAY,
    /** The bot, step or workflow. A task's calls belong to its workflow. */
    FLOW,
    /** The step, whether it ran alone or as a task. */
    STEP,
    MODEL
  }

  private @Nullable Instant from;
  private @Nullable Instant to;
  private Set<Dimension> dimensions = Set.of(Dimension.DAY, Dimension.FLOW, Dimension.MODEL);
  private FlowScope scope = FlowScope.unrestricted();

  private UsageQuery() {}

  /** Returns a query for all hours, grouped by day, flow and model. */
  public static UsageQuery all() {
    return new UsageQuery();
  }

  /** Omits the hours that end at or before {@code time}. */
  public UsageQuery from(Instant time) {
    return copyWith(copy -> copy.from = requireNonNull(time, "time"));
  }

  /** Returns the start of the range, or null if it has none. */
  public @Nullable Instant from() {
    return from;
  }

  /** Omits the hours that start at or after {@code time}. */
  public UsageQuery to(Instant time) {
    return copyWith(copy -> copy.to = requireNonNull(time, "time"));
  }

  /** Returns the exclusive end of the range, or null if it has none. */
  public @Nullable Instant to() {
    return to;
  }

  /** Omits the calls of flows outside {@code scope}. A task's calls belong to its workflow. */
  public UsageQuery scope(FlowScope scope) {
    return copyWith(copy -> copy.scope = requireNonNull(scope, "scope"));
  }

  /** Returns the flows whose calls are included. */
  public FlowScope scope() {
    return scope;
  }

  /** Sets the grouping. Without dimensions, all calls are in one group. */
  public UsageQuery groupBy(Dimension... grouping) {
    return copyWith(copy -> copy.dimensions = Set.copyOf(List.of(grouping)));
  }

  /** Returns the grouping. */
  public Set<Dimension> dimensions() {
    return dimensions;
  }
}
