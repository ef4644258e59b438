package dev.lull.internal.execution.model;

import dev.lull.Bot;
import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.Step;
import dev.lull.internal.config.FlowConfig;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.config.SpendLimits.ScopedLimit;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.FinishedCall;
import dev.lull.internal.execution.FinishedCall.Result;
import dev.lull.internal.execution.Lease;
import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.PermitSource.Admission;
import dev.lull.internal.execution.TimeBudget;
import dev.lull.internal.execution.tool.ToolPrompt;
import dev.lull.internal.execution.usage.UsageEstimate;
import dev.lull.internal.storage.UsageKey;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Observation;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * Advances a {@link ModelCall}: chooses the model of the next attempt, or waits for one. {@link
 * RetryPolicy} handles a failed attempt. Together they are Lull's only retry layer. A method
 * returns a value only when the call has finished.
 */
public final class ModelCallPolicy {
  private static final String BUDGET_SPENT = "the time budget is spent";

  private static final Duration LOW_PRIORITY_HOLD = Duration.ofDays(3650);

  private final CommandContext context;
  private final ModelCall call;
  private final TimeBudget budget;
  private final ExecutionOwner owner;
  private final Flow<?> flow;
  private final ResourceName flowName;
  private final long now;
  private final Supplier<Optional<ToolPrompt>> buildToolPrompt;

  public ModelCallPolicy(
      CommandContext context,
      ModelCall call,
      TimeBudget budget,
      ExecutionOwner owner,
      Supplier<Optional<ToolPrompt>> buildToolPrompt) {
    this.context = context;
    this.call = call;
    this.budget = budget;
    this.owner = owner;
    this.flow = owner.getConfig().getFlow();
    this.flowName = owner.getOwnerConfig().getName();
    this.now = context.getTimeMs();
    this.buildToolPrompt = buildToolPrompt;
  }

  /** Handles the result of the attempt in flight, or the valid answer of one that timed out. */
  public Optional<FinishedCall> onResult(AttemptToken token, ModelCallResult result) {
    UnaryOperator<AttemptRecord> setOutcome =
        attempt ->
            attempt
                .withOutcome(result.getOutcome(), result.getError(), now)
                .withUsage(result, token.getModel());
    if (result.getOutcome() == Outcome.OK && call.getState() == Call.State.RUNNING) {
      new RetryPolicy(context, call, budget, owner)
          .chargeBudget(call.findLastAttempt().orElseThrow());
    }
    Optional<Lease> lease = call.findLease(token.getLeaseToken());
    if (lease.isPresent()) {
      lease.get().offerForReuse(context);
      emitObservation(Observation.Kind.ATTEMPT, call.endAttempt(setOutcome));
    } else {
      call.cancelAttempt(context, flowName, owner.getId(), "an earlier attempt answered first");
      emitObservation(
          Observation.Kind.LATE_RESPONSE_USED,
          call.updateAttempt(token.getAttemptNumber(), setOutcome));
    }
    if (result.getOutcome() != Outcome.OK) {
      return onAttemptFailed(result);
    }
    finish(Call.State.SUCCEEDED);
    return Optional.of(FinishedCall.ofAnswer(result, token.getModel().name()));
  }

  /** Ends the attempt in flight as interrupted. */
  public Optional<FinishedCall> onLeaseExpired(Lease lease) {
    String error = lease.describeExpiry();
    emitObservation(
        Observation.Kind.ATTEMPT,
        call.endAttempt(attempt -> attempt.withOutcome(Outcome.INTERRUPTED, error, now)));
    call.fenceAttempts();
    return onAttemptFailed(ModelCallResult.of(Outcome.INTERRUPTED, error));
  }

  private void emitObservation(Observation.Kind kind, AttemptRecord attempt) {
    context.emitObservation(attempt.toObservation(kind, flowName, owner.getId()));
  }

  private Optional<FinishedCall> onAttemptFailed(ModelCallResult result) {
    if (result.isRenderFailure()) {
      return fail(Result.ABORTED, "the configuration does not fit the stored input");
    }
    new RetryPolicy(context, call, budget, owner).onAttemptFailed(result);
    return call.isPinned()
        ? fail(
            Result.ABORTED,
            "the turn was pinned and may have acted, so it is neither retried nor answered by a rule")
        : Optional.empty();
  }

