package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.runtime.extension.BlockingProviderAdapter;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Provider;
import dev.lull.view.Reply;
import dev.lull.view.Run;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A model provider with its call limits. Bots and steps that use the same model name share its
 * concurrency limit, rate limit and circuit breaker. Immutable: each setter validates its argument
 * and returns a modified copy.
 */
@CheckReturnValue
public final class Model extends CopyOnWriteOptions<Model> {
  private static final Set<String> RESERVED_NAMES = Set.of(Run.FALLBACK, Reply.STAFF);

  private final String name;
  private final Provider provider;
  private @Nullable Duration timeout;
  private @Nullable Duration firstTokenTimeout;
  private @Nullable Duration idleTimeout;
  private Duration linger = Duration.ofMinutes(2);
  private int concurrency = 256;
  private @Nullable Duration callInterval;
  private @Nullable BigDecimal inputPrice;
  private @Nullable BigDecimal outputPrice;
  private @Nullable BigDecimal cachedInputPrice;

  private Model(String name, Provider provider) {
    this.name = Preconditions.checkName("model", name);
    this.provider = requireNonNull(provider, "provider");
    Preconditions.checkArgument(
        !RESERVED_NAMES.contains(name),
        "model name \"" + name + "\" is reserved for the source of non-model output");
  }

  /**
   * Creates a model whose {@code provider} returns a future without blocking.
   *
   * @throws LullException if {@code name} is invalid, {@code fallback} or {@code staff}
   */
  public static Model async(String name, Provider provider) {
    return new Model(name, provider);
  }

  /**
   * Like {@link #async}, for a {@code provider} that may block. Each call has its own thread, which
   * is interrupted if the call is cancelled.
   */
  public static Model blocking(String name, Provider.Blocking provider) {
    return async(name, new BlockingProviderAdapter(requireNonNull(provider, "provider")));
  }

  /** Returns the name that appears in attempts, logs and metrics. */
  public String name() {
    return name;
  }

  /** Returns the provider, in its asynchronous form. */
  public Provider provider() {
    return provider;
  }

  /**
   * Sets the timeout of one call, at least 1 ms. Default: the model's share of the budget, divided
   * among its attempts.
   */
  public Model timeout(Duration timeout) {
    return copyWith(copy -> copy.timeout = Preconditions.checkPositive("timeout", timeout));
  }

  /** Returns the timeout of one call, or null if it is derived from the budget. */
  public @Nullable Duration timeout() {
    return timeout;
  }

  /**
   * Streams each call, and ends it if its first token takes longer than {@code timeout}, at least 1
   * ms. The next model is then called before any retry. Default: none.
   */
  public Model firstTokenTimeout(Duration timeout) {
    return copyWith(
        copy ->
            copy.firstTokenTimeout = Preconditions.checkPositive("first_token_timeout", timeout));
  }

  /** Returns the time limit for the first token, or null if there is none. */
  public @Nullable Duration firstTokenTimeout() {
    return firstTokenTimeout;
  }

  /** Like {@link #firstTokenTimeout(Duration)}, for the time between two tokens. Default: none. */
  public Model idleTimeout(Duration timeout) {
    return copyWith(
        copy -> copy.idleTimeout = Preconditions.checkPositive("idle_timeout", timeout));
  }

  /** Returns the time limit between two tokens, or null if there is none. */
  public @Nullable Duration idleTimeout() {
    return idleTimeout;
  }

  /**
   * Sets how long a timed-out call stays open for a late answer, since the provider bills it
   * anyway. May be zero. Default 2 min.
   */
  public Model linger(Duration linger) {
    return copyWith(
        copy -> copy.linger = Preconditions.checkMinDuration("linger", linger, Duration.ZERO));
  }

  /** Returns how long a timed-out call stays open. */
  public Duration linger() {
    return linger;
  }

  /** Sets the maximum calls in flight per node, from 1 to 1,000,000. Default 256. */
  public Model concurrency(int maxCalls) {
    return copyWith(
        copy -> copy.concurrency = Preconditions.checkRange("concurrency", maxCalls, 1, 1_000_000));
  }

  /** Returns the maximum calls in flight per node. */
  public int concurrency() {
    return concurrency;
  }

  /**
   * Limits each node to {@code maxCalls} evenly spaced calls per {@code period}. Default: no limit.
   *
   * @param maxCalls from 1 to 1,000,000,000
   * @param period at least 1 ms
   */
  public Model rate(int maxCalls, Duration period) {
    return copyWith(copy -> copy.callInterval = Preconditions.checkRate(maxCalls, period));
  }

  /** Returns the minimum interval between calls, or null if there is no rate limit. */
  public @Nullable Duration callInterval() {
    return callInterval;
  }

  /**
   * Sets the non-negative prices per million input and output tokens, in any one currency. Default:
   * none, so no cost is reported.
   */
  public Model price(BigDecimal input, BigDecimal output) {
    Preconditions.checkArgument(
        input.signum() >= 0 && output.signum() >= 0,
        "price cannot be negative: input " + input + ", output " + output);
    return copyWith(
        copy -> {
          copy.inputPrice = input;
          copy.outputPrice = output;
        });
  }

  /**
   * Sets the non-negative price per million input tokens that are read from the provider's prompt
   * cache. Default: the input price.
   */
  public Model cachedInputPrice(BigDecimal price) {
    Preconditions.checkArgument(
        price.signum() >= 0, "price cannot be negative: cached_input " + price);
    return copyWith(copy -> copy.cachedInputPrice = price);
  }

  /** Returns whether {@link #price} was set. */
  public boolean hasPrice() {
    return inputPrice != null;
  }

  /** Returns the cost of {@code usage}, or null if the model has no price. */
  public @Nullable BigDecimal calculateCost(Usage usage) {
    if (inputPrice == null || outputPrice == null) {
      return null;
    }
    long cachedTokens = usage.cachedInputTokens();
    BigDecimal input = inputPrice.multiply(BigDecimal.valueOf(usage.inputTokens() - cachedTokens));
    BigDecimal cached =
        Objects.requireNonNullElse(cachedInputPrice, inputPrice)
            .multiply(BigDecimal.valueOf(cachedTokens));
    BigDecimal output = outputPrice.multiply(BigDecimal.valueOf(usage.outputTokens()));
    return input.add(cached).add(output).movePointLeft(6);
  }
}
