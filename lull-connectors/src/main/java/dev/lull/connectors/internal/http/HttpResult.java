package dev.lull.connectors.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.Json;
import dev.lull.LullException;
import io.vertx.core.MultiMap;
import java.time.Duration;
import java.time.Instant;
import javax.annotation.Nullable;

/** An HTTP response of any status. */
public final class HttpResult {
  private final int status;
  private final MultiMap headers;
  private final byte[] body;
  private final boolean isTruncated;

  HttpResult(int status, MultiMap headers, byte[] body, boolean isTruncated) {
    this.status = status;
    this.headers = headers;
    this.body = body;
    this.isTruncated = isTruncated;
  }

  /** Returns a response with the same headers, and {@code newStatus} and {@code newBody}. */
  public HttpResult withContent(int newStatus, byte[] newBody) {
    return new HttpResult(newStatus, headers, newBody, /* isTruncated= */ false);
  }

  public int getStatus() {
    return status;
  }

  /** Returns whether the status is 2xx. */
  public boolean isSuccess() {
    return status / 100 == 2;
  }

  /** Returns the first header with the case-insensitive {@code name}, or null. */
  public @Nullable String getHeader(String name) {
    return headers.get(name);
  }

  /** Returns the body. The array is not a copy. */
  public byte[] getBody() {
    return body;
  }

  /** Returns whether the end of the body is missing, which the request must have allowed. */
  public boolean isTruncated() {
    return isTruncated;
  }

  public String getText() {
    return new String(body, UTF_8);
  }

  /** Parses the body. Returns a missing node if it is not JSON, such as a proxy's error page. */
  public JsonNode parseJson() {
    try {
      return Json.parse(body);
    } catch (LullException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** Returns the retry delay in the headers, or null if it is absent or malformed. */
  public @Nullable Duration getRetryAfter() {
    return RetryAfterParser.parseHeaders(headers, Instant.now());
  }
}
