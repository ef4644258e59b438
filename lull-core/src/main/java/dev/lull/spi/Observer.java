package dev.lull.spi;

/**
 * Receives this node's events after they are committed. Use it only for metrics: observations are
 * dropped if the observer lags far behind, and are lost in a crash.
 */
@FunctionalInterface
public interface Observer {

  /** Handles one observation. Calls are sequential and in order. */
  void observe(Observation observation);
}
