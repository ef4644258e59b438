package dev.lull.connectors.http;

import dev.lull.connectors.internal.http.AsyncHttpClient;
import io.vertx.core.Vertx;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * The HTTP client of model providers, webhooks and channels. One instance serves all of them.
 * Thread-safe. Close it after Lull.
 *
 * <p>It uses the proxy variables {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}.
 * Large responses that are being received share one eighth of the maximum heap size.
 */
public final class HttpTransport extends AsyncHttpClient {
  /** Creates a client on the event loops of {@code vertx}, with this process's proxy variables. */
  public HttpTransport(Vertx vertx) {
    this(vertx, System.getenv());
  }

  /** Creates a client with the proxy variables of {@code environment}. */
  public HttpTransport(Vertx vertx, Map<String, String> environment) {
    this(vertx, environment, Runtime.getRuntime().maxMemory() / 8);
  }

  HttpTransport(@Nullable Vertx vertx, Map<String, String> environment, long responseBudgetBytes) {
    super(vertx, environment, responseBudgetBytes);
  }

  /** Creates a closed client, for validating settings without threads or network access. */
  public static HttpTransport createOffline() {
    return new HttpTransport(null, Map.of(), 0);
  }
}
