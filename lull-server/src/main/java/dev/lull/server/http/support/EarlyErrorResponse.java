package dev.lull.server.http.support;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;

/** Sends an error response before the request body has been fully received. */
public final class EarlyErrorResponse {
  private static final long DRAIN_TIMEOUT_MS = 10_000;

  private EarlyErrorResponse() {}

  /**
   * Responds immediately, then discards the rest of the body until a timeout. Many clients read
   * only after they have sent the whole body, so closing the connection would hide the error.
   */
  public static void send(RoutingContext context, ApiResponse response) {
    HttpServerRequest request = context.request();
    if (request.isEnded()) {
      response.writeTo(context.response());
      return;
    }
    Vertx vertx = context.vertx();
    long timerId = vertx.setTimer(DRAIN_TIMEOUT_MS, id -> abortRequest(request));
    request.handler(null).endHandler(end -> vertx.cancelTimer(timerId));
    if (request.version() == HttpVersion.HTTP_1_1 && BodyReader.expectsContinue(request)) {
      // The client may never send the body, and its next request would be parsed as that body.
      response.setHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
    }
    response.writeTo(context.response());
  }

  private static void abortRequest(HttpServerRequest request) {
    if (request.version() == HttpVersion.HTTP_2) {
      // Other requests share the connection.
      request.response().reset();
    } else {
      request.connection().close();
    }
  }
}
