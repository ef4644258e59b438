package dev.lull.connectors.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.internal.util.JsonCodec;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.time.Duration;
import java.util.Base64;
import java.util.function.BiConsumer;
import javax.annotation.Nullable;

/** One HTTP request. It is mutable, and must not be modified or reused after it is sent. */
public final class HttpRequestSpec {
  final HttpUrl url;
  final RequestOptions options;
  @Nullable Buffer body;
  @Nullable Duration timeout;
  int maxResponseBytes = Limits.RESPONSE_BYTES;
  boolean truncatesResponse;

  /** Null unless an incomplete body is accepted. */
  @Nullable Duration bodyIdleTimeout;

  boolean needsNewConnection;
  @Nullable BiConsumer<HttpResult, byte[]> chunkListener;
  @Nullable BodyConsumer bodyConsumer;
  Object partitionKey;

  private HttpRequestSpec(HttpMethod method, HttpUrl url) {
    this.url = url;
    this.options =
        new RequestOptions()
            .setMethod(method)
            .setSsl(url.isSecure())
            .setHost(url.getHost())
            .setPort(url.getPort())
            .setURI(url.getRequestTarget())
            .setFollowRedirects(false)
            .putHeader("User-Agent", "Lull");
    this.partitionKey = url.toString();
    url.findBasicAuthorization().ifPresent(value -> options.putHeader("Authorization", value));
  }

  public static HttpRequestSpec of(String method, HttpUrl url) {
    return new HttpRequestSpec(HttpMethod.valueOf(method), url);
  }

  public static HttpRequestSpec get(HttpUrl url) {
    return new HttpRequestSpec(HttpMethod.GET, url);
  }

  public static HttpRequestSpec post(HttpUrl url) {
    return new HttpRequestSpec(HttpMethod.POST, url);
  }

  /**
   * Returns {@code value} if it contains only printable ASCII characters.
   *
   * @throws LullException otherwise. The message contains {@code name} but not {@code value}.
   */
  public static String requireHeaderValue(String name, String value) {
    if (value.chars().anyMatch(character -> character < ' ' || character > '~')) {
      throw LullException.invalid(
              name + " must contain only printable ASCII characters, without line breaks")
          .withSetting(name);
    }
    return value;
  }

  static String encodeBasicCredentials(String credentials) {
    return Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
  }

  /** Sets a header, replacing any of that name. */
  public HttpRequestSpec setHeader(String name, String value) {
    options.putHeader(name, requireHeaderValue(name, value));
    return this;
  }

  public HttpRequestSpec setBearerToken(String token) {
    return setHeader("Authorization", "Bearer " + token);
  }

  public HttpRequestSpec setBody(String contentType, byte[] content) {
    this.body = Buffer.buffer(content);
    return setHeader("Content-Type", contentType);
  }

  /** Sets the body to {@code value}, which is a JSON tree or one of Lull's serializable types. */
  public HttpRequestSpec setJsonBody(Object value) {
    return setBody("application/json", JsonCodec.toBytes(value));
  }

  /** Sets a timeout from connecting to the end of the body. The default is none. */
  public HttpRequestSpec setTimeout(Duration value) {
    this.timeout = value;
    return this;
  }

  /**
   * Identifies the caller, such as one model. Stalled responses with one {@code key} cannot block
   * those with another. The default is the URL's host and port.
   */
  public HttpRequestSpec setPartitionKey(Object key) {
    this.partitionKey = key;
    return this;
  }

  /** Sets the body size above which the request fails. Default: {@link Limits#RESPONSE_BYTES}. */
  public HttpRequestSpec setMaxResponseBytes(int value) {
    this.maxResponseBytes = value;
    return this;
  }

  /**
   * Truncates a body above {@code maxBytes} instead of failing, for callers that use the status.
   */
  public HttpRequestSpec truncateResponseAt(int maxBytes) {
    this.truncatesResponse = true;
    return setMaxResponseBytes(maxBytes);
  }

  /**
   * Returns the body received so far, instead of failing, once the status has arrived. A body of
   * which nothing arrives for {@code idleTimeout} ends there too.
   */
  public HttpRequestSpec acceptIncompleteBody(Duration idleTimeout) {
    this.bodyIdleTimeout = idleTimeout;
    return this;
  }

  /**
   * Bypasses the pool, for a request that cannot be repeated. If the server closes a pooled
   * connection just as it is reused, the client cannot tell whether the request arrived.
   */
  public HttpRequestSpec useNewConnection() {
    this.needsNewConnection = true;
    return this;
  }

  /**
   * Also passes each chunk of the body to {@code listener} as it arrives, on an event loop. The
   * first argument has the response's status and headers.
   */
  public HttpRequestSpec setChunkListener(BiConsumer<HttpResult, byte[]> listener) {
    this.chunkListener = listener;
    return this;
  }

  /** Passes the body of a 2xx response to {@code consumer}, which may keep it out of the result. */
  public HttpRequestSpec setBodyConsumer(@Nullable BodyConsumer consumer) {
    this.bodyConsumer = consumer;
    return this;
  }
}
