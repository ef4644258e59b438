package dev.lull.server;

import dev.lull.Lull;
import dev.lull.LullBuilder;
import dev.lull.LullException;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.tool.McpClient;
import dev.lull.internal.util.Exceptions;
import dev.lull.server.cluster.NodeHeartbeat;
import dev.lull.server.cluster.NodeRegistry;
import dev.lull.server.config.ListenAddress;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.console.ActivityStats;
import dev.lull.server.console.ConsoleModule;
import dev.lull.server.http.HttpApi;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.metrics.PrometheusMetrics;
import dev.lull.server.reload.ConfigReloader;
import dev.lull.server.reload.LoadedConfig;
import dev.lull.server.reload.McpClientPool;
import dev.lull.server.reload.ReloadResult;
import dev.lull.server.reload.ReloadRoutes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A running node: the engine and the HTTP server that a configuration file describes. */
public final class Server implements AutoCloseable {
  private final CloseableStack resources;
  private final Lull lull;
  private final NodeRouter router;
  private final URI url;

  /** Completes at the end of startup. A request can arrive earlier. */
  private final CompletableFuture<ConfigReloader> reloader = new CompletableFuture<>();

  private Server(Path configFile, Map<String, String> environment, CloseableStack resources) {
    this.resources = resources;
    Vertx vertx = Vertx.vertx();
    resources.push(() -> waitForResult(vertx.close()));
    LoadedConfig loaded =
        LoadedConfig.load(configFile, environment, new HttpTransport(vertx, environment));
    ServerConfig config = loaded.getConfig();
    McpClientPool mcpClients = new McpClientPool(config.getMcpClients());
    resources.push(mcpClients);

    PrometheusMetrics metrics = new PrometheusMetrics();
    ActivityStats activity = new ActivityStats();
    LullBuilder engine =
        config.getEngineBuilder().observer(metrics.createObserver()).observer(activity);
    resources.push(config.getDatabase().connect(engine));
    lull = engine.start();
    // The engine stops first, so that HTTP can still respond to pending requests and /readyz.
    resources.push(lull);
    metrics.bindGauges(lull);
    config.getMcpClients().forEach(McpClient::connect);

    List<Endpoint> nodeEndpoints = new ArrayList<>(metrics.getEndpoints());
    nodeEndpoints.addAll(new ReloadRoutes(this::reloadConfig).getEndpoints());
    ConsoleModule console =
        new ConsoleModule(lull, loaded.getTokens(), config.getFlows(), activity);
    router = new NodeRouter(vertx, lull, nodeEndpoints, console, loaded);
    url = startListening(HttpApi.createServer(vertx).requestHandler(router), config.getAddress());

    NodeRegistry nodes = new NodeRegistry(lull, Clock.systemUTC());
    String fingerprint = loaded.getFingerprints().getClusterFingerprint();
    NodeHeartbeat heartbeat = new NodeHeartbeat(nodes, vertx, url.getPort(), fingerprint);
    resources.push(heartbeat);
    reloader.complete(
        new ConfigReloader(loaded, lull, url, mcpClients, heartbeat, router::prepareRoutes));
    resources.push(reloader.join());
  }

  /**
   * Starts a node and returns once it accepts requests. On failure, closes everything it opened.
   *
   * @param environment the values of the file's {@code ${NAME}} variables
   * @throws dev.lull.server.config.yaml.ConfigException if the file is invalid
   * @throws LullException if the database or the port cannot be used
   */
  public static Server start(Path configFile, Map<String, String> environment) {
    CloseableStack resources = new CloseableStack();
    try {
      return new Server(configFile, environment, resources);
    } catch (RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  /** Returns the node's URL as seen from this host, such as {@code http://127.0.0.1:8080}. */
  public URI getUrl() {
    return url;
  }

  /** Creates a single-use link that signs in to the console as the token with {@code secret}. */
  public URI createLoginLink(String secret) {
    return router.getConsole().createLoginLink(url, secret);
  }

  /** Returns the current configuration. */
  public ServerConfig getConfig() {
    return reloader.join().getConfig();
  }

  /** Applies the file's current content. See {@link ConfigReloader#reloadConfig}. */
  public CompletableFuture<ReloadResult> reloadConfig() {
    return reloader.thenCompose(ConfigReloader::reloadConfig);
  }

  /** Returns the current route table. */
  public List<Endpoint> getEndpoints() {
    return router.getEndpoints();
  }

  public Lull getLull() {
    return lull;
  }

  /** Waits up to {@code stop_limit} for in-flight calls, then stops the HTTP server. */
  @Override
  public void close() {
    resources.close();
  }

  private static URI startListening(HttpServer httpServer, ListenAddress address) {
    try {
      return address.toLocalUrl(
          waitForResult(httpServer.listen(address.getPort(), address.getHost())).actualPort());
    } catch (CompletionException e) {
      String cause = Exceptions.unwrapCause(e).getMessage();
      throw new LullException(
          LullException.Kind.UNAVAILABLE, "cannot listen on " + address + ": " + cause);
    }
  }

  private static <T> T waitForResult(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
