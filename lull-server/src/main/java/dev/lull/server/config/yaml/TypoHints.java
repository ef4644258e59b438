package dev.lull.server.config.yaml;

import dev.lull.internal.util.NameSuggestions;
import java.util.Collection;
import java.util.Optional;

/** Formats the suggestion in an error about an unknown name. */
final class TypoHints {
  private TypoHints() {}

  /** Suggests the closest of {@code knownNames}, and lists them all unless it is a likely typo. */
  static String formatHint(String name, Collection<String> knownNames) {
    Optional<String> closest = NameSuggestions.findClosest(name, knownNames);
    if (closest.isEmpty()) {
      return "none is defined";
    }
    if (isLikelyTypo(name, closest.get())) {
      return "did you mean \"" + closest.get() + "\"?";
    }
    return "the nearest is \""
        + closest.get()
        + "\" (known: "
        + String.join(", ", knownNames)
        + ")";
  }

  static boolean isLikelyTypo(String name, String knownName) {
    return NameSuggestions.getEditDistance(name, knownName) <= (knownName.length() < 4 ? 1 : 2);
  }
}
