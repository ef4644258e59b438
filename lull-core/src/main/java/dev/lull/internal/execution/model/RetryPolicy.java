package dev.lull.internal.execution.model;

import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Backoff;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.TimeBudget;
import dev.lull.view.Outcome;
import java.util.EnumSet;
import java.util.Objects;

/** Selects the action after a failed attempt: a retry, a repair, a smaller prompt or failover. */
final class RetryPolicy {
  /**
   * The maximum charge for the time from a result to its commit. More indicates a database outage.
   */
  private static final long MAX_COMMIT_LAG_MS = 1000;

  /** With the default backoff, these cover about 17 minutes of throttling. */
  private static final int MAX_UNCOUNTED_THROTTLES = 10;

  private final CommandContext context;
  private final ModelCall call;
  private final TimeBudget budget;
  private final ExecutionOwner owner;
  private final Flow<?> flow;

  RetryPolicy(CommandContext context, ModelCall call, TimeBudget budget, ExecutionOwner owner) {
    this.context = context;
    this.call = call;
    this.budget = budget;
    this.owner = owner;
    this.flow = owner.getConfig().getFlow();
  }

  /** Handles the failure of the call's last attempt. */
  void onAttemptFailed(ModelCallResult result) {
    AttemptRecord attempt = call.findLastAttempt().orElseThrow();
    chargeBudget(attempt);
    Model model =
        flow.models().stream()
            .filter(candidate -> candidate.name().equals(attempt.getModel()))
            .findFirst()
            .orElse(null);
    if (attempt.isFailedProbe()) {
      budget.releaseModelBudget();
    } else if (model != null && !call.isPinned()) {
      call.heldSince = 0;
      if (scheduleRetry(model, result)) {
        return;
      }
      failOver(model, result);
    } else if (model == null && !ModelCall.RETRYABLE_OUTCOMES.contains(result.getOutcome())) {
      // The model was removed during the call. Another node or a later reload may still have it.
      markFailed(Objects.requireNonNull(attempt.getModel()), result);
    }
    if (result.getOutcome() == Outcome.PERMANENT || result.getOutcome() == Outcome.ACCOUNT) {
      context.raiseAlert(
          result.getOutcome() + " error from model " + attempt.getModel(),
          Objects.requireNonNullElse(result.getCode(), "no error code") + ", in " + owner.getId());
    }
  }

  void chargeBudget(AttemptRecord attempt) {
    boolean isHeld = attempt.isFailedProbe() && call.heldSince != 0;
    if (attempt.getOutcome() != Outcome.INTERRUPTED && !isHeld) {
      long chargedMs =
          context.getTimeMs() - Math.max(attempt.getStartedAt(), owner.getTimeoutStart());
      budget.charge(Math.max(0, Math.min(chargedMs, call.timeoutMs + MAX_COMMIT_LAG_MS)));
    }
  }

  /** Returns whether {@code model} will be called again. */
  private boolean scheduleRetry(Model model, ModelCallResult result) {
    if (result.isContextOverflow()) {
      boolean isShrunk = hasBudgetFor(0) && owner.shrinkHistory(model.name());
      if (isShrunk) {
        call.fenceAttempts(); // A late answer to the larger prompt must not confirm the new limit.
      }
      return isShrunk;
    }
    if (result.isStall()
        && call.getRemainingModels(flow).stream().anyMatch(other -> other != model)) {
      call.stalledModels.remove(model.name());
      call.stalledModels.add(model.name());
      return true;
    }
    if (result.getOutcome() == Outcome.INVALID) {
      int maxRepairs = flow instanceof Step ? ((Step<?, ?>) flow).repairs() : 0;
      call.repair = RepairPrompt.of(model.name(), result);
      return call.countAttempts(model, EnumSet.of(Outcome.INVALID)) <= maxRepairs
          && hasBudgetFor(0);
    }
    return ModelCall.RETRYABLE_OUTCOMES.contains(result.getOutcome())
        && (scheduleThrottledRetry(model, result) || scheduleBackoff(model, result));
  }

  /**
   * A backlog is what exceeds a provider's rate limit, so throttling sends queued work back to the
   * queue. It costs no attempt, unless another model can take the work.
   */
  private boolean scheduleThrottledRetry(Model model, ModelCallResult result) {
    if (!result.isThrottled()
        || !call.wasQueued
        || call.throttleCount == MAX_UNCOUNTED_THROTTLES
        || call.getRemainingModels(flow).stream().anyMatch(other -> other != model)) {
      return false;
    }
    long delayMs = calculateDelayMs(call.throttleCount + 1, result);
    long retryAt = context.getTimeMs() + delayMs;
    if (delayMs > owner.getFallbackDelay(true).toMillis()
        || (budget.getDeadline() != 0 && retryAt >= budget.getDeadline())) {
      return false;
    }
    call.throttleCount++;
    call.updateAttempt(call.getAttemptCount(), AttemptRecord::asProbe);
    call.delayUntil(Call.State.THROTTLED, retryAt);
    return true;
  }

  private boolean scheduleBackoff(Model model, ModelCallResult result) {
    if (call.getRemainingAttempts(model, flow) <= 0) {
      return false;
    }
    long delayMs =
        calculateDelayMs(call.countAttempts(model, ModelCall.RETRYABLE_OUTCOMES), result);
    if (!hasBudgetFor(delayMs)) {
      return false;
    }
    budget.charge(delayMs);
    call.delayUntil(Call.State.BACKOFF, context.getTimeMs() + delayMs);
    return true;
  }

  private long calculateDelayMs(int failureCount, ModelCallResult result) {
    long backoffMs =
        Backoff.calculateDelayMs(failureCount, flow.backoff().toMillis(), context.getRandom());
    return Math.max(backoffMs, Backoff.toRetryAfterMs(result.getRetryAfter()));
  }

  private boolean hasBudgetFor(long delayMs) {
    return delayMs + FlowConfig.MIN_CALL_DURATION_MS
        <= budget.getModelRemainingMs(flow, context.getTimeMs());
  }

  /** A refusal ends the call, so that no other model answers what one has refused. */
  private void markFailed(String modelName, ModelCallResult result) {
    call.markFailed(modelName);
    if (result.getOutcome() == Outcome.REFUSED) {
      flow.models().forEach(model -> call.markFailed(model.name()));
    }
  }

  private void failOver(Model model, ModelCallResult result) {
    call.repair = null;
    markFailed(model.name(), result);
    call.misconfiguredModelCount += result.isConfigurationError() ? 1 : 0;

    PromptRejection earlier = call.rejection;
    PromptRejection.of(model.name(), result)
        .filter(
            rejection ->
                earlier == null
                    || (earlier.getKind() == PromptRejection.Kind.SERVER_ERROR
                        && rejection.getKind() != earlier.getKind()))
        .ifPresent(rejection -> call.rejection = rejection);
  }
}
