package dev.lull.internal.execution.model;

import dev.lull.Flow;
import dev.lull.Model;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.execution.AttemptRecord;
import dev.lull.internal.execution.Call;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.ExecutionOwner;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.execution.TimerSet;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.spi.Observation;
import dev.lull.view.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;

/**
 * The stored state of one request for an answer, across retries, models and tool rounds. {@link
 * ModelCallPolicy} advances it. It refers to models by name, so it survives a change of the
 * configured list.
 */
@StoredDocument
public final class ModelCall extends Call {
  /** The outcomes after which the same request may succeed. */
  static final Set<Outcome> RETRYABLE_OUTCOMES =
      EnumSet.of(Outcome.TRANSIENT, Outcome.TIMEOUT, Outcome.INTERRUPTED);

  /** The models that will not be called again. */
  List<String> failedModels = new ArrayList<>();

  /** The models whose stream has stalled, in that order. They are retried after all others. */
  List<String> stalledModels = new ArrayList<>();

  /** How many failed models did so with a configuration error. */
  int misconfiguredModelCount;

  /** The model whose permit the call waits for, while it is {@code QUEUED}. */
  @Nullable String queuedFor;

  boolean wasQueued;

  /**
   * The start and the end of the wait for any model to be available. They persist through failed
   * probes; otherwise they are 0 unless the call is {@code HELD}.
   */
  long heldSince;

  long heldUntil;

  /** The maximum time that the attempt in flight is charged for. */
  long timeoutMs;

  /** The throttled attempts that were not counted. */
  int throttleCount;

  /** A model's name for each retry that was added for a reduced prompt. */
  List<String> extraRetries = new ArrayList<>();

  @Nullable RepairPrompt repair;
  @Nullable PromptRejection rejection;

  private boolean pinned;

  /** The number of the last attempt that was pinned, or 0. */
  private int pinnedAttempt;

  private int redriveCount;

  /** The number of attempts before the last redrive. They count towards no limit. */
  private int attemptsBeforeRedrive;

  /** The number of attempts before the current tool round. They count towards no limit. */
  private int attemptsBeforeRound;

  /** Attempts up to this number can no longer win with a late answer. */
  private int lastFencedAttempt;

  /** Returns a new call that keeps this one's attempts as history. */
  public ModelCall createRedrive() {
    ModelCall redrive = new ModelCall();
    redrive.attempts = attempts;
    redrive.redriveCount = redriveCount + 1;
    redrive.attemptsBeforeRedrive = attempts.size();
    redrive.fenceAttempts();
    return redrive;
  }

  /** Resets the attempt limits after a tool round. A model that has failed is not called again. */
  public void startNextRound() {
    transitionTo(State.READY);
    attemptsBeforeRound = attempts.size();
    extraRetries.clear();
    throttleCount = 0;
    heldSince = 0;
    fenceAttempts();
  }

  /** Whether the call has ever waited for a permit or a circuit breaker. */
  public boolean wasQueued() {
    return wasQueued;
  }

  /** Whether the call waits without using its budget. A held call does so during its probes too. */
  public boolean isWaiting() {
    return isQueued() || getState() == State.THROTTLED || heldSince != 0;
  }

  /** Whether the attempt with this number is in flight. */
  public boolean isRunningAttempt(int number) {
    return getState() == State.RUNNING && number == attempts.size();
  }

  /** Whether an attempt may have performed an external action, so that no other may follow it. */
  public boolean isPinned() {
    return pinned;
  }

  /** Whether the attempt in flight is pinned, as opposed to one of an earlier tool round. */
  public boolean isAttemptPinned() {
    return pinnedAttempt == attempts.size();
  }

  /** Makes the attempt in flight the last, and the only one whose answer counts. */
  public void pin() {
    pinned = true;
    pinnedAttempt = attempts.size();
    fenceAttempts();
  }

  /** Stops the attempts so far from winning with a late answer. */
  public void fenceAttempts() {
    lastFencedAttempt = attempts.size();
  }

  /** Whether the token's attempt timed out and may still win. */
  public boolean acceptsLateAnswer(AttemptToken token) {
    return containsAttempt(token)
        && token.getAttemptNumber() > lastFencedAttempt
        && attempts.get(token.getAttemptNumber() - 1).getOutcome() == Outcome.TIMEOUT;
  }

  /** The start time distinguishes an attempt of an expired run that had the same id. */
  private boolean containsAttempt(AttemptToken token) {
    return token.getAttemptNumber() <= attempts.size()
        && attempts.get(token.getAttemptNumber() - 1).getStartedAt() == token.getStartedAt();
  }

  /**
   * Adds an ignored answer's usage to its attempt, and returns whether this call has that attempt.
   */
  public boolean recordLateUsage(AttemptToken token, AttemptRecord lateAnswer) {
    boolean hasAttempt = containsAttempt(token);
    if (hasAttempt) {
      updateAttempt(token.getAttemptNumber(), attempt -> attempt.withUsageFrom(lateAnswer));
    }
    return hasAttempt;
  }

