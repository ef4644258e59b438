package dev.lull.bench.comparison;

/** The rows that compare two variants, in report order. */
public enum ComparisonCase {
  TWO_NODES(Variant.LULL_TWO_NODES, Variant.LULL_TURNS),
  TURNS(Variant.LULL_TURNS, Variant.BASELINE_TURNS),
  STEPS(Variant.LULL_STEPS, Variant.BASELINE_STEPS),
  EMBEDDED(Variant.LULL_SQLITE, Variant.BASELINE_TURNS),
  PUNCTUALITY(Variant.BASELINE_LATENESS, Variant.LULL_LATENESS),
  HTTP(Variant.LULL_HTTP, Variant.BASELINE_STEPS),
  GROWTH(Variant.LULL_GROWN, Variant.LULL_TURNS);

  final Variant numerator;
  final Variant denominator;

  ComparisonCase(Variant numerator, Variant denominator) {
    this.numerator = numerator;
    this.denominator = denominator;
  }

  /** Returns true if the row runs by default and prints a {@code ratio} line. */
  public boolean hasRatio() {
    return this != TWO_NODES;
  }
}