  /** Starts the next attempt if it is due, and a model is available. */
  public Optional<FinishedCall> advance() {
    if (!call.isDue(now)) {
      return Optional.empty();
    }
    boolean hasBudget = budget.getRemainingMs(flow, now) >= FlowConfig.MIN_CALL_DURATION_MS;
    if (call.getRemainingModels(flow).isEmpty() && !(hasBudget && reducePrompt())) {
      // A run can be redriven after the fix. A user is waiting for a turn, so a rule may answer it.
      if (flow instanceof Step && call.misconfiguredModelCount >= flow.models().size()) {
        return fail(Result.ABORTED, "every model's provider rejected its configuration");
      }
      boolean isTransient =
          call.findLastAttempt()
              .filter(last -> ModelCall.RETRYABLE_OUTCOMES.contains(last.getOutcome()))
              .isPresent();
      // A rejection remains only if no budget was left to try a reduced prompt.
      return fail(
          isTransient ? Result.FAILED_TRANSIENTLY : Result.FAILED_PERMANENTLY,
          call.rejection != null ? BUDGET_SPENT : "no model gave a usable answer");
    }
    if (!hasBudget) {
      return fail(Result.FAILED_TRANSIENTLY, BUDGET_SPENT);
    }
    if (hasHoldExpiredDuringProbe()) {
      return failAsUnavailable();
    }
    Optional<ScopedLimit> reachedLimit =
        context
            .getConfig()
            .getSpendLimits()
            .findLimit(
                flowName,
                owner.getSpendingFlow(),
                limit -> context.getUsage().hasReached(limit, now));
    return reachedLimit.isPresent() ? waitForSpendLimit(reachedLimit.get()) : startOrWait();
  }

  /** A user is waiting for a turn, so a rule answers it at once. Any other work stays queued. */
  private Optional<FinishedCall> waitForSpendLimit(ScopedLimit limit) {
    if (flow instanceof Bot && !call.isPinned() && owner.findFallbackOutput().isPresent()) {
      return fail(Result.FAILED_TRANSIENTLY, limit + " is reached");
    }
    call.heldSince = 0;
    enqueue(Call.State.SPEND_LIMITED, null);
    return Optional.empty();
  }

  /**
   * Probes that hang could otherwise extend a hold forever. A model that was never called may be
   * available by now, or newly configured.
   */
  private boolean hasHoldExpiredDuringProbe() {
    return !call.isQueued()
        && call.heldSince != 0
        && now >= call.heldUntil
        && call.getRemainingModels(flow).stream()
            .map(Model::name)
            .allMatch(call.listAttemptedModels()::contains);
  }

  /** Gives the model that rejected the prompt another attempt, if the owner can omit content. */
  private boolean reducePrompt() {
    PromptRejection rejection = call.rejection;
    call.rejection = null;
    if (rejection == null || !owner.omitContent(rejection)) {
      return false;
    }
    call.failedModels.remove(rejection.getModel());
    if (rejection.getKind() == PromptRejection.Kind.SERVER_ERROR) {
      call.extraRetries.add(rejection.getModel());
    }
    call.fenceAttempts(); // A late answer to an earlier prompt says nothing about the reduced one.
    budget.releaseModelBudget();
    return !call.getRemainingModels(flow).isEmpty();
  }

  /** Uses the first model whose circuit breaker allows it. A skipped model remains a candidate. */
  private Optional<FinishedCall> startOrWait() {
    List<Model> models = call.getRemainingModels(flow);
    boolean isThrottled = false;
    ToolPrompt tools = buildToolPrompt.get().orElse(null);
    for (int index = 0; index < models.size(); index++) {
      Model model = models.get(index);
      ResourceName resource = ResourceName.of(model);
      Prompt prompt = owner.buildPrompt(model.name());
      Permit permit =
          Permit.of(
              resource,
              prompt.getSizeChars() + (tools == null ? 0 : tools.getSizeChars()),
              ModelCaller.of(
                  owner.getOwnerConfig(),
                  resource,
                  call.isRetry(model, owner),
                  owner.isLowPriority()));
      Admission admission = context.tryAcquirePermit(permit, call.isQueued());
      if (admission == Admission.NO_PERMIT) {
        call.heldSince = 0;
        enqueue(Call.State.QUEUED, model.name());
        return Optional.empty();
      }
      if (admission == Admission.GRANTED || admission == Admission.PROBE) {
        budget.allocateToModel(model, index + 1 < models.size(), flow, now);
        startAttempt(model, prompt, tools, permit, admission == Admission.PROBE);
        return Optional.empty();
      }
      isThrottled |= admission == Admission.THROTTLED;
    }
    return reducePrompt() ? startOrWait() : waitForCircuitBreaker(isThrottled);
  }

  private void enqueue(Call.State state, @Nullable String model) {
    call.enqueue(state, now);
    call.queuedFor = model;
    call.wasQueued = true;
  }

