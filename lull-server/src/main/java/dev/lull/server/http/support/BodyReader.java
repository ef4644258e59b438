package dev.lull.server.http.support;

import dev.lull.Durations;
import dev.lull.Limits;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Reads one request's body as bytes, whatever its type, within the limits on size, time and memory.
 */
final class BodyReader {
  private static final long NO_TIMER = -1;

  private final ResponseWriter responseWriter;
  private final RequestLimits limits;
  private final Consumer<byte[]> bodyHandler;
  private final HttpServerRequest request;
  private final Vertx vertx;
  private final long declaredLength;
  private Buffer body = Buffer.buffer();
  private long timerId = NO_TIMER;

  BodyReader(ResponseWriter responseWriter, Consumer<byte[]> bodyHandler) {
    this.responseWriter = responseWriter;
    this.limits = responseWriter.getLimits();
    this.bodyHandler = bodyHandler;
    this.request = responseWriter.getContext().request();
    this.vertx = responseWriter.getContext().vertx();
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    this.declaredLength = length == null ? -1 : Long.parseLong(length);
  }

  static boolean expectsContinue(HttpServerRequest request) {
    return request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
  }

  void start() {
    checkBodyLength(declaredLength);
    String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new HttpProblemException(
          415, "send the body uncompressed, without Content-Encoding " + encoding);
    }
    if (request.isEnded()) {
      completeBody();
      return;
    }
    responseWriter.addCleanupAction(this::stopReading);
    request.handler(chunk -> responseWriter.runHandlingErrors(() -> appendChunk(chunk)));
    request.endHandler(end -> responseWriter.runHandlingErrors(this::completeBody));
    if (expectsContinue(request)) {
      request.response().writeContinue();
    }
  }

  private void appendChunk(Buffer chunk) {
    checkBodyLength((long) body.length() + chunk.length());
    responseWriter.chargeBodyChunk(chunk.getBytes());
    body.appendBuffer(chunk);
    // Most bodies arrive in one chunk and need no timer.
    if (timerId == NO_TIMER && body.length() != declaredLength) {
      Duration timeout = limits.getBodyTimeout();
      String message = "the body did not arrive within " + Durations.format(timeout);
      timerId =
          vertx.setTimer(
              timeout.toMillis(),
              id -> responseWriter.sendError(new HttpProblemException(408, message)));
    }
  }

  private void completeBody() {
    byte[] bytes = body.getBytes();
    stopReading();
    bodyHandler.accept(bytes);
  }

  private void stopReading() {
    body = Buffer.buffer(0);
    if (timerId != NO_TIMER) {
      vertx.cancelTimer(timerId);
    }
  }

  private static void checkBodyLength(long length) {
    if (length > Limits.BODY_BYTES) {
      throw new HttpProblemException(
          413, "the body is larger than " + Limits.BODY_BYTES + " bytes");
    }
  }
}
