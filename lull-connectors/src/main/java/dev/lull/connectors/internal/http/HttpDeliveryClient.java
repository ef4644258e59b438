package dev.lull.connectors.internal.http;

import dev.lull.connectors.internal.http.TransportException.Kind;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.SendException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Executes one destination's sends, and classifies each failure by whether delivery is possible.
 */
public final class HttpDeliveryClient {
  private final AsyncHttpClient transport;
  private final Redactor redactor;

  public HttpDeliveryClient(AsyncHttpClient transport, Redactor redactor) {
    this.transport = transport;
    this.redactor = redactor;
  }

  /**
   * Returns a response of any status, or fails with a {@link SendException} if none is received.
   */
  public CompletableFuture<HttpResult> execute(
      HttpRequestSpec request, CompletionStage<Void> cancelled) {
    return transport
        .send(request.setPartitionKey(this), cancelled)
        .exceptionally(
            failure -> {
              throw mapTransportError(Exceptions.unwrapCause(failure));
            });
  }

  /**
   * Returns {@code response} if its status is 2xx, and throws a {@link SendException} otherwise.
   */
  public HttpResult requireSuccess(HttpResult response) {
    if (!response.isSuccess()) {
      throw classifyFailure(response);
    }
    return response;
  }

  /** Converts a non-2xx {@code response} to a failure with a redacted message. */
  public SendException classifyFailure(HttpResult response) {
    int status = response.getStatus();
    String message = describeFailure(response);
    if (status == 429 || status == 503) {
      return SendException.notDelivered(message, response.getRetryAfter());
    }
    return status >= 500
        ? SendException.unsure(message, response.getRetryAfter())
        : SendException.rejected(message);
  }

  /** Returns the status and the start of the body of {@code response}, redacted. */
  public String describeFailure(HttpResult response) {
    String body = response.getText();
    return redactor.formatReason(
        "HTTP " + response.getStatus() + (body.isBlank() ? "" : ": " + body));
  }

  private SendException mapTransportError(Throwable failure) {
    String message = redactor.formatReason(String.valueOf(failure.getMessage()));
    boolean isNeverSent =
        failure instanceof TransportException
            && ((TransportException) failure).getKind() == Kind.NEVER_SENT;
    SendException mapped =
        isNeverSent
            ? SendException.notDelivered(message, null)
            : SendException.unsure(message, null);
    mapped.initCause(failure);
    return mapped;
  }
}
