package dev.lull.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * Runs the default seed range. docs/simulation.md has the commands for other ranges and for a
 * replay.
 */
class SimulationTest {
  private static final long FIRST_SEED = Long.getLong("lull.seed", 1);
  private static final int SEED_COUNT =
      Integer.getInteger("lull.seeds", SeedRunner.DEFAULT_SEED_COUNT);
  private static final Path OUTPUT_DIRECTORY = Path.of("target", "simulation");

  @Test
  void preservesInvariantsUnderFaults() throws IOException {
    CoverageCounters coverage = new CoverageCounters();
    Files.createDirectories(OUTPUT_DIRECTORY);
    Optional<SeedRunner.SeedFailure> failure =
        SeedRunner.findFirstFailure(FIRST_SEED, SEED_COUNT, coverage);
    if (failure.isPresent()) {
      throw new AssertionError(describeFailure(failure.get()), failure.get().violation);
    }
    if (SEED_COUNT == 1) {
      writeTrace(FIRST_SEED);
    }
    Files.writeString(OUTPUT_DIRECTORY.resolve("coverage.txt"), coverage.toString());
    if (SEED_COUNT >= SeedRunner.DEFAULT_SEED_COUNT) {
      assertThat(coverage.listUncoveredCases(SEED_COUNT))
          .as("cases that no seed reached")
          .isEmpty();
    }
    System.out.printf("Seeds %d to %d passed%n", FIRST_SEED, FIRST_SEED + SEED_COUNT - 1);
  }

  @Test
  void producesIdenticalTraceForSameSeed() {
    for (long seed = 1; seed <= 20; seed++) {
      assertThat(recordTrace(seed))
          .isEqualTo(recordTrace(seed))
          .isNotEqualTo(recordTrace(seed + 1));
    }
  }

  private static String describeFailure(SeedRunner.SeedFailure failure) throws IOException {
    return String.join(
        "\n",
        failure.toString(),
        "Its trace is in " + writeTrace(failure.seed).toAbsolutePath(),
        "To replay it: mvn -q -Dquick -pl lull-core test -Dtest=SimulationTest -Dlull.seeds=1 -Dlull.seed="
            + failure.seed);
  }

  private static Path writeTrace(long seed) throws IOException {
    return Files.writeString(OUTPUT_DIRECTORY.resolve("seed-" + seed + ".txt"), recordTrace(seed));
  }

  private static String recordTrace(long seed) {
    Simulation simulation = new Simulation(seed, new CoverageCounters(), true);
    String result = simulation.run().map(Throwable::getMessage).orElse("No invariant is violated.");
    return simulation.getTrace() + result + "\n";
  }
}
