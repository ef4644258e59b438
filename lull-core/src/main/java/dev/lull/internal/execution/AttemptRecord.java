package dev.lull.internal.execution;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import dev.lull.Model;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.model.ModelCallResult;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.spi.Observation;
import dev.lull.view.Attempt;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/** One stored attempt of a call. It is never mutated, so several documents may share it. */
@StoredDocument
public final class AttemptRecord implements Cloneable {
  private @Nullable String model;
  private Outcome outcome = Outcome.OPEN;
  private long at;
  private @Nullable Long durationMs;
  private @Nullable String error;
  private @Nullable TokenCounts usage;
  private @Nullable BigDecimal cost;
  private @Nullable String upstreamModel;
  private boolean probe;

  private static final class TokenCounts {
    private long inputTokens;
    private long outputTokens;

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    private long cachedInputTokens;

    Usage toView() {
      return Usage.of(inputTokens, outputTokens).withCachedInputTokens(cachedInputTokens);
    }
  }

  @AutoValue
  @JsonInclude(JsonInclude.Include.NON_NULL)
  abstract static class View implements Attempt {}

  /** An attempt in flight. {@code model} is null for a send. */
  public static AttemptRecord start(long now, @Nullable String model, boolean isProbe) {
    AttemptRecord attempt = new AttemptRecord();
    attempt.at = now;
    attempt.model = model;
    attempt.probe = isProbe;
    return attempt;
  }

  /** Returns a copy that ended at {@code now}. */
  public AttemptRecord withOutcome(Outcome result, @Nullable String message, long now) {
    AttemptRecord copy = copy();
    copy.outcome = result;
    copy.error = message;
    copy.durationMs = Math.max(0, now - at);
    return copy;
  }

  /** Returns a copy with the usage of {@code result}, at the prices of {@code calledModel}. */
  public AttemptRecord withUsage(ModelCallResult result, Model calledModel) {
    AttemptRecord copy = copy();
    Usage tokens = result.getUsage();
    if (tokens != null) {
      TokenCounts counts = new TokenCounts();
      counts.inputTokens = tokens.inputTokens();
      counts.outputTokens = tokens.outputTokens();
      counts.cachedInputTokens = tokens.cachedInputTokens();
      copy.usage = counts;
      copy.cost = calledModel.calculateCost(tokens);
    }
    copy.upstreamModel = result.getUpstreamModel();
    return copy;
  }

  /** Returns a copy with the usage of its late answer, unless it has usage already. */
  public AttemptRecord withUsageFrom(AttemptRecord lateAnswer) {
    if (usage != null) {
      return this;
    }
    AttemptRecord copy = copy();
    copy.usage = lateAnswer.usage;
    copy.cost = lateAnswer.cost;
    return copy;
  }

  /** Returns a copy that is a probe. */
  public AttemptRecord asProbe() {
    AttemptRecord copy = copy();
    copy.probe = true;
    return copy;
  }

  private AttemptRecord copy() {
    try {
      return (AttemptRecord) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  public @Nullable String getModel() {
    return model;
  }

  public Outcome getOutcome() {
    return outcome;
  }

  public long getStartedAt() {
    return at;
  }

  public long getDurationMs() {
    return Objects.requireNonNullElse(durationMs, 0L);
  }

  public @Nullable String getError() {
    return error;
  }

  /** Whether this probe found the model unavailable, which does not count as an attempt. */
  public boolean isFailedProbe() {
    return probe && (outcome.countsTowardsCircuitBreaker() || outcome == Outcome.INTERRUPTED);
  }

  /** Describes this attempt of the turn, run or delivery {@code id} for observers. */
  public Observation.Builder toObservation(Observation.Kind kind, ResourceName owner, PublicId id) {
    return Observation.builder(kind, owner.getName(), id.toString())
        .target(model)
        .outcome(outcome)
        .duration(Duration.ofMillis(getDurationMs()))
        .usage(usage == null ? null : usage.toView())
        .cost(cost);
  }

  public Attempt toView() {
    return new AutoValue_AttemptRecord_View(
        model,
        outcome,
        Instant.ofEpochMilli(at),
        durationMs,
        error,
        usage == null ? null : usage.toView(),
        cost,
        upstreamModel,
        probe ? true : null);
  }

  /** Converts a list of records to an immutable list of views. */
  public static List<Attempt> toViews(List<AttemptRecord> attempts) {
    Attempt[] views = new Attempt[attempts.size()];
    Arrays.setAll(views, index -> attempts.get(index).toView());
    return List.of(views);
  }
}
