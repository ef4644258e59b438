package dev.lull.connectors.internal.http;

import static dev.lull.internal.util.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.LullException;
import dev.lull.internal.util.PercentEncoding;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLEncoder;
import java.util.Optional;
import javax.annotation.Nullable;

/** A parsed http or https URL. It may contain a secret, so {@link #toString} has only its host. */
public final class HttpUrl {
  private final URL origin;
  private final String path;
  private final @Nullable String query;

  private HttpUrl(URL origin, String path, @Nullable String query) {
    this.origin = origin;
    this.path = path;
    this.query = query;
  }

  /**
   * Parses {@code url}. Its user and password, if any, are sent as basic authentication.
   *
   * @throws LullException if {@code url} is invalid. The message does not contain it.
   */
  public static HttpUrl parse(String url) {
    try {
      // URI validates the syntax. URL also accepts a host with an underscore, as containers have.
      URL parsed = new URL(new URI(url).toASCIIString());
      checkArgument(
          parsed.getProtocol().matches("https?"), "url must start with http:// or https://");
      checkArgument(
          !parsed.getHost().isEmpty() && parsed.getPort() != 0 && parsed.getPort() <= 65_535,
          "url must have a host, and any port must be from 1 to 65535");
      return new HttpUrl(parsed, parsed.getPath(), parsed.getQuery());
    } catch (URISyntaxException e) {
      throw LullException.invalid("url is malformed: " + e.getReason());
    } catch (MalformedURLException e) {
      throw LullException.invalid("url must have the form https://host[:port]/path");
    }
  }

  /** Percent-encodes {@code text} as one path segment or query value. */
  public static String encodeComponent(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Returns a copy with {@code suffix}, which starts with a slash and is already encoded. */
  public HttpUrl appendPath(String suffix) {
    return new HttpUrl(origin, path.replaceFirst("/+$", "") + suffix, query);
  }

  /** Returns a copy with an additional query parameter. */
  public HttpUrl withParameter(String name, String value) {
    String parameter = encodeComponent(name) + "=" + encodeComponent(value);
    return new HttpUrl(origin, path, query == null ? parameter : query + "&" + parameter);
  }

  public String getHost() {
    return origin.getHost();
  }

  public int getPort() {
    return origin.getPort() < 0 ? origin.getDefaultPort() : origin.getPort();
  }

  public boolean isSecure() {
    return origin.getProtocol().equals("https");
  }

  /** Returns the encoded path, which may contain a secret. */
  public String getPath() {
    return path;
  }

  /** Returns the encoded query, which may contain a secret, or "". */
  public String getQuery() {
    return query == null ? "" : query;
  }

  String getRequestTarget() {
    return (path.isEmpty() ? "/" : path) + (query == null ? "" : "?" + query);
  }

  /** Returns the decoded {@code user:password}, or null. */
  @Nullable
  String getCredentials() {
    String userInfo = origin.getUserInfo();
    return userInfo == null
        ? null
        : PercentEncoding.decodeComponent(userInfo.contains(":") ? userInfo : userInfo + ":");
  }

  /**
   * Returns the URL's user and password as an {@code Authorization} header value, if it has any.
   */
  public Optional<String> findBasicAuthorization() {
    return Optional.ofNullable(getCredentials())
        .map(value -> "Basic " + HttpRequestSpec.encodeBasicCredentials(value));
  }

  @Override
  public String toString() {
    return origin.getPort() < 0 ? getHost() : getHost() + ":" + getPort();
  }
}
