package dev.lull.connectors.internal.channel;

import static dev.lull.internal.util.Preconditions.checkSetting;

import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.HttpDeliveryClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** An HTTP client for one service. Calls fail with a {@link SendException} that omits the token. */
public final class ChatServiceClient {
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(8);
  private static final Duration DOWNLOAD_TIMEOUT = Duration.ofSeconds(60);

  private final HttpUrl baseUrl;
  private final String token;
  private final Redactor redactor;
  private final HttpDeliveryClient deliveryClient;

  public ChatServiceClient(HttpTransport transport, String url, String token) {
    this.baseUrl = HttpUrl.parse(url);
    this.token = token;
    this.redactor = Redactor.of(baseUrl, token);
    this.deliveryClient = new HttpDeliveryClient(transport, redactor);
  }

  /** Returns {@code value}, or throws if it is blank or is not a valid header value. */
  public static String requireSecret(String name, String value) {
    checkSetting(!value.isBlank(), name, name + " must not be blank");
    return HttpRequestSpec.requireHeaderValue(name, value);
  }

  /** Appends {@code path}, which is already percent-encoded, to the base URL. */
  public HttpUrl resolvePath(String path) {
    return baseUrl.appendPath(path);
  }

  /**
   * Downloads a file URL from the service with the bearer token, or throws if its host must not
   * receive the token.
   *
   * @param domains the domains that are trusted over HTTPS, in addition to the base URL's origin
   */
  public CompletionStage<byte[]> downloadFromTrustedHost(
      String url, int maxBytes, String... domains) {
    HttpUrl parsed = HttpUrl.parse(url);
    String host = parsed.getHost().toLowerCase(Locale.ROOT);
    boolean isSameOrigin =
        host.equalsIgnoreCase(baseUrl.getHost())
            && parsed.getPort() == baseUrl.getPort()
            && parsed.isSecure() == baseUrl.isSecure();
    boolean isInDomain = Stream.of(domains).anyMatch(domain -> host.endsWith("." + domain));
    if (!isSameOrigin && !(isInDomain && parsed.isSecure())) {
      throw createRejectedError("file host " + parsed + " is not a trusted host of the service");
    }
    return downloadFile(HttpRequestSpec.get(parsed).setBearerToken(token), maxBytes);
  }

  /** Executes a send, whose timeout the engine enforces. Returns a response of any status. */
  public CompletionStage<HttpResult> send(HttpRequestSpec request, Outgoing outgoing) {
    return deliveryClient.execute(request, outgoing.cancelled());
  }

  /** Executes {@code request} with the default timeout. Returns a response of any status. */
  public CompletionStage<HttpResult> execute(HttpRequestSpec request) {
    return execute(request, REQUEST_TIMEOUT);
  }

  /** Executes {@code request} with {@code timeout}. Returns a response of any status. */
  public CompletionStage<HttpResult> execute(HttpRequestSpec request, Duration timeout) {
    return deliveryClient.execute(request.setTimeout(timeout), new CompletableFuture<>());
  }

  /** Returns the body of a 2xx response, or fails if it exceeds {@code maxBytes}. */
  public CompletionStage<byte[]> downloadFile(HttpRequestSpec request, int maxBytes) {
    return requestFile(request, maxBytes).thenApply(response -> requireSuccess(response).getBody());
  }

  /** Returns a response of any status, or fails if its body exceeds {@code maxBytes}. */
  public CompletionStage<HttpResult> requestFile(HttpRequestSpec request, int maxBytes) {
    return execute(request.setMaxResponseBytes(maxBytes), DOWNLOAD_TIMEOUT);
  }

  /** Returns {@code response} if its status is 2xx, and throws otherwise. */
  public HttpResult requireSuccess(HttpResult response) {
    return deliveryClient.requireSuccess(response);
  }

  /** Classifies {@code response} by status. An unparseable 2xx has an unknown outcome. */
  public SendException classifyFailure(HttpResult response) {
    return response.isSuccess()
        ? createUnsureError("unexpected response body: " + response.getText())
        : deliveryClient.classifyFailure(response);
  }

  public SendException createNotDeliveredError(String reason, @Nullable Duration retryAfter) {
    return SendException.notDelivered(redactor.formatReason(reason), retryAfter);
  }

  public SendException createRejectedError(String reason) {
    return SendException.rejected(redactor.formatReason(reason));
  }

  public SendException createUnsureError(String reason) {
    return SendException.unsure(redactor.formatReason(reason), null);
  }
}
