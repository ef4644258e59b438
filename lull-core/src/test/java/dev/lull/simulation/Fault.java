package dev.lull.simulation;

/** The faults that are injected into a node, the database or a provider. */
enum Fault {
  /** The process is killed and replaced. */
  CRASH(100),
  /** The process is suspended, often for longer than the lease duration. */
  FREEZE(100),
  /** The node stops gracefully and is replaced. */
  STOP(100),
  /** The node stops gracefully, and its replacement has another configuration. */
  REDEPLOY(100),
  /** The running node gets another configuration. Timing checks still apply. */
  RELOAD(100),
  DATABASE_DOWN(100),
  /** A commit reports failure and is not applied. */
  COMMIT_FAILED(50),
  /** A commit reports failure but is applied. */
  COMMIT_IN_DOUBT(80),
  /** A write fails with a non-retryable error, as for invalid data. */
  STATEMENT_REJECTED(20),
  /** Another node holds the key's lock. */
  KEY_LOCKED(80),
  /** A read exceeds the batch's size limit, and returns only some rows. */
  READ_TRUNCATED(80),
  /** Every call fails, for long enough to open circuit breakers. Timing checks still apply. */
  PROVIDER_DOWN(100),
  /** The providers' rate limits reject every call. */
  PROVIDER_THROTTLED(100);

  /** The probability that an operation fails while the fault is active. */
  final int probabilityPercent;

  Fault(int probabilityPercent) {
    this.probabilityPercent = probabilityPercent;
  }

  boolean isProcessFault() {
    return this == CRASH || this == FREEZE || this == STOP || this == REDEPLOY || this == RELOAD;
  }
}
