package dev.lull.connectors.internal.http;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.impl.VertxInternal;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A small connection pool and its event loop. Vert.x scans the whole pool for each request, so the
 * client adds shards as load grows instead of keeping one large pool.
 */
final class ConnectionPoolShard {
  static final int MAX_REQUESTS = 256;

  /** Servers commonly close idle connections after 5 s, which can race with a new request. */
  private static final int IDLE_TIMEOUT_SECONDS = 3;

  private static final int CONNECT_TIMEOUT_MS = 10_000;
  private static final int MAX_HEADER_BYTES = 64 << 10;

  final Context context;
  private final HttpClient poolingClient;
  private final HttpClient singleUseClient;
  private final AtomicInteger requestCount = new AtomicInteger();

  ConnectionPoolShard(Vertx vertx) {
    // The public API returns the caller's context, which may be a worker or another shard's.
    this.context = ((VertxInternal) vertx).createEventLoopContext();
    this.poolingClient = vertx.createHttpClient(createOptions());
    this.singleUseClient = vertx.createHttpClient(createOptions().setKeepAlive(false));
    poolingClient.connectionHandler(
        connection -> KeepAliveFilter.install(connection, IDLE_TIMEOUT_SECONDS));
  }

  private static HttpClientOptions createOptions() {
    return new HttpClientOptions()
        // Closing connections count towards the size, and must not make a request queue.
        .setMaxPoolSize(2 * MAX_REQUESTS)
        .setKeepAliveTimeout(IDLE_TIMEOUT_SECONDS)
        .setConnectTimeout(CONNECT_TIMEOUT_MS)
        .setMaxHeaderSize(MAX_HEADER_BYTES);
  }

  HttpClient selectClient(HttpRequestSpec request) {
    return request.needsNewConnection ? singleUseClient : poolingClient;
  }

  boolean hasCapacity() {
    return requestCount.get() < MAX_REQUESTS;
  }

  ConnectionPoolShard acquire() {
    requestCount.incrementAndGet();
    return this;
  }

  void release() {
    requestCount.decrementAndGet();
  }

  void close() {
    poolingClient.close();
    singleUseClient.close();
  }
}
