package dev.lull.internal.execution;

/** Grants this node's permits. A granted permit must be used by an attempt or released. */
public interface PermitSource {

  /** The result of a request for a permit. */
  enum Admission {
    GRANTED,
    /** Granted, to test a model whose breaker is open or that is throttled. */
    PROBE,
    NO_PERMIT,
    /** The model's breaker is open. */
    CIRCUIT_OPEN,
    /** The provider keeps throttling the model, and its next probe is not due. */
    THROTTLED
  }

  /**
   * Requests a permit without blocking.
   *
   * @param wasQueued whether the work was queued for it; new work does not overtake a backlog
   */
  Admission tryAcquire(Permit permit, boolean wasQueued);

  /** Returns a permit that was granted. */
  void release(Permit permit);
}
