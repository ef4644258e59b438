package dev.lull.simulation;

import java.util.Optional;

/** Runs consecutive seeds until one violates an invariant. */
final class SeedRunner {
  static final int DEFAULT_SEED_COUNT = 1500;

  /** A failed seed and its first violation. */
  static final class SeedFailure {
    final long seed;
    final AssertionError violation;

    SeedFailure(long seed, AssertionError violation) {
      this.seed = seed;
      this.violation = violation;
    }

    @Override
    public String toString() {
      return "Seed " + seed + " violates " + violation.getMessage();
    }
  }

  private SeedRunner() {}

  static Optional<SeedFailure> findFirstFailure(
      long firstSeed, int seedCount, CoverageCounters coverage) {
    for (long seed = firstSeed; seed < firstSeed + seedCount; seed++) {
      Optional<AssertionError> violation = new Simulation(seed, coverage, false).run();
      if (violation.isPresent()) {
        return Optional.of(new SeedFailure(seed, violation.get()));
      }
    }
    return Optional.empty();
  }

  /**
   * Runs seeds without Maven, and prints the first failure, if any. Exits with status 1 on a
   * failure.
   *
   * @param args the first seed and the seed count
   */
  public static void main(String[] args) {
    if (args.length != 2) {
      throw new IllegalArgumentException("usage: SeedRunner FIRST_SEED SEED_COUNT");
    }
    long firstSeed = Long.parseLong(args[0]);
    int seedCount = Integer.parseInt(args[1]);
    Optional<SeedFailure> failure = findFirstFailure(firstSeed, seedCount, new CoverageCounters());
    System.out.println(
        failure
            .map(SeedFailure::toString)
            .orElse("Seeds " + firstSeed + " to " + (firstSeed + seedCount - 1) + " passed"));
    System.exit(failure.isPresent() ? 1 : 0);
  }
}
