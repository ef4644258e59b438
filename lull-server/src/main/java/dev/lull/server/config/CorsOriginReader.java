package dev.lull.server.config;

import dev.lull.server.config.yaml.YamlSection;
import dev.lull.server.config.yaml.YamlValue;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@code server.cors_origins}. */
final class CorsOriginReader {
  static final String KEY = "cors_origins";

  private static final Pattern ORIGIN =
      Pattern.compile("\\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\\[[0-9a-f:]+])(:\\d{1,5})?");
  private static final Pattern DEFAULT_PORT = Pattern.compile("http://.*:80|https://.*:443");

  private CorsOriginReader() {}

  /** Returns each origin as a browser sends it in the {@code Origin} header. */
  static Set<String> readFromRoot(YamlSection root) {
    return root
        .getOptional("server")
        .flatMap(server -> server.asSection().getOptional(KEY))
        .map(YamlValue::asList)
        .orElse(List.of())
        .stream()
        .map(CorsOriginReader::parseOrigin)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static String parseOrigin(YamlValue value) {
    String origin = value.asNonBlankString().toLowerCase(Locale.ROOT).replaceFirst("/$", "");
    if (!ORIGIN.matcher(origin).matches()) {
      throw value.newError(
          "expected * or an origin such as https://shop.example, in ASCII and without a path or a wildcard");
    }

    return DEFAULT_PORT.matcher(origin).matches()
        ? origin.substring(0, origin.lastIndexOf(':'))
        : origin;
  }
}
