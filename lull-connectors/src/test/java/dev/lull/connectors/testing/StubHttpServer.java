package dev.lull.connectors.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lull.connectors.http.HttpTransport;
import dev.lull.internal.util.Exceptions;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A scripted HTTP server on an ephemeral loopback port, with a transport for calling it. */
public final class StubHttpServer implements AutoCloseable {

  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2));
  private final HttpTransport transport = new HttpTransport(vertx, Map.of());
  private final List<RecordedRequest> requests = new ArrayList<>();
  private final int port;
  private Function<RecordedRequest, StubResponse> handler = recorded -> StubResponse.ofStatus(200);

  /** Starts a server that responds with 200 by default. */
  public StubHttpServer() {
    this(new HttpServerOptions());
  }

  public StubHttpServer(HttpServerOptions options) {
    CompletionStage<Integer> listening =
        vertx
            .createHttpServer(options.setAcceptBacklog(4096))
            .requestHandler(
                request ->
                    request.body().onSuccess(body -> handleRequest(request, body.getBytes())))
            .listen(0, "127.0.0.1")
            .map(server -> server.actualPort())
            .toCompletionStage();
    this.port = awaitResult(listening);
  }

  /** Waits for the result of {@code stage}, and throws its failure unwrapped. */
  public static <T> T awaitResult(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().get(Polling.TIMEOUT.toSeconds(), SECONDS);
    } catch (ExecutionException e) {
      Throwable cause = Exceptions.unwrapCause(e);
      throw cause instanceof RuntimeException
          ? (RuntimeException) cause
          : new IllegalStateException(cause);
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("the stage did not complete within " + Polling.TIMEOUT, e);
    }
  }

  /** Uses {@code responses} in order for the next requests, and then repeats the last one. */
  public StubHttpServer respondWith(StubResponse... responses) {
    AtomicInteger responseIndex = new AtomicInteger();
    return setHandler(
        recorded -> responses[Math.min(responseIndex.getAndIncrement(), responses.length - 1)]);
  }

  /** Sets the function that selects the response to each request. */
  public synchronized StubHttpServer setHandler(Function<RecordedRequest, StubResponse> handler) {
    this.handler = handler;
    return this;
  }

  /** Clears the recorded requests and the responses, so that tests can share one server. */
  public synchronized StubHttpServer reset() {
    requests.clear();
    return respondWith(StubResponse.ofStatus(200));
  }

  /** Returns the base URL, without a trailing slash. */
  public String getUrl() {
    return "http://127.0.0.1:" + port;
  }

  public int getPort() {
    return port;
  }

  public Vertx getVertx() {
    return vertx;
  }

  public HttpTransport getTransport() {
    return transport;
  }

  public synchronized List<RecordedRequest> getRequests() {
    return List.copyOf(requests);
  }

  /** Returns the requests whose path ends with {@code pathSuffix}. */
  public List<RecordedRequest> getRequests(String pathSuffix) {
    return getRequests().stream()
        .filter(recorded -> recorded.getPath().endsWith(pathSuffix))
        .collect(Collectors.toList());
  }

  /** Waits for the request with the zero-based {@code index}, and returns it. */
  public RecordedRequest awaitRequest(int index) {
    Polling.waitUntil("request " + index, () -> getRequests().size() > index);
    return getRequests().get(index);
  }

  private synchronized void handleRequest(HttpServerRequest request, byte[] body) {
    RecordedRequest recorded = new RecordedRequest(request, body);
    StubResponse response = handler.apply(recorded);
    requests.add(recorded);

    response.respond(request);
  }

  @Override
  public void close() {
    transport.close();
    awaitResult(vertx.close().toCompletionStage());
  }
}
