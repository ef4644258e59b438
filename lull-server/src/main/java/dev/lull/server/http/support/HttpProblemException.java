package dev.lull.server.http.support;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.internal.util.Exceptions;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.Health;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An error with an HTTP status. A handler throws it to send that error response. */
public final class HttpProblemException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(HttpProblemException.class);

  private final int status;
  private final String detail;
  private final List<String> errors;

  /** {@code detail} names the cause and is sent to the client. */
  public HttpProblemException(int status, String detail) {
    this(status, detail, List.of());
  }

  private HttpProblemException(int status, String detail, List<String> errors) {
    // No stack trace: rejecting a request must stay cheap when the node is overloaded.
    super(detail, null, false, false);
    this.status = status;
    this.detail = detail;
    this.errors = errors;
  }

  /** Converts {@code failure}. An unexpected exception is logged, and its message is hidden. */
  public static HttpProblemException fromFailure(Throwable failure) {
    Throwable cause = Exceptions.unwrapCause(failure);
    if (cause instanceof HttpProblemException) {
      return (HttpProblemException) cause;
    }
    if (cause instanceof LullException) {
      LullException lullException = (LullException) cause;
      String detail = String.valueOf(lullException.getMessage());
      return new HttpProblemException(
          toHttpStatus(lullException.kind()), detail, lullException.details());
    }
    LOG.error("A request failed", cause);
    return new HttpProblemException(500, "Lull failed unexpectedly; its log has the cause");
  }

  /** Throws a 503 error unless the node is ready. */
  public static void requireReady(Health health) {
    String problem = health.problem();
    if (problem != null) {
      throw new HttpProblemException(503, problem);
    }
  }

  public int getStatus() {
    return status;
  }

  public String getDetail() {
    return detail;
  }

  /** Returns the schema validation errors, if any. */
  public List<String> getErrors() {
    return errors;
  }

  /** Returns an RFC 7807 response. */
  public ApiResponse toResponse() {
    ObjectNode body =
        Json.object()
            .put("type", "about:blank")
            .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
            .put("status", status)
            .put("detail", detail);
    if (!errors.isEmpty()) {
      errors.forEach(body.putArray("errors")::add);
    }
    return ApiResponse.of(status, "application/problem+json", JsonCodec.toBytes(body));
  }

  /** Returns the error without a detail that may describe the node or its database. */
  HttpProblemException hideInternalDetail() {
    boolean isInternal = status == 409 || status >= 500;
    return isInternal
        ? new HttpProblemException(status, "the conversation is unavailable; try again later")
        : this;
  }

  private static int toHttpStatus(LullException.Kind kind) {
    switch (kind) {
      case INVALID:
        return 422;
      case TOO_LARGE:
        return 413;
      case NOT_FOUND:
        return 404;
      case CONFLICT:
        return 409;
      case NO_OUTPUT:
        return 424;
      case OVERLOADED:
        return 429;
      case UNAVAILABLE:
        return 503;
    }
    throw new AssertionError(kind);
  }
}
