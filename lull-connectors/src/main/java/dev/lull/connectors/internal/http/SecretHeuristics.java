package dev.lull.connectors.internal.http;

import java.util.regex.Pattern;

/** Distinguishes a random token in a URL, such as {@code Xk29fj3Ldk20aQ}, from a readable name. */
final class SecretHeuristics {
  private static final Pattern ALPHANUMERIC_RUN = Pattern.compile("[a-zA-Z0-9]{12,}");

  /** A boundary between a letter and a digit, or an isolated capital. Names have few of these. */
  private static final Pattern CLASS_TRANSITION =
      Pattern.compile("[a-zA-Z](?=[0-9])|[0-9](?=[a-zA-Z])|(?<=[a-z])[A-Z](?=[A-Z])");

  private static final int MIN_TRANSITIONS = 5;

  /** A number, or a capitalized word of one or two letters. Tokens have many of these. */
  private static final Pattern SHORT_FRAGMENT = Pattern.compile("[A-Z][a-z]?(?![a-z])|[0-9]+");

  private static final int MIN_TOKEN_CHARS = 20;
  private static final Pattern HEX_OR_UUID = Pattern.compile("(?:-?\\p{XDigit}){24}");

  private SecretHeuristics() {}

  static boolean isLikelyToken(String urlComponent) {
    return HEX_OR_UUID.matcher(urlComponent).find()
        || ALPHANUMERIC_RUN
            .matcher(urlComponent)
            .results()
            .anyMatch(run -> hasHighEntropy(run.group()));
  }

  private static boolean hasHighEntropy(String run) {
    long fragmentCount = SHORT_FRAGMENT.matcher(run).results().count();
    return CLASS_TRANSITION.matcher(run).results().count() >= MIN_TRANSITIONS
        || (run.length() >= MIN_TOKEN_CHARS && fragmentCount * 4 >= run.length());
  }
}
