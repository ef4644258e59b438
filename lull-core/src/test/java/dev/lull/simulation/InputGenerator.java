package dev.lull.simulation;

import java.util.List;

/** Generates the text of a seed's messages and runs. A third of the seeds have failing inputs. */
final class InputGenerator {
  private static final int FAILING_PERCENT = 20;

  private final SeededRandom random;
  private final List<InputKind> failingKinds;

  InputGenerator(SeededRandom random) {
    this.random = random;
    this.failingKinds = random.isOneIn(3) ? random.pickSubset(InputKind.FAILING) : List.of();
  }

  boolean canGenerate(InputKind kind) {
    return failingKinds.contains(kind);
  }

  String generateText() {
    return !failingKinds.isEmpty() && random.isWithinPercent(FAILING_PERCENT)
        ? random.pickElement(failingKinds).text
        : random.pickValue(InputKind.PLAIN, InputKind.MATCHES_RULE).text;
  }
}
