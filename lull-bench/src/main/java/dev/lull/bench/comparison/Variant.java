package dev.lull.bench.comparison;

/** An engine and workload in the numerator or denominator of a ratio, in first-round order. */
enum Variant {
  LULL_SQLITE,
  BASELINE_TURNS,
  LULL_TURNS,
  LULL_GROWN,
  LULL_TWO_NODES,
  LULL_STEPS,
  BASELINE_STEPS,
  LULL_HTTP,
  LULL_LATENESS,
  BASELINE_LATENESS;

  boolean isBaseline() {
    return this == BASELINE_TURNS || this == BASELINE_STEPS || this == BASELINE_LATENESS;
  }

  /** Returns true if its rate derives from the baseline's throughput, which is measured first. */
  boolean isFixedRate() {
    return this == LULL_LATENESS || this == BASELINE_LATENESS;
  }
}
