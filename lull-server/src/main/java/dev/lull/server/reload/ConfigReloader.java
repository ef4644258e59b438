package dev.lull.server.reload;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.lull.Lull;
import dev.lull.LullException;
import dev.lull.internal.util.Exceptions;
import dev.lull.server.cluster.NodeHeartbeat;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.config.yaml.ConfigException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a node's current configuration, runs its channels, and replaces it. A reload prepares
 * everything that can fail before it changes anything. Thread-safe.
 */
public final class ConfigReloader implements AutoCloseable {
  /** Applies a configuration to the node's HTTP interface. */
  @FunctionalInterface
  public interface RouteUpdater {
    /** Builds the routes of {@code config}, and returns the action that activates them. */
    Runnable prepareRoutes(LoadedConfig config);
  }

  /** After this time, a reload continues without the tools of a new MCP server, as startup does. */
  private static final int MCP_CONNECT_TIMEOUT_SECONDS = 10;

  private static final Logger LOG = LoggerFactory.getLogger(ConfigReloader.class);

  /** One thread, which serializes reloads and exits when it is idle. */
  private final Executor executor =
      new ThreadPoolExecutor(
          0, 1, 1, SECONDS, new LinkedBlockingQueue<>(), ConfigReloader::createThread);

  private final Lull lull;
  private final URI localUrl;
  private final McpClientPool mcpClients;
  private final NodeHeartbeat heartbeat;
  private final RouteUpdater routeUpdater;
  private volatile LoadedConfig current;
  private boolean isClosed;

  /** Starts the channels of {@code initial}, the configuration with which {@code lull} started. */
  public ConfigReloader(
      LoadedConfig initial,
      Lull lull,
      URI localUrl,
      McpClientPool mcpClients,
      NodeHeartbeat heartbeat,
      RouteUpdater routeUpdater) {
    this.current = initial;
    this.lull = lull;
    this.localUrl = localUrl;
    this.mcpClients = mcpClients;
    this.heartbeat = heartbeat;
    this.routeUpdater = routeUpdater;
    initial.getConfig().getChannels().start(lull, getPublicUrl(initial.getConfig()));
  }

  public ServerConfig getConfig() {
    return current.getConfig();
  }

  /**
   * Reads the file after any earlier reload has ended, applies it and logs the outcome. Fails with
   * {@code INVALID}, and changes nothing, if the file is invalid or requires a restart.
   */
  public CompletableFuture<ReloadResult> reloadConfig() {
    return CompletableFuture.supplyAsync(this::loadAndApply, executor)
        .whenComplete(ConfigReloader::logOutcome);
  }

  /** Stops the channels and rejects later reloads. Call it before closing the engine. */
  @Override
  public synchronized void close() {
    isClosed = true;
    getConfig().getChannels().close();
  }

  private ReloadResult loadAndApply() {
    try {
      LoadedConfig next = current.loadNext();
      Runnable activateRoutes = routeUpdater.prepareRoutes(next);
      mcpClients
          .connectClients(next.getConfig().getMcpClients())
          .completeOnTimeout(null, MCP_CONNECT_TIMEOUT_SECONDS, SECONDS)
          .join();
      return applyConfig(next, activateRoutes);
    } catch (ConfigException e) {
      throw LullException.invalid(String.valueOf(e.getMessage()));
    } finally {
      mcpClients.retainClients(getConfig().getMcpClients());
    }
  }

  private synchronized ReloadResult applyConfig(LoadedConfig next, Runnable activateRoutes) {
    if (isClosed) {
      throw new LullException(LullException.Kind.UNAVAILABLE, "the node is shutting down");
    }
    LoadedConfig previous = current;
    ServerConfig config = next.getConfig();
    config
        .getChannels()
        .replace(
            previous.getConfig().getChannels(),
            lull,
            getPublicUrl(config),
            () -> lull.reload(config.getEngineBuilder()));
    activateRoutes.run();
    current = next;
    previous.revokeReplacedTokens(next);
    heartbeat.setFingerprint(next.getFingerprints().getClusterFingerprint());
    List<String> changedKeys = next.getFingerprints().listChangedKeys(previous.getFingerprints());
    return ReloadResult.of(heartbeat.getNodeName(), changedKeys);
  }

  private String getPublicUrl(ServerConfig config) {
    return config.getPublicUrl().orElse(localUrl.toString());
  }

  private static void logOutcome(ReloadResult result, @Nullable Throwable failure) {
    if (failure == null) {
      LOG.info("Reloaded the configuration. Changed keys: {}", result.getChangedKeys());
      return;
    }
    Throwable cause = Exceptions.unwrapCause(failure);
    if (cause instanceof LullException) {
      LOG.error("The configuration was not reloaded: {}", cause.getMessage());
    } else {
      LOG.error("The configuration was not reloaded", cause);
    }
  }

  private static Thread createThread(Runnable task) {
    Thread thread = new Thread(task, "lull-reload");
    thread.setDaemon(true);
    return thread;
  }
}
