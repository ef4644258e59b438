package dev.lull.connectors.channel;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** A webhook request from a chat service. Check it with {@link Channel#isAuthentic} before use. */
public final class Callback {
  private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(5);

  private final String method;
  private final Function<String, Optional<String>> headers;
  private final Function<String, Optional<String>> query;
  private final byte[] body;
  private final Instant receivedAt = Instant.now();

  /**
   * Wraps a request, and records the current time as its arrival time.
   *
   * @param method the HTTP method in upper case
   * @param headers finds a header by its case-insensitive name
   * @param query finds a query parameter
   * @param body the unmodified request body, which the signature covers
   */
  public Callback(
      String method,
      Function<String, Optional<String>> headers,
      Function<String, Optional<String>> query,
      byte[] body) {
    this.method = method;
    this.headers = headers;
    this.query = query;
    this.body = body;
  }

  /** Returns whether the HTTP method is GET. */
  public boolean isGet() {
    return method.equals("GET");
  }

  /** Returns the header {@code name}, or "" if it is missing. */
  public String header(String name) {
    return headers.apply(name).orElse("");
  }

  /** Returns the query parameter {@code name}, or "" if it is missing. */
  public String query(String name) {
    return query.apply(name).orElse("");
  }

  /** Returns the request body. The array is not a copy. */
  public byte[] body() {
    return body;
  }

  /**
   * Parses the body.
   *
   * @throws dev.lull.LullException if it is not JSON
   */
  public JsonNode json() {
    return Json.parse(body);
  }

  /**
   * Returns whether {@code timestamp}, in Unix seconds, is within 5 minutes of the arrival time.
   * This limits the replay of a signed request.
   */
  public boolean isRecent(String timestamp) {
    return timestamp.matches("[0-9]{1,12}")
        && Math.abs(receivedAt.getEpochSecond() - Long.parseLong(timestamp))
            <= MAX_CLOCK_SKEW.toSeconds();
  }
}
