package dev.lull.view;

/** The result of an {@link Attempt}: a model call or a send. */
public enum Outcome {
  /** Still in flight. */
  OPEN,
  /** A complete, valid answer, or a delivered send. */
  OK,
  /** A connection failure, throttling, a server error or an empty answer. Lull retries. */
  TRANSIENT,
  /** No complete answer within the timeout. Lull retries. */
  TIMEOUT,
  /** The calling node stopped or lost its lease. Lull retries. */
  INTERRUPTED,
  /** The provider rejected the request. Lull fails over to the next model. */
  PERMANENT,
  /** An invalid API key or no credit. Lull fails over. */
  ACCOUNT,
  /** The answer failed validation. Lull requests a repair if allowed, and then fails over. */
  INVALID,
  /** The answer is incomplete. Lull fails over. */
  TRUNCATED,
  /** The model refused to answer. Lull does not fail over. */
  REFUSED,
  /** Lull cancelled the call, because its answer was no longer needed. */
  CANCELLED,
  /** A send failed temporarily and delivered nothing. Lull retries. */
  NOT_DELIVERED,
  /** The receiver permanently rejected a send. */
  REJECTED,
  /** A send may or may not have been delivered. */
  UNSURE;

  /** Returns whether this outcome counts towards opening the model's circuit breaker. */
  public boolean countsTowardsCircuitBreaker() {
    return this == TRANSIENT || this == TIMEOUT || this == ACCOUNT;
  }
}
