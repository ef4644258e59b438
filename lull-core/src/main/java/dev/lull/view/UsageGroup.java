package dev.lull.view;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import javax.annotation.Nullable;

/**
 * The usage of a group of model calls, over all nodes. A dimension that the query does not group by
 * is null.
 *
 * <p>A call is estimated while it is in flight, and remains so if its provider reports no usage, as
 * after a cancellation or a timeout. Estimates are not part of the reported tokens and cost.
 */
public interface UsageGroup {
  /** Returns the start of the hour. */
  @Nullable
  Instant hour();

  /** Returns the day in UTC. */
  @Nullable
  LocalDate day();

  /** Returns the name of the bot, step or workflow. */
  @Nullable
  String flow();

  /** Returns {@code bot}, {@code step} or {@code workflow}. */
  @Nullable
  String flowKind();

  /** Returns the name of the step, which is also null for a bot's calls. */
  @Nullable
  String step();

  /** Returns the name of the model. */
  @Nullable
  String model();

  /** Returns the number of calls, including failed and estimated ones. */
  long calls();

  /** Returns the reported prompt tokens, including cached ones. */
  long inputTokens();

  /** Returns how many of the input tokens were read from the provider's cache. */
  long cachedInputTokens();

  /** Returns the reported generated tokens. */
  long outputTokens();

  /** Returns the reported tokens of models without a price, which are not part of the cost. */
  long unpricedTokens();

  /** Returns the cost of the reported tokens, at the prices of the time of each call. */
  BigDecimal cost();

  /** Returns how many of the calls are estimated. */
  long estimatedCalls();

  /** Returns the estimated input and output tokens. */
  long estimatedTokens();

  /** Returns the cost of the estimated tokens. */
  BigDecimal estimatedCost();
}
