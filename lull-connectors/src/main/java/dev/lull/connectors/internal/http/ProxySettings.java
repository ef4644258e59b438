package dev.lull.connectors.internal.http;

import dev.lull.LullException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Selects an HTTP proxy from {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. A
 * lower-case variable takes precedence. Loopback addresses are never proxied. Immutable.
 */
public final class ProxySettings {
  /** Strict, so that an unescaped character cannot make part of a password parse as the host. */
  private static final Pattern PROXY_URL =
      Pattern.compile("(?i)(?:http://)?((?:[^/?#@]*@)?[^/?#@]+)/?");

  private static final String LOCAL_HOSTS = "localhost,127.0.0.0/8,::1,0.0.0.0,::";

  private final Map<String, String> environment;
  private final List<HostPattern> directHosts;

  /** Reads the proxy variables of {@code environment}, such as {@link System#getenv()}. */
  public ProxySettings(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
    String entries = LOCAL_HOSTS + "," + findVariable("NO_PROXY").orElse("");
    this.directHosts =
        Stream.of(entries.split("[,\\s]+")).map(HostPattern::new).collect(Collectors.toList());
  }

  /**
   * Returns the proxy for {@code target}, or empty for a direct connection. The variable is
   * validated here, so that an invalid one affects only the requests that it applies to.
   *
   * @throws LullException if the variable is invalid. The message does not contain its value.
   */
  public Optional<HttpUrl> findProxy(HttpUrl target) {
    String name = target.isSecure() ? "HTTPS_PROXY" : "HTTP_PROXY";
    return findVariable(name)
        .filter(url -> directHosts.stream().noneMatch(pattern -> pattern.matches(target)))
        .map(url -> parseProxyUrl(name, url));
  }

  private Optional<String> findVariable(String name) {
    return Stream.of(name.toLowerCase(Locale.ROOT), name)
        .map(key -> environment.getOrDefault(key, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  private static HttpUrl parseProxyUrl(String variableName, String url) {
    Matcher authority = PROXY_URL.matcher(url);
    if (!authority.matches()) {
      throw createInvalidUrlError(variableName);
    }
    try {
      return HttpUrl.parse("http://" + authority.group(1));
    } catch (LullException malformed) {
      throw createInvalidUrlError(variableName);
    }
  }

  private static LullException createInvalidUrlError(String variableName) {
    return LullException.invalid(
        variableName
            + " must have the form http://[user:password@]host:port, with user and password"
            + " percent-encoded");
  }
}
