package dev.lull.connectors.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;

/** One request that a {@link StubHttpServer} received. */
public final class RecordedRequest {
  private final HttpServerRequest request;
  private final byte[] body;
  private final int clientPort;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  RecordedRequest(HttpServerRequest request, byte[] body) {
    this.request = request;
    this.body = body;
    this.clientPort = request.remoteAddress().port(); // A closed connection has no address.
    request.connection().closeHandler(closed::complete);
  }

  public String getMethod() {
    return request.method().name();
  }

  /** Returns the raw path and query. */
  public String getUri() {
    return request.uri();
  }

  public String getPath() {
    return request.path();
  }

  /** Returns the query parameter {@code name}, or null. */
  public String getParameter(String name) {
    return request.getParam(name);
  }

  /** Returns the header {@code name}, or null. */
  public String getHeader(String name) {
    return request.getHeader(name);
  }

  public byte[] getBody() {
    return body;
  }

  public String getText() {
    return new String(body, UTF_8);
  }

  public JsonNode parseJson() {
    return Json.parse(body);
  }

  /** Returns the client's port, which is equal for requests on one connection. */
  public int getClientPort() {
    return clientPort;
  }

  /** Returns a future that completes when the connection closes, if this was its last request. */
  public CompletableFuture<Void> getCloseFuture() {
    return closed;
  }
}
