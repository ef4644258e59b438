package dev.lull.server.http.openai;

import dev.lull.server.http.support.ParameterParsers;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The retry count and per-attempt timeout that OpenAI's SDKs send in {@code x-stainless-*} headers.
 */
final class SdkRetry {
  private static final String RETRY_COUNT_HEADER = "x-stainless-retry-count";
  private static final int MAX_RETRY_COUNT = 999_999_999;

  /** Python's SDK sends a word instead of seconds when the application sets no timeout. */
  private static final Pattern SECONDS = Pattern.compile("\\d+(\\.\\d+)?");

  /** The SDKs' default timeout. Lull also responds to every attempt within this time. */
  private static final double MAX_TIMEOUT_SECONDS = 600;

  /** The SDKs back off for at most 8 seconds. The remainder covers connecting and clock skew. */
  private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(15);

  private final int retryCount;
  private final Duration attemptTimeout;

  SdkRetry(Function<String, Optional<String>> headers) {
    String retryCountText = headers.apply(RETRY_COUNT_HEADER).orElse("0");
    double timeoutSeconds =
        headers
            .apply("x-stainless-timeout")
            .or(() -> headers.apply("x-stainless-read-timeout"))
            .filter(SECONDS.asMatchPredicate())
            .map(seconds -> Math.min(Double.parseDouble(seconds), MAX_TIMEOUT_SECONDS))
            .orElse(MAX_TIMEOUT_SECONDS);
    this.retryCount =
        (int) ParameterParsers.parseLong(RETRY_COUNT_HEADER, retryCountText, 0, MAX_RETRY_COUNT);
    this.attemptTimeout = Duration.ofSeconds((long) Math.ceil(timeoutSeconds));
  }

  /** 0 on the first attempt. */
  int getRetryCount() {
    return retryCount;
  }

  /**
   * Whether an attempt with {@code earlierRetryCount}, received {@code elapsed} ago, can belong to
   * the same SDK call as this one.
   */
  boolean canFollow(int earlierRetryCount, Duration elapsed) {
    int attemptCount = retryCount - earlierRetryCount;
    Duration maxElapsed = attemptTimeout.plus(MAX_RETRY_DELAY).multipliedBy(attemptCount);
    return attemptCount > 0 && elapsed.compareTo(maxElapsed) <= 0;
  }
}