  /** Ends the attempt in flight, if there is one. */
  public void cancelAttempt(CommandContext context, ResourceName flow, PublicId id, String reason) {
    if (getState() == State.RUNNING) {
      context.emitObservation(
          endAttempt(attempt -> attempt.withOutcome(Outcome.CANCELLED, reason, context.getTimeMs()))
              .toObservation(Observation.Kind.ATTEMPT, flow, id));
    }
  }

  int getAttemptCount() {
    return attempts.size();
  }

  private List<AttemptRecord> getCountedAttempts() {
    return attempts.subList(Math.max(attemptsBeforeRedrive, attemptsBeforeRound), attempts.size());
  }

  Optional<AttemptRecord> findLastAttempt() {
    return getCountedAttempts().isEmpty()
        ? Optional.empty()
        : Optional.of(attempts.get(attempts.size() - 1));
  }

  /** Counts the attempts on {@code model} with one of {@code outcomes}, except failed probes. */
  int countAttempts(Model model, Set<Outcome> outcomes) {
    int count = 0;
    for (AttemptRecord attempt : getCountedAttempts()) {
      if (outcomes.contains(attempt.getOutcome())
          && !attempt.isFailedProbe()
          && model.name().equals(attempt.getModel())) {
        count++;
      }
    }
    return count;
  }

  /** The attempts that {@code model} may still get, repairs aside. */
  int getRemainingAttempts(Model model, Flow<?> flow) {
    return 1
        + flow.retries()
        + Collections.frequency(extraRetries, model.name())
        - countAttempts(model, RETRYABLE_OUTCOMES);
  }

  /** The models that were attempted, in the order of their first attempts. */
  List<String> listAttemptedModels() {
    Set<String> models = new LinkedHashSet<>();
    getCountedAttempts().forEach(attempt -> models.add(attempt.getModel()));
    return new ArrayList<>(models);
  }

  /**
   * The models that may still be called: the one that is being retried, then the others in their
   * configured order.
   */
  List<Model> getRemainingModels(Flow<?> flow) {
    String current =
        findLastAttempt()
            .filter(last -> !last.isFailedProbe())
            .map(AttemptRecord::getModel)
            .orElse(null);
    List<Model> remaining = new ArrayList<>();
    for (Model model : flow.models()) {
      if (!failedModels.contains(model.name()) && getRemainingAttempts(model, flow) > 0) {
        remaining.add(model.name().equals(current) ? 0 : remaining.size(), model);
      }
    }
    if (!stalledModels.isEmpty()) {
      remaining.sort(Comparator.comparingInt(model -> stalledModels.indexOf(model.name())));
    }
    return remaining;
  }

  void markFailed(String modelName) {
    if (!failedModels.contains(modelName)) {
      failedModels.add(modelName);
    }
  }

  /** Whether the input may be what makes {@code model} fail. */
  boolean isRetry(Model model, ExecutionOwner owner) {
    for (AttemptRecord attempt : getCountedAttempts()) {
      if (attempt.getOutcome().countsTowardsCircuitBreaker()
          && model.name().equals(attempt.getModel())) {
        return true;
      }
    }
    return owner.hasFailedBefore();
  }

  /** The key is the same for each retry of one prompt on one model. */
  String buildIdempotencyKey(PublicId id, Model model) {
    int promptRevision =
        extraRetries.size()
            + countAttempts(model, EnumSet.of(Outcome.INVALID, Outcome.PERMANENT, Outcome.REFUSED));
    return id
        + "-"
        + redriveCount
        + "-"
        + listAttemptedModels().indexOf(model.name())
        + "-"
        + promptRevision
        + (attemptsBeforeRound == 0 ? "" : "-" + attemptsBeforeRound);
  }

  /** Declares what the call waits for. {@code deadline} is 0 if there is none. */
  public void declareTimers(TimerSet timers, ExecutionOwner owner, long deadline) {
    declareAttemptTimers(timers);
    if (!isQueued()) {
      return;
    }
    long position = deadline == 0 ? getQueuedSince() : TimerRecord.toPriorityPosition(deadline);
    if (deadline != 0) {
      timers.scheduleAt(deadline);
    }
    if (getState() == State.SPEND_LIMITED) {
      timers.scheduleOnResource(TimerQueueName.Kind.SPEND, owner.getSpendingFlow(), position);
      return;
    }
    if (getState() == State.HELD) {
      timers.scheduleAt(heldUntil);
    }
    for (Model model : getRemainingModels(owner.getConfig().getFlow())) {
      boolean isAwaitedPermit = model.name().equals(queuedFor);
      // A model before the awaited one was unavailable, and may recover first.
      TimerQueueName.Kind kind =
          isAwaitedPermit
              ? TimerQueueName.Kind.SLOT
              : isRetry(model, owner) ? TimerQueueName.Kind.RETRY : TimerQueueName.Kind.RECOVERY;
      timers.scheduleOnResource(
          owner.isLowPriority() ? TimerQueueName.Kind.SPARE : kind,
          ResourceName.of(model),
          position);
      if (isAwaitedPermit) {
        break;
      }
    }
  }
}
