package dev.lull.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.auto.value.AutoValue;

/** The token usage of one model call. */
@AutoValue
public abstract class Usage {
  Usage() {}

  /** Creates a usage with these token counts. */
  public static Usage of(long inputTokens, long outputTokens) {
    return new AutoValue_Usage(inputTokens, outputTokens, 0);
  }

  /**
   * Returns a copy in which {@code count} of the input tokens, at most all of them, were cached.
   */
  public final Usage withCachedInputTokens(long count) {
    return new AutoValue_Usage(
        inputTokens(), outputTokens(), Math.max(0, Math.min(count, inputTokens())));
  }

  /** Returns the number of prompt tokens, including cached ones. */
  public abstract long inputTokens();

  /** Returns the number of generated tokens, including those for reasoning. */
  public abstract long outputTokens();

  /** Returns how many of the input tokens were read from the provider's prompt cache. */
  @JsonProperty
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public abstract long cachedInputTokens();
}
