package dev.lull;

import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.Page;
import dev.lull.view.Run;
import java.time.Instant;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * Selects one page of a list. Each list method documents the filters that it applies, and a null
 * filter matches everything. Immutable: each setter returns a modified copy.
 */
@CheckReturnValue
public final class Query extends CopyOnWriteOptions<Query> {
  private int limit = 50;
  private @Nullable String after;
  private @Nullable String bot;
  private @Nullable String step;
  private @Nullable String workflow;
  private FlowScope scope = FlowScope.unrestricted();
  private @Nullable Run.Status status;
  private @Nullable String source;
  private @Nullable Boolean paused;
  private @Nullable Instant since;
  private @Nullable String search;

  private Query() {}

  /** Returns a query for the first 50 items, without filters. */
  public static Query all() {
    return new Query();
  }

  /** Sets the maximum items per page, from 1 to {@link Limits#PAGE_ITEMS}. Default 50. */
  public Query limit(int limit) {
    return copyWith(
        copy -> copy.limit = Preconditions.checkRange("limit", limit, 1, Limits.PAGE_ITEMS));
  }

  /** Returns the maximum items per page. */
  public int limit() {
    return limit;
  }

  /** Continues from {@code cursor}, an earlier {@link Page#next()}; null selects the first page. */
  public Query after(@Nullable String cursor) {
    return copyWith(copy -> copy.after = cursor);
  }

  /** Returns the cursor, or null for the first page. */
  public @Nullable String after() {
    return after;
  }

  /** Filters by bot name. */
  public Query bot(@Nullable String name) {
    return copyWith(copy -> copy.bot = name == null ? null : Preconditions.checkName("bot", name));
  }

  /** Returns the bot filter, or null. */
  public @Nullable String bot() {
    return bot;
  }

  /** Filters by step name. */
  public Query step(@Nullable String name) {
    return copyWith(
        copy -> copy.step = name == null ? null : Preconditions.checkName("step", name));
  }

  /** Returns the step filter, or null. */
  public @Nullable String step() {
    return step;
  }

  /** Filters by workflow name. */
  public Query workflow(@Nullable String name) {
    return copyWith(
        copy -> copy.workflow = name == null ? null : Preconditions.checkName("workflow", name));
  }

  /** Returns the workflow filter, or null. */
  public @Nullable String workflow() {
    return workflow;
  }

  /**
   * Selects only the items of the flows in {@code scope}. Every list and bulk action applies it, in
   * addition to its other filters. Default {@link FlowScope#unrestricted()}.
   */
  public Query scope(FlowScope scope) {
    return copyWith(copy -> copy.scope = scope);
  }

  /** Returns the scope. */
  public FlowScope scope() {
    return scope;
  }

  /** Filters runs by status. */
  public Query status(@Nullable Run.Status status) {
    return copyWith(copy -> copy.status = status);
  }

  /** Returns the status filter, or null. */
  public @Nullable Run.Status status() {
    return status;
  }

  /**
   * Filters runs by {@link Run#source()}.
   *
   * @throws LullException unless {@code source} is null or {@link Run#FALLBACK}, the only indexed
   *     source
   */
  public Query source(@Nullable String source) {
    Preconditions.checkArgument(
        source == null || source.equals(Run.FALLBACK),
        "source must be " + Run.FALLBACK + ", not " + ErrorMessages.quote(String.valueOf(source)));
    return copyWith(copy -> copy.source = source);
  }

  /** Returns the source filter, or null. */
  public @Nullable String source() {
    return source;
  }

  /** Filters conversations by whether they are paused. */
  public Query paused(@Nullable Boolean paused) {
    return copyWith(copy -> copy.paused = paused);
  }

  /** Returns the paused filter, or null. */
  public @Nullable Boolean paused() {
    return paused;
  }

  /** Selects items that were created at or after {@code time}. */
  public Query since(@Nullable Instant time) {
    return copyWith(copy -> copy.since = time);
  }

  /** Returns the creation time filter, or null. */
  public @Nullable Instant since() {
    return since;
  }

  /**
   * Selects conversation ids or subjects that start with {@code prefix}. An exact match is first,
   * then the others in descending order.
   */
  public Query search(@Nullable String prefix) {
    return copyWith(
        copy -> copy.search = prefix == null ? null : Preconditions.checkId("search", prefix));
  }

  /** Returns the search prefix, or null. */
  public @Nullable String search() {
    return search;
  }
}
