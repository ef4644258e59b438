package dev.lull.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.Backoff;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.execution.model.ModelCaller;
import dev.lull.internal.storage.EntityKey;
import dev.lull.view.ModelHealth;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;

/**
 * Limits a model to occasional probes while it keeps failing or keeps being throttled. Each node
 * has its own, in memory. Times are monotonic. Not thread-safe.
 *
 * <p>Inputs can make a healthy model fail. So a bot or step loses its last model only by its own
 * failures, while it skips a model that has a backup on anyone's. Any answer closes the breaker for
 * all.
 */
final class CircuitBreaker {
  /** The breaker's state for one caller. */
  enum State {
    CLOSED,
    OPEN,
    THROTTLED
  }

  private static final long MIN_THROTTLE_DELAY_MS = 1000;
  private static final long MAX_THROTTLE_DELAY_MS = Duration.ofHours(1).toMillis();

  private final Map<ResourceName, FailureStreak> failuresByFlow = new HashMap<>();
  private @Nullable FailureStreak failures;
  private @Nullable FailureStreak throttles;
  private int consecutiveFailures;
  private @Nullable String lastError;

  /** A send, whose {@code caller} is null, is never limited. */
  State getState(@Nullable ModelCaller caller) {
    FailureStreak open = findOpenStreak(caller);
    if (open == null) {
      return State.CLOSED;
    }
    return open == throttles ? State.THROTTLED : State.OPEN;
  }

  /** The time before which {@code caller} may not call, or 0. */
  long getNextCallTime(@Nullable ModelCaller caller) {
    FailureStreak open = findOpenStreak(caller);
    return open == null ? 0 : open.getNextProbeAt(isRetry(open, caller));
  }

  void recordProbeStart(@Nullable ModelCaller caller, long now) {
    FailureStreak open = requireNonNull(findOpenStreak(caller));
    open.delayProbes(isRetry(open, caller), now + FailureStreak.PROBE_INTERVAL_MS);
  }

  private boolean isRetry(FailureStreak streak, @Nullable ModelCaller caller) {
    return streak != throttles && caller != null && caller.isRetry();
  }

  private @Nullable FailureStreak findOpenStreak(@Nullable ModelCaller caller) {
    if (caller == null) {
      return null;
    }
    if (isOpen(throttles)) {
      return throttles;
    }
    FailureStreak streak =
        caller.isFailoverPossible() ? failures : failuresByFlow.get(caller.getFlow());
    return isOpen(streak) ? streak : null;
  }

  private static boolean isOpen(@Nullable FailureStreak streak) {
    return streak != null && streak.isOpen();
  }

  void recordResult(EntityKey key, ModelCaller caller, ModelCallResult result, long now) {
    boolean isValid = result.getOutcome() == Outcome.OK;
    consecutiveFailures = isValid ? 0 : consecutiveFailures + 1;
    lastError = isValid ? null : result.describeWithoutUserText();
    if (result.isThrottled()) {
      recordThrottle(key, result, now);
    } else {
      throttles = null;
    }
    if (result.getOutcome().countsTowardsCircuitBreaker() && !result.isThrottled()) {
      recordFailure(key, caller, now);
    } else {
      // Any response, even a refusal, shows that the model is reachable.
      failures = null;
      failuresByFlow.clear();
    }
  }

  private void recordThrottle(EntityKey key, ModelCallResult result, long now) {
    long delayMs =
        Math.max(
            MIN_THROTTLE_DELAY_MS,
            Math.min(Backoff.toRetryAfterMs(result.getRetryAfter()), MAX_THROTTLE_DELAY_MS));
    throttles = Objects.requireNonNullElseGet(throttles, FailureStreak::new);
    throttles.recordFailure(key, false, now + delayMs);
  }

  private void recordFailure(EntityKey key, ModelCaller caller, long now) {
    long nextProbeTime = now + FailureStreak.PROBE_INTERVAL_MS;
    failures = Objects.requireNonNullElseGet(failures, FailureStreak::new);
    failures.recordFailure(key, caller.isRetry(), nextProbeTime);
    FailureStreak flowFailures =
        failuresByFlow.computeIfAbsent(caller.getFlow(), flow -> new FailureStreak());
    boolean wasOpen = flowFailures.isOpen();
    flowFailures.recordFailure(key, caller.isRetry(), nextProbeTime);
    if (!wasOpen || !caller.isRetry()) {
      flowFailures.allowQuickProbe(now);
    }
  }

  ModelHealth getHealth(String model, int inFlight) {
    return ModelHealth.of(
        model, isOpen(failures), isOpen(throttles), inFlight, consecutiveFailures, lastError);
  }
}
