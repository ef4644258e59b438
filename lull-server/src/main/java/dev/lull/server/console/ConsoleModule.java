package dev.lull.server.console;

import dev.lull.Lull;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.HttpApi;
import dev.lull.server.http.support.Endpoint;
import io.vertx.ext.web.Router;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** The routes and the session authentication of one node's console, at {@code /console}. */
public final class ConsoleModule {
  private final SessionCookies sessions;
  private final LoginRegistry logins;
  private final OneTimeLoginCodes loginCodes;
  private final SessionRoutes sessionRoutes;

  /** The endpoints that do not depend on the configuration, and keep their state in a reload. */
  private final List<Endpoint> sharedEndpoints;

  /**
   * Creates the console. {@code activityStats} must be registered as an observer of {@code lull}.
   */
  public ConsoleModule(
      Lull lull, TokenRegistry tokens, FlowRegistry flows, ActivityStats activityStats) {
    this(tokens, flows, new LoginRegistry(lull), new ArrayList<>());
    sharedEndpoints.addAll(new ConsoleApiRoutes(lull, activityStats).getEndpoints());
    sharedEndpoints.addAll(new ReviewRoutes(lull.runs()).getEndpoints());
    sharedEndpoints.addAll(new BatchRoutes(lull).getEndpoints());
    sharedEndpoints.addAll(new PendingCountRoutes(lull).getEndpoints());
    sharedEndpoints.addAll(new StaticFileRoutes().getEndpoints());
  }

  private ConsoleModule(
      TokenRegistry tokens,
      FlowRegistry flows,
      LoginRegistry logins,
      List<Endpoint> sharedEndpoints) {
    Clock clock = Clock.systemUTC();
    this.logins = logins;
    this.sharedEndpoints = sharedEndpoints;
    sessions = new SessionCookies(tokens, clock);
    loginCodes = new OneTimeLoginCodes(tokens);
    sessionRoutes = new SessionRoutes(sessions, logins, loginCodes, flows, clock);
  }

  /** Returns this node's console for a reloaded configuration. Unused login links expire. */
  public ConsoleModule withConfig(TokenRegistry tokens, FlowRegistry flows) {
    return new ConsoleModule(tokens, flows, logins, sharedEndpoints);
  }

  /** Adds the console's routes to {@code router}, and session authentication to all its routes. */
  public void mount(HttpApi api, Router router) {
    router.route().order(-1).handler(new SessionAuthHandler(sessions, logins));
    api.mountEndpoints(router, sessionRoutes.getEndpoints());
    api.mountEndpoints(router, sharedEndpoints);
  }

  /**
   * Returns a single-use link to the playground that signs a browser in as the token with {@code
   * secret}. The login code is in the URL fragment, which browsers send in neither the request line
   * nor {@code Referer}.
   */
  public URI createLoginLink(URI serverAddress, String secret) {
    return serverAddress.resolve("/console#/playground?invitation=" + loginCodes.issueCode(secret));
  }
}
