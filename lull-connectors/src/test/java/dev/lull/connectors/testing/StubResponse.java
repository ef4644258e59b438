package dev.lull.connectors.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletionStage;

/** The response of a {@link StubHttpServer} to one request. */
@FunctionalInterface
public interface StubResponse {

  /** Writes the response. Runs on the server's event loop. */
  void respond(HttpServerRequest request);

  /** Returns a response without a body. */
  static StubResponse ofStatus(int status) {
    return request -> request.response().setStatusCode(status).end();
  }

  /** Returns a JSON response. Single quotes in {@code body} become double quotes. */
  static StubResponse ofJson(int status, String body) {
    return ofBytes(status, "application/json", body.replace('\'', '"').getBytes(UTF_8));
  }

  static StubResponse ofText(int status, String body) {
    return ofBytes(status, "text/plain", body.getBytes(UTF_8));
  }

  static StubResponse ofBytes(int status, String contentType, byte[] body) {
    return request ->
        request
            .response()
            .setStatusCode(status)
            .putHeader("Content-Type", contentType)
            .end(Buffer.buffer(body));
  }

  static StubResponse neverRespond() {
    return request -> {};
  }

  /** Sends the headers and the first byte of the body, and never completes it. */
  static StubResponse stallBody() {
    return request -> request.response().putHeader("Content-Length", "100").write("{");
  }

  /** Reads the request, then closes the connection. */
  static StubResponse closeConnection() {
    return request -> request.connection().close();
  }

  default StubResponse withHeader(String name, String value) {
    return request -> {
      request.response().putHeader(name, value);
      respond(request);
    };
  }

  /** Returns a response that is written after {@code trigger} completes. */
  default StubResponse delayUntil(CompletionStage<?> trigger) {
    return request ->
        Future.fromCompletionStage(trigger, Vertx.currentContext())
            .onComplete(ignored -> respond(request));
  }
}
