package dev.lull.connectors.internal.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Tool.Effect;
import dev.lull.connectors.internal.http.AsyncHttpClient;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.http.TransportException;
import dev.lull.internal.util.Exceptions;
import dev.lull.spi.ToolException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Executes one receiver's requests, and classifies each failure by whether the tool may have run.
 */
public final class ToolHttpClient {
  private final AsyncHttpClient transport;
  private final Redactor redactor;

  public ToolHttpClient(AsyncHttpClient transport, Redactor redactor) {
    this.transport = transport;
    this.redactor = redactor;
  }

  /** Returns a response of any status, or fails with a {@link ToolException} if there is none. */
  public CompletableFuture<HttpResult> execute(
      HttpRequestSpec request, Effect effect, CompletionStage<Void> cancelled) {
    if (effect == Effect.WRITE) {
      request.useNewConnection();
    }
    return transport
        .send(request.setPartitionKey(this), cancelled)
        .exceptionally(
            failure -> {
              throw mapTransportError((TransportException) Exceptions.unwrapCause(failure));
            });
  }

  /** Converts a non-2xx {@code response} to a failure with a redacted message. */
  public ToolException classifyFailure(HttpResult response, Effect effect) {
    int status = response.getStatus();
    JsonNode body = readBody(response);
    String text = body.isTextual() ? body.asText() : body.toString();
    String message = "HTTP " + status + (text.isBlank() ? "" : ": " + redactor.redactError(text));
    // An idempotent receiver responds with 409 while it processes another request with that key.
    if (status == 408 || status == 429 || (status == 409 && effect == Effect.IDEMPOTENT)) {
      return ToolException.notDelivered(redactor.formatReason(message), response.getRetryAfter());
    }
    // A form handler redirects with 302 or 303 after it has acted, and a login page before.
    if (status >= 500 || ((status == 302 || status == 303) && effect != Effect.READ)) {
      return ToolException.unsure(redactor.formatReason(message), response.getRetryAfter());
    }
    return new ToolException(message);
  }

  /** Returns the redacted body: its JSON value, or else its text. */
  public JsonNode readBody(HttpResult response) {
    if (response.isTruncated()) {
      String text = redactor.removePartialSecret(redactor.redactOutput(response.getText()));
      return TextNode.valueOf(text + "… [the response body is incomplete]");
    }
    JsonNode json = response.parseJson();
    return redactor.redactOutput(
        json.isMissingNode() ? TextNode.valueOf(response.getText()) : json);
  }

  private ToolException mapTransportError(TransportException failure) {
    String message = redactor.formatReason(String.valueOf(failure.getMessage()));
    return failure.getKind() == TransportException.Kind.NEVER_SENT
        ? ToolException.notDelivered(message, null)
        : ToolException.unsure(message, null);
  }
}
