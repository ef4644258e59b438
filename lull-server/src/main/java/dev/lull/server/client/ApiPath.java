package dev.lull.server.client;

import static dev.lull.internal.util.Preconditions.checkArgument;

import dev.lull.connectors.internal.http.HttpUrl;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** An immutable URL path and query. Ids and values are percent-encoded. */
public final class ApiPath {
  private final String encoded;

  private ApiPath(String encoded) {
    this.encoded = encoded;
  }

  /** Creates a path from a template such as {@code /v1/runs/%s}, with one id per {@code %s}. */
  public static ApiPath of(String template, String... ids) {
    Object[] segments = Stream.of(ids).map(id -> encodeComponent("a name or id", id)).toArray();
    return new ApiPath(String.format(template, segments));
  }

  /** Returns this path with the query parameter appended, or unchanged if {@code value} is null. */
  public ApiPath withParameter(String name, @Nullable Object value) {
    if (value == null) {
      return this;
    }
    String separator = encoded.contains("?") ? "&" : "?";
    return new ApiPath(encoded + separator + name + "=" + encodeComponent(name, value.toString()));
  }

  @Override
  public String toString() {
    return encoded;
  }

  /** Rejects empty text, because an empty filter (an unset shell variable) would match all. */
  private static String encodeComponent(String parameterName, String text) {
    checkArgument(!text.isEmpty(), parameterName + " is empty");
    return HttpUrl.encodeComponent(text);
  }
}
