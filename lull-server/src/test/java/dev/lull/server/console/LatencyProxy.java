package dev.lull.server.console;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A reverse proxy that adds 100 ms to every request. It can also hold responses, so that a test can
 * act while a request is in flight, independently of machine speed.
 */
final class LatencyProxy implements AutoCloseable {
  private static final long LATENCY_MS = 100;

  private final Vertx vertx = Vertx.vertx();
  private final HttpClient client =
      vertx.createHttpClient(new HttpClientOptions().setKeepAlive(false));
  private final Map<String, CompletableFuture<Void>> holdsByPattern = new ConcurrentHashMap<>();
  private final URI address;
  private volatile URI target;

  LatencyProxy() {
    int port =
        awaitResult(
                vertx
                    .createHttpServer()
                    .requestHandler(this::handleRequest)
                    .listen(0, "127.0.0.1")
                    .toCompletionStage())
            .actualPort();
    address = URI.create("http://127.0.0.1:" + port);
  }

  URI getAddress() {
    return address;
  }

  void setTarget(URI target) {
    this.target = target;
  }

  /**
   * Forwards the requests whose method and path match {@code pattern}, such as {@code POST
   * .*approve}, but holds their responses until {@link #releaseResponses}.
   */
  void holdResponses(String pattern) {
    holdsByPattern.put(pattern, new CompletableFuture<>());
  }

  /** As {@link #holdResponses}, but replaces each response, held ones included, with a 502. */
  void failResponses(String pattern) {
    holdsByPattern
        .computeIfAbsent(pattern, key -> new CompletableFuture<>())
        .completeExceptionally(new IllegalStateException("simulated failure of " + pattern));
  }

  /** Sends the held responses, and stops holding and failing. */
  void releaseResponses() {
    holdsByPattern.keySet().forEach(pattern -> holdsByPattern.remove(pattern).complete(null));
  }

  @Override
  public void close() {
    awaitResult(vertx.close().toCompletionStage());
  }

  private void handleRequest(HttpServerRequest request) {
    URI upstream = target;
    request
        .body()
        .compose(
            body ->
                client
                    .request(
                        request.method(), upstream.getPort(), upstream.getHost(), request.uri())
                    .compose(
                        forwarded -> {
                          forwarded.headers().setAll(request.headers());
                          return forwarded.send(body);
                        }))
        .compose(response -> forwardResponse(request, response))
        .onFailure(error -> sendBadGateway(request.response()));
  }

  /** An event stream has no end to wait for, so it is forwarded without latency. */
  private Future<Void> forwardResponse(HttpServerRequest request, HttpClientResponse response) {
    String contentType = response.getHeader("content-type");
    if (contentType != null && contentType.startsWith("text/event-stream")) {
      return response.pipeTo(
          request.response().setChunked(true).putHeader("content-type", contentType));
    }
    return response
        .body()
        .compose(
            body -> delayResponse(request).compose(done -> sendResponse(request, response, body)));
  }

  private Future<Void> delayResponse(HttpServerRequest request) {
    String requestLine = request.method() + " " + request.path();
    CompletableFuture<?>[] holds =
        holdsByPattern.entrySet().stream()
            .filter(entry -> requestLine.matches(entry.getKey()))
            .map(Map.Entry::getValue)
            .toArray(CompletableFuture[]::new);
    return Future.<Long>future(promise -> vertx.setTimer(LATENCY_MS, promise::complete))
        .compose(
            timerId ->
                Future.fromCompletionStage(
                    CompletableFuture.allOf(holds), vertx.getOrCreateContext()));
  }

  private static void sendBadGateway(HttpServerResponse response) {
    if (!response.headWritten()) {
      response.setStatusCode(502).end();
    }
  }

  private static Future<Void> sendResponse(
      HttpServerRequest request, HttpClientResponse response, Buffer body) {
    request
        .response()
        .setStatusCode(response.statusCode())
        .headers()
        .setAll(response.headers())
        .remove("connection");
    if (request.path().startsWith("/console/static/")) {
      // Loading every module again would add five seconds to each test.
      request.response().putHeader("cache-control", "max-age=3600");
    }
    return request.response().end(body);
  }
}
