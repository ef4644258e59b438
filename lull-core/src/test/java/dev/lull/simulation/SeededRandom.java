package dev.lull.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The source of all random choices of one seed. */
final class SeededRandom {
  private final SplittableRandom generator;

  SeededRandom(long seed) {
    this.generator = new SplittableRandom(seed);
  }

  /** Returns a value from {@code min} to {@code max}, both inclusive. */
  int nextInt(int min, int max) {
    return generator.nextInt(min, max + 1);
  }

  Duration nextDuration(int min, int max) {
    return Duration.ofMillis(nextInt(min, max));
  }

  Duration pickDuration(Integer... choices) {
    return Duration.ofMillis(pickValue(choices));
  }

  boolean isOneIn(int denominator) {
    return generator.nextInt(denominator) == 0;
  }

  boolean isWithinPercent(int percent) {
    return generator.nextInt(100) < percent;
  }

  @SafeVarargs
  final <T> T pickValue(T... choices) {
    return choices[generator.nextInt(choices.length)];
  }

  <T> T pickElement(List<T> choices) {
    return choices.get(generator.nextInt(choices.size()));
  }

  /**
   * Returns about half of {@code choices}, and at least one. A seed with few kinds of fault injects
   * each often, which reaches states that a uniform mix rarely does (swarm testing).
   */
  <T> List<T> pickSubset(Collection<T> choices) {
    List<T> subset = new ArrayList<>(choices);
    subset.removeIf(choice -> generator.nextBoolean());
    return subset.isEmpty() ? pickSubset(choices) : subset;
  }

  SplittableRandom splitGenerator() {
    return generator.split();
  }

  <T> List<T> shuffleCopy(List<T> values) {
    List<T> shuffled = new ArrayList<>(values);
    Collections.shuffle(shuffled, new Random(generator.nextLong()));
    return shuffled;
  }
}
