package dev.lull.connectors.internal.tool;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the parts of a secret value that a server can echo without the rest. */
public final class SecretParts {
  private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:@]*:([^/@]+)@");

  /** Group 1 of each is a part. */
  private static final List<Pattern> PART_PATTERNS =
      List.of(
          // The credentials after an authentication scheme, such as Bearer.
          Pattern.compile("^\\w+ +(\\S+)$"),
          // The value of a cookie or parameter.
          Pattern.compile("\\w=\"?([^=;,&\"\\s][^;,&\"\\s]*)"),
          URL_PASSWORD,
          // Each line, because a process's log is redacted line by line.
          Pattern.compile("(.+)"));

  private SecretParts() {}

  /** Returns {@code value} and its parts. */
  public static Stream<String> splitValue(String value) {
    Stream<String> parts = PART_PATTERNS.stream().flatMap(pattern -> findParts(pattern, value));
    return Stream.concat(Stream.of(value), parts).map(String::strip);
  }

  public static Stream<String> findUrlPasswords(String text) {
    return findParts(URL_PASSWORD, text);
  }

  private static Stream<String> findParts(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1));
  }
}
