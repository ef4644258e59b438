package dev.lull.connectors.internal.http;

import dev.lull.LullException;
import dev.lull.connectors.internal.http.TransportException.Code;
import dev.lull.connectors.internal.http.TransportException.Kind;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/**
 * Sends each request once, without retries or redirects. A pending request occupies no thread, and
 * only a large response can be delayed by other responses. Thread-safe.
 */
public abstract class AsyncHttpClient implements AutoCloseable {
  private final List<ConnectionPoolShard> shards = new ArrayList<>();
  private final ResponseBudget budget;
  private final ProxySettings proxySettings;

  /** Null once closed. */
  private @Nullable Vertx vertx;

  /**
   * Creates a client, which is closed if {@code vertx} is null.
   *
   * @param responseBudgetBytes the memory for large responses that are being received
   */
  protected AsyncHttpClient(
      @Nullable Vertx vertx, Map<String, String> environment, long responseBudgetBytes) {
    this.vertx = vertx;
    this.proxySettings = new ProxySettings(environment);
    this.budget = new ResponseBudget(responseBudgetBytes);
  }

  /** Sends {@code request} without cancellation, so the request should have a timeout. */
  public CompletableFuture<HttpResult> send(HttpRequestSpec request) {
    return send(request, new CompletableFuture<>());
  }

  /**
   * Sends {@code request}, and closes its connection if {@code cancelled} completes first. That
   * stage retains a callback per request until it completes, so it must not be long-lived and
   * shared.
   *
   * @return a response of any status, or a {@link TransportException}. The future completes on an
   *     event loop, so dependent stages must not block.
   */
  public CompletableFuture<HttpResult> send(
      HttpRequestSpec request, CompletionStage<Void> cancelled) {
    ProxyRoute proxy;
    try {
      proxy = proxySettings.findProxy(request.url).map(ProxyRoute::new).orElse(null);
    } catch (LullException invalidVariable) {
      return CompletableFuture.failedFuture(
          new TransportException(
              Kind.NEVER_SENT, Code.PROXY_FAILED, String.valueOf(invalidVariable.getMessage())));
    }
    ConnectionPoolShard shard;
    synchronized (this) {
      if (vertx == null) {
        return CompletableFuture.failedFuture(
            new TransportException(Kind.NEVER_SENT, Code.CANCELLED, "the HTTP client is closed"));
      }
      shard = acquireShard(vertx);
    }
    return new HttpExchange(shard, budget, request, proxy).start(cancelled);
  }

  /** Prefers the first shard with capacity, so that light traffic reuses few connections. */
  private ConnectionPoolShard acquireShard(Vertx vertx) {
    for (ConnectionPoolShard shard : shards) {
      if (shard.hasCapacity()) {
        return shard.acquire();
      }
    }
    ConnectionPoolShard newShard = new ConnectionPoolShard(vertx);
    shards.add(newShard);
    return newShard.acquire();
  }

  /** Fails all pending and later requests. The {@link Vertx} instance stays open. */
  @Override
  public synchronized void close() {
    vertx = null;
    shards.forEach(ConnectionPoolShard::close);
    shards.clear();
  }
}
