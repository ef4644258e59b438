package dev.lull.internal.execution;

import dev.lull.internal.storage.StoredDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.annotation.Nullable;

/**
 * A request to an external system, made in leased attempts: a model call, a tool call or a
 * delivery.
 *
 * <p>An attempt and its {@link Lease} are committed before the request is made. Only the result
 * that carries the lease's token ends it; if the lease expires first, any node ends it instead.
 * Waiting holds no lease, so any node can make the next attempt.
 */
@StoredDocument
public abstract class Call {
  /** The states of a call. */
  public enum State {
    /** The next attempt can start. */
    READY,
    /** Waiting for a permit. */
    QUEUED,
    /** Waiting for a circuit breaker to allow an attempt. */
    HELD,
    /** Waiting for the spend to be below its limits. */
    SPEND_LIMITED,
    /** An attempt is in flight. */
    RUNNING,
    /** Waiting until a time before a retry. */
    BACKOFF,
    /** Like {@link #BACKOFF}, but not charged to a budget, since the provider is throttling. */
    THROTTLED,
    SUCCEEDED,
    FAILED
  }

  private State state = State.READY;

  /** The start of the wait if {@link #isQueued}; its end if it is for a time. */
  private long waitTime;

  /** Present exactly while {@code RUNNING}. */
  private @Nullable Lease lease;

  protected List<AttemptRecord> attempts = new ArrayList<>();

  public final State getState() {
    return state;
  }

  public final List<AttemptRecord> getAttempts() {
    return List.copyOf(attempts);
  }

  /** Whether the call waits for a resource, and so has a position in its queue. */
  public final boolean isQueued() {
    return state == State.QUEUED || state == State.HELD || state == State.SPEND_LIMITED;
  }

  private boolean isDelayed() {
    return state == State.BACKOFF || state == State.THROTTLED;
  }

  /** Whether an attempt may start at {@code now}, given a permit. */
  public final boolean isDue(long now) {
    return state == State.READY || isQueued() || (isDelayed() && now >= waitTime);
  }

  protected final long getQueuedSince() {
    return waitTime;
  }

  /** Moves to a state that has neither a time nor a lease. */
  public final void transitionTo(State next) {
    state = next;
    waitTime = 0;
    lease = null;
  }

  /** Moves to a state that {@link #isQueued}, and keeps its position if it has one. */
  public final void enqueue(State next, long now) {
    waitTime = isQueued() ? waitTime : now;
    state = next;
  }

  /** Moves to {@code BACKOFF} or {@code THROTTLED}. */
  public final void delayUntil(State next, long time) {
    state = next;
    waitTime = time;
  }

  /** Records an attempt before it is made. */
  public final void startAttempt(AttemptRecord attempt, Lease attemptLease) {
    transitionTo(State.RUNNING);
    lease = attemptLease;
    attempts.add(attempt);
  }

  /** Records the outcome of the attempt in flight, releases its lease and returns the attempt. */
  public final AttemptRecord endAttempt(UnaryOperator<AttemptRecord> setOutcome) {
    transitionTo(State.READY);
    return updateAttempt(attempts.size(), setOutcome);
  }

  /** Replaces an attempt, numbered from 1, and returns the replacement. */
  public final AttemptRecord updateAttempt(int number, UnaryOperator<AttemptRecord> change) {
    attempts.set(number - 1, change.apply(attempts.get(number - 1)));
    return attempts.get(number - 1);
  }

  /** The fencing check: returns the lease if a result that carries {@code token} still counts. */
  public final Optional<Lease> findLease(long token) {
    return Optional.ofNullable(lease).filter(current -> current.getToken() == token);
  }

  /** Returns the lease of an attempt whose node has crashed or frozen. */
  public final Optional<Lease> findExpiredLease(CommandContext context) {
    return Optional.ofNullable(lease).filter(current -> current.hasExpired(context));
  }

  /** Declares the lease or the delay. A queued call also needs a timer on its resource. */
  protected final void declareAttemptTimers(TimerSet timers) {
    if (lease != null) {
      timers.retainLease(lease);
    } else if (isDelayed()) {
      timers.scheduleAt(waitTime);
    }
  }
}