  /**
   * Waits for a model to be available, so that a backlog does not become dead letters or fallbacks.
   */
  private Optional<FinishedCall> waitForCircuitBreaker(boolean isThrottled) {
    if (call.heldSince == 0) {
      call.heldSince = now;
    }
    Duration maxHold =
        owner.findFallbackOutput().isPresent()
            ? owner.getFallbackDelay(isThrottled)
            : flow.holdFor();
    call.heldUntil =
        call.heldSince + (owner.isLowPriority() ? LOW_PRIORITY_HOLD : maxHold).toMillis();
    if (now >= call.heldUntil) {
      return failAsUnavailable();
    }
    enqueue(Call.State.HELD, null);
    return Optional.empty();
  }

  private void startAttempt(
      Model model, Prompt prompt, @Nullable ToolPrompt tools, Permit permit, boolean isProbe) {
    call.queuedFor = null;
    call.heldSince = isProbe ? call.heldSince : 0;
    call.timeoutMs = calculateTimeoutMs(model);
    Lease lease = Lease.acquire(context, flowName);
    call.startAttempt(AttemptRecord.start(now, model.name(), isProbe), lease);
    AttemptToken token =
        AttemptToken.of(
            owner.getId(),
            flowName,
            model,
            call.getAttemptCount(),
            lease.getToken(),
            now,
            recordEstimate(model, prompt, tools));
    String idempotencyKey = call.buildIdempotencyKey(owner.getId(), model);
    List<ChatMessage> repair = call.repair == null ? List.of() : call.repair.toMessages(model);
    Supplier<Optional<String>> system = owner.prepareSystemPrompt();
    Supplier<ModelRequest.Builder> request =
        () ->
            addSystemAndRepairMessages(
                prompt.render().idempotencyKey(idempotencyKey).attempt(token.getAttemptNumber()),
                system.get().orElse(null),
                repair);
    long timeoutMs = call.timeoutMs + Math.max(0, owner.getTimeoutStart() - now);
    context
        .getActions()
        .getModelCalls()
        .add(
            ModelCallTask.of(
                token,
                permit,
                timeoutMs,
                request,
                owner.getValidator(),
                tools,
                owner.isStreaming()));
  }

  private UsageEstimate recordEstimate(Model model, Prompt prompt, @Nullable ToolPrompt tools) {
    String step =
        Objects.requireNonNullElse(owner.getSpendingFlow().getNameIf(ResourceName.Kind.STEP), "");
    long promptChars =
        prompt.getBillableChars()
            + Objects.requireNonNullElse(flow.system(), "").length()
            + (tools == null ? 0 : tools.getSizeChars());
    return context
        .getUsage()
        .recordStart(UsageKey.of(now, flowName.toString(), step, model.name()), model, promptChars);
  }

  /** Without a configured timeout, the model's budget is divided among its remaining attempts. */
  private long calculateTimeoutMs(Model model) {
    long modelBudgetMs = budget.getModelRemainingMs(flow, now);
    Duration configured = model.timeout();
    long defaultMs =
        Math.max(
            modelBudgetMs / call.getRemainingAttempts(model, flow),
            FlowConfig.MIN_CALL_DURATION_MS);
    return Math.min(modelBudgetMs, configured == null ? defaultMs : configured.toMillis());
  }

  private static ModelRequest.Builder addSystemAndRepairMessages(
      ModelRequest.Builder request, @Nullable String system, List<ChatMessage> repair) {
    List<ChatMessage> messages = new ArrayList<>();
    if (system != null) {
      messages.add(ChatMessage.of(ChatMessage.Role.SYSTEM, system));
    }
    messages.addAll(request.build().messages());
    messages.addAll(repair);
    return request.messages(Collections.unmodifiableList(messages)).system(system).repair(repair);
  }

  private Optional<FinishedCall> failAsUnavailable() {
    return fail(
        Result.FAILED_TRANSIENTLY,
        "every model's breaker is open, or its provider is throttling it");
  }

  private Optional<FinishedCall> fail(Result result, String summary) {
    finish(Call.State.FAILED);
    String lastAttempt =
        call.findLastAttempt()
            .map(
                last ->
                    "; the last attempt, on "
                        + last.getModel()
                        + ", was "
                        + last.getOutcome()
                        + ": "
                        + last.getError())
            .orElse("");
    return Optional.of(FinishedCall.ofFailure(result, summary + lastAttempt));
  }

  private void finish(Call.State state) {
    call.transitionTo(state);
    call.timeoutMs = 0;
    call.repair = null;
    call.rejection = null;
  }
}
