package dev.lull.server.console;

import static dev.lull.server.auth.Role.CLIENT;
import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Bot;
import dev.lull.Json;
import dev.lull.Step;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.ResponseWriter;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sign-in, sign-out, and the session data that the console loads before its first render. */
final class SessionRoutes {
  private static final String SESSION_PATH = "/console/api/session";

  private final SessionCookies sessions;
  private final LoginRegistry logins;
  private final OneTimeLoginCodes loginCodes;
  private final FlowRegistry flows;
  private final Clock clock;

  SessionRoutes(
      SessionCookies sessions,
      LoginRegistry logins,
      OneTimeLoginCodes loginCodes,
      FlowRegistry flows,
      Clock clock) {
    this.sessions = sessions;
    this.logins = logins;
    this.loginCodes = loginCodes;
    this.flows = flows;
    this.clock = clock;
  }

  List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(GET, SESSION_PATH, CLIENT, this::describeSession).withScopeFilter(),
        Endpoint.of(POST, SESSION_PATH, CLIENT, this::signIn).withScopeFilter(),
        Endpoint.unauthenticated(DELETE, SESSION_PATH, this::signOut),
        Endpoint.unauthenticated(POST, "/console/api/invitation", this::redeemLoginCode));
  }

  private void describeSession(ApiRequest request, ResponseWriter responseWriter) {
    ObjectNode json =
        Json.object()
            .put("name", request.getToken().getName())
            .put("role", request.getToken().getRole().toString())
            .put("scoped", request.getScope().isRestricted())
            .put("identity", SessionAuthHandler.getIdentity(request.getToken()))
            .put("now", clock.instant().toString());
    FlowRegistry visibleFlows = flows.restrictTo(request.getScope());
    ArrayNode bots = json.putArray("bots");
    for (Bot bot : visibleFlows.getBots()) {
      bots.addObject()
          .put("name", bot.name())
          .put("window_ms", bot.window().toMillis())
          .put("head_start", bot.headStart())
          .put("streaming", bot.streaming())
          .put("has_channel", bot.channel() != null);
    }
    ArrayNode steps = json.putArray("steps");
    for (Step<?, ?> step : visibleFlows.getSteps()) {
      steps
          .addObject()
          .put("name", step.name())
          .put("budget_ms", step.budget().toMillis())
          .set("schema", step.schema());
    }
    responseWriter.send(ApiResponse.ok(json));
  }

  private void signIn(ApiRequest request, ResponseWriter responseWriter) {
    // Otherwise a stolen cookie could be renewed indefinitely.
    if (request.getHeader("authorization").isEmpty()) {
      throw new HttpProblemException(401, "sign-in requires a token in the Authorization header");
    }
    openSession(request.getToken(), responseWriter);
  }

  private void redeemLoginCode(ApiRequest request, ResponseWriter responseWriter) {
    if (request.getHeader(SessionAuthHandler.CONSOLE_HEADER).isEmpty()) {
      throw new HttpProblemException(403, "a login code requires the Lull-Console header");
    }
    ApiToken token =
        loginCodes
            .redeemCode(request.parseFields("code").getRequiredString("code"))
            .orElseThrow(
                () ->
                    new HttpProblemException(
                        410, "this login link has already been used or is invalid"));
    openSession(token, responseWriter);
  }

  private void openSession(ApiToken token, ResponseWriter responseWriter) {
    String session = sessions.createSession(token);
    logins.cacheResult(SessionCookies.getLoginId(session), true);
    ApiResponse response =
        ApiResponse.ok(Json.object().put("identity", SessionAuthHandler.getIdentity(token)));
    responseWriter.send(
        setCookie(response, responseWriter.getContext(), session, SessionCookies.LIFETIME));
  }

  private void signOut(ApiRequest request, ResponseWriter responseWriter) {
    RoutingContext context = responseWriter.getContext();
    responseWriter.send(
        SessionAuthHandler.findLoginId(context)
            .map(logins::signOut)
            .orElse(CompletableFuture.completedFuture(null)),
        ignored -> setCookie(ApiResponse.noContent(), context, "", Duration.ZERO));
  }

  private static ApiResponse setCookie(
      ApiResponse response, RoutingContext context, String session, Duration lifetime) {
    // TLS ends at a proxy, so only the Origin header shows whether the browser uses it.
    String origin = context.request().getHeader(HttpHeaders.ORIGIN);
    boolean isTls = origin != null && origin.startsWith("https:");
    Cookie cookie =
        Cookie.cookie(SessionAuthHandler.getCookieName(context), session)
            .setPath("/")
            .setMaxAge(lifetime.toSeconds())
            .setHttpOnly(true)
            .setSameSite(CookieSameSite.STRICT)
            .setSecure(isTls);
    return response.setHeader(HttpHeaders.SET_COOKIE, cookie.encode());
  }
}
