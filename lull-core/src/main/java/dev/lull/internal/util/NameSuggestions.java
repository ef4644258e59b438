package dev.lull.internal.util;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Suggests a correction for a misspelled name. */
public final class NameSuggestions {
  private NameSuggestions() {}

  /**
   * Returns the candidate with the smallest edit distance to {@code name}, the first if several.
   */
  public static Optional<String> findClosest(String name, Collection<String> candidates) {
    return candidates.stream()
        .min(Comparator.comparingInt(candidate -> getEditDistance(name, candidate)));
  }

  /** Returns the Levenshtein distance, ignoring case. */
  public static int getEditDistance(String first, String second) {
    int[] row = IntStream.rangeClosed(0, second.length()).toArray();
    for (int i = 0; i < first.length(); i++) {
      int[] previousRow = row;
      row = new int[previousRow.length];
      row[0] = i + 1;
      for (int j = 0; j < second.length(); j++) {
        int substitution = previousRow[j] + (first.regionMatches(true, i, second, j, 1) ? 0 : 1);
        row[j + 1] = Math.min(substitution, Math.min(previousRow[j + 1], row[j]) + 1);
      }
    }
    return row[second.length()];
  }
}
