package dev.lull;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.runtime.extension.BlockingSenderAdapter;
import dev.lull.internal.util.Preconditions;
import dev.lull.spi.Sender;
import dev.lull.spi.TextSplitter;
import java.time.Duration;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/**
 * A receiver of replies, notifications or alerts, with its delivery settings. Immutable: each
 * setter validates its argument and returns a modified copy.
 */
@CheckReturnValue
public final class Destination extends CopyOnWriteOptions<Destination> {

  /** The action after an unsure send, which may or may not have been delivered. */
  public enum WhenUnsure {
    /** Resend with the same id. Use it if the receiver deduplicates by id. */
    RESEND,
    /** Create a dead letter. Use it if a resend could be shown twice. */
    DEAD_LETTER
  }

  private final String name;
  private final Sender sender;
  private @Nullable Sender.DeliveryVerifier deliveryVerifier;
  private @Nullable Duration retryFor;
  private Duration timeout = Duration.ofSeconds(15);
  private WhenUnsure whenUnsure = WhenUnsure.RESEND;
  private int splitAt = Integer.MAX_VALUE;
  private @Nullable TextSplitter splitter;
  private int concurrency = 256;

  private Destination(String name, Sender sender) {
    this.name = Preconditions.checkName("destination", name);
    this.sender = requireNonNull(sender, "sender");
  }

  /** Creates a destination whose {@code sender} returns a future without blocking. */
  public static Destination async(String name, Sender sender) {
    return new Destination(name, sender);
  }

  /**
   * Creates a destination whose {@code sender} may block. Each send has its own thread, which is
   * interrupted at the timeout.
   */
  public static Destination blocking(String name, Sender.Blocking sender) {
    return async(name, new BlockingSenderAdapter(requireNonNull(sender, "sender")));
  }

  /** Returns the name that appears in logs, metrics and dead letters. */
  public String name() {
    return name;
  }

  /** Returns the sender, in its asynchronous form. */
  public Sender sender() {
    return sender;
  }

  /**
   * Sets the check of whether an unsure send was delivered, which precedes {@link
   * #whenUnsure(WhenUnsure)}. Default: none.
   */
  public Destination deliveryVerifier(Sender.DeliveryVerifier verifier) {
    return copyWith(copy -> copy.deliveryVerifier = requireNonNull(verifier, "verifier"));
  }

  /** Returns the delivery verifier, or null if there is none. */
  public @Nullable Sender.DeliveryVerifier deliveryVerifier() {
    return deliveryVerifier;
  }

  /**
   * Sets how long a failing send is retried. May be zero. Default 15 min for a bot's channel,
   * otherwise 24 h.
   */
  public Destination retryFor(Duration duration) {
    return copyWith(
        copy ->
            copy.retryFor = Preconditions.checkMinDuration("retry_for", duration, Duration.ZERO));
  }

  /** Returns how long a failing send is retried, or null for the default. */
  public @Nullable Duration retryFor() {
    return retryFor;
  }

  /** Sets the timeout of one send, after which it is unsure. At least 1 ms. Default 15 s. */
  public Destination timeout(Duration timeout) {
    return copyWith(copy -> copy.timeout = Preconditions.checkPositive("timeout", timeout));
  }

  /** Returns the timeout of one send. */
  public Duration timeout() {
    return timeout;
  }

  /** Sets the action after an unsure send. Default {@link WhenUnsure#RESEND}. */
  public Destination whenUnsure(WhenUnsure policy) {
    return copyWith(copy -> copy.whenUnsure = requireNonNull(policy, "policy"));
  }

  /** Returns the action after an unsure send. */
  public WhenUnsure whenUnsure() {
    return whenUnsure;
  }

  /** Splits text into parts of at most {@code maxChars}, 16 or more. Default: no splitting. */
  public Destination splitAt(int maxChars) {
    return copyWith(
        copy ->
            copy.splitAt = Preconditions.checkRange("split_at", maxChars, 16, Integer.MAX_VALUE));
  }

  /** Returns the maximum length of a part; {@link Integer#MAX_VALUE} means no splitting. */
  public int splitAt() {
    return splitAt;
  }

  /** Sets a function that splits text in place of {@link #splitAt(int)}. Default: none. */
  public Destination splitter(TextSplitter splitter) {
    return copyWith(copy -> copy.splitter = requireNonNull(splitter, "splitter"));
  }

  /** Returns the custom splitter, or null if there is none. */
  public @Nullable TextSplitter splitter() {
    return splitter;
  }

  /** Sets the maximum sends in flight per node, from 1 to 1,000,000. Default 256. */
  public Destination concurrency(int maxSends) {
    return copyWith(
        copy -> copy.concurrency = Preconditions.checkRange("concurrency", maxSends, 1, 1_000_000));
  }

  /** Returns the maximum sends in flight per node. */
  public int concurrency() {
    return concurrency;
  }
}
