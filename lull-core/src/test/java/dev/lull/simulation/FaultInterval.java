package dev.lull.simulation;

import javax.annotation.Nullable;

/** A time interval in which an injected fault can delay work. */
final class FaultInterval {
  final Fault fault;

  /** Null if the fault affects all nodes. */
  final @Nullable Node node;

  final long startedAt;
  final long endsAt;

  FaultInterval(Fault fault, @Nullable Node node, long startedAt, long durationMs) {
    this.fault = fault;
    this.node = node;
    this.startedAt = startedAt;
    this.endsAt = startedAt + durationMs;
  }
}
