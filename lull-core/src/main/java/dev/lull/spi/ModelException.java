package dev.lull.spi;

import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/**
 * A failed model call. Its {@link Outcome} determines whether Lull retries or fails over. The
 * message is stored, so it must contain no secrets. The setters modify and return this exception,
 * and are not thread-safe.
 */
public final class ModelException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Set<Outcome> FAILURES = EnumSet.range(Outcome.TRANSIENT, Outcome.REFUSED);

  private static final Pattern CODE_FORMAT = Pattern.compile("[A-Za-z0-9_. -]{1,100}");

  /** The causes that Lull handles specially. */
  public enum Reason {
    /** A {@code PERMANENT} error: the prompt exceeds the model's context or request size limit. */
    CONTEXT_OVERFLOW,
    /** A {@code TRANSIENT} error: the provider's rate limit is exceeded. It is not an outage. */
    THROTTLED,
    /** A {@code PERMANENT} error that the messages did not cause, such as an unknown model. */
    CONFIGURATION
  }

  private final Outcome outcome;
  private @Nullable Duration retryAfter;
  private @Nullable Reason reason;
  private @Nullable String code;
  private @Nullable String invalidOutput;
  private transient @Nullable Usage usage;

  /**
   * Creates an exception.
   *
   * @throws IllegalArgumentException unless {@code outcome} is {@code TRANSIENT}, {@code
   *     PERMANENT}, {@code ACCOUNT}, {@code INVALID}, {@code TRUNCATED} or {@code REFUSED}
   */
  public ModelException(Outcome outcome, String message) {
    super(message);
    if (!FAILURES.contains(outcome)) {
      throw new IllegalArgumentException("outcome must be one of " + FAILURES + ", not " + outcome);
    }
    this.outcome = outcome;
  }

  /** Returns the error class. */
  public Outcome outcome() {
    return outcome;
  }

  /** Sets the minimum delay before a retry on this model. Default: none. */
  public ModelException retryAfter(@Nullable Duration delay) {
    this.retryAfter = delay;
    return this;
  }

  /** Returns the minimum delay before a retry, or null if there is none. */
  public @Nullable Duration retryAfter() {
    return retryAfter;
  }

  /** Sets the tokens that the failed call used. */
  public ModelException usage(@Nullable Usage usage) {
    this.usage = usage;
    return this;
  }

  /** Returns the tokens that the failed call used, or null if unknown. */
  public @Nullable Usage usage() {
    return usage;
  }

  /** Sets the cause of the failure. Default: none. */
  public ModelException reason(@Nullable Reason reason) {
    this.reason = reason;
    return this;
  }

  /** Returns the cause, or null if it needs no special handling. */
  public @Nullable Reason reason() {
    return reason;
  }

  /**
   * Sets the error code, such as {@code HTTP 404 model_not_found}. Alerts and health show it in
   * place of the message, so it must hold no user text.
   *
   * @throws IllegalArgumentException unless it is 1 to 100 ASCII letters, digits, spaces, '_', '-'
   *     or '.'
   */
  public ModelException code(@Nullable String code) {
    if (code != null && !CODE_FORMAT.matcher(code).matches()) {
      throw new IllegalArgumentException("code must match " + CODE_FORMAT);
    }
    this.code = code;
    return this;
  }

  /** Returns the error code, or null if there is none. */
  public @Nullable String code() {
    return code;
  }

  /** Sets the text that the model wrote, for an {@code INVALID} error. A repair prompt shows it. */
  public ModelException invalidOutput(@Nullable String text) {
    this.invalidOutput = text;
    return this;
  }

  /** Returns the model's invalid text, or null if there is none. */
  public @Nullable String invalidOutput() {
    return invalidOutput;
  }
}
