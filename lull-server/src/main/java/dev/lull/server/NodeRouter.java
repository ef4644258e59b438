package dev.lull.server;

import dev.lull.Lull;
import dev.lull.server.channel.ChannelRoutes;
import dev.lull.server.config.ServerConfig;
import dev.lull.server.console.ConsoleModule;
import dev.lull.server.http.HttpApi;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.RequestLimits;
import dev.lull.server.reload.LoadedConfig;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.util.List;

/** Serves each request with the routes of the configuration that was current when it arrived. */
final class NodeRouter implements Handler<HttpServerRequest> {
  /** Shared by all configurations, because the requests of an earlier one can still be open. */
  private final RequestLimits limits = RequestLimits.forHeap(Runtime.getRuntime().maxMemory());

  private final Vertx vertx;
  private final Lull lull;
  private final List<Endpoint> nodeEndpoints;
  private volatile ConsoleModule console;
  private volatile Router router;
  private volatile HttpApi api;

  /** {@code nodeEndpoints} are those that do not depend on the configuration. */
  NodeRouter(
      Vertx vertx,
      Lull lull,
      List<Endpoint> nodeEndpoints,
      ConsoleModule console,
      LoadedConfig config) {
    this.vertx = vertx;
    this.lull = lull;
    this.nodeEndpoints = List.copyOf(nodeEndpoints);
    this.console = console;
    this.api = createApi(config);
    this.router = createRouter(api, config.getConfig(), console);
  }

  @Override
  public void handle(HttpServerRequest request) {
    router.handle(request);
  }

  List<Endpoint> getEndpoints() {
    return api.getMountedEndpoints();
  }

  ConsoleModule getConsole() {
    return console;
  }

  /** Builds the routes of {@code config}, and returns the action that activates them. */
  Runnable prepareRoutes(LoadedConfig config) {
    ConsoleModule nextConsole =
        console.withConfig(config.getTokens(), config.getConfig().getFlows());
    HttpApi nextApi = createApi(config);
    Router nextRouter = createRouter(nextApi, config.getConfig(), nextConsole);
    return () -> {
      console = nextConsole;
      api = nextApi;
      router = nextRouter;
    };
  }

  private HttpApi createApi(LoadedConfig loaded) {
    return new HttpApi(lull, loaded.getTokens(), loaded.getConfig().getFlows(), limits);
  }

  private Router createRouter(HttpApi newApi, ServerConfig config, ConsoleModule consoleModule) {
    Router newRouter = newApi.createRouter(vertx);
    newApi.allowOrigins(newRouter, config.getCorsOrigins());
    newApi.mountEndpoints(newRouter, new ChannelRoutes(lull, config.getChannels()).getEndpoints());
    newApi.mountEndpoints(newRouter, nodeEndpoints);
    consoleModule.mount(newApi, newRouter);
    return newRouter;
  }
}
