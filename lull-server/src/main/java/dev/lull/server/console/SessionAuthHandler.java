package dev.lull.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.server.auth.ApiToken;
import dev.lull.server.http.support.Authenticator;
import dev.lull.server.http.support.EarlyErrorResponse;
import dev.lull.server.http.support.HttpProblemException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Authenticates the console's requests by their session cookie.
 *
 * <p>To prevent CSRF, the cookie is accepted only together with {@link #CONSOLE_HEADER}. A form or
 * an image cannot set a header, and a cross-origin script can set one only after a CORS preflight,
 * which Lull never grants.
 */
final class SessionAuthHandler implements Handler<RoutingContext> {
  static final String CONSOLE_HEADER = "lull-console";

  private static final String COOKIE_PREFIX = "lull_session";
  private static final String PORT_HEADER = "lull-console-port";
  private static final String IDENTITY_HEADER = "lull-console-identity";
  private static final String LOGIN_ID_KEY = SessionAuthHandler.class.getName();
  private static final Pattern PORT_PATTERN = Pattern.compile("\\d{1,5}");

  /** The overview's requests. They return no stored data, so they work during a database outage. */
  private static final Set<String> OUTAGE_REQUESTS =
      Set.of("GET /console/api/session", "GET /console/api/activity", "GET /v1/health");

  private final SessionCookies sessions;
  private final LoginRegistry logins;

  SessionAuthHandler(SessionCookies sessions, LoginRegistry logins) {
    this.sessions = sessions;
    this.logins = logins;
  }

  /**
   * Browsers share cookies between the ports of a host, so the name includes the port. The page
   * states it, since a proxy may rewrite {@code Host} differently for each node.
   */
  static String getCookieName(RoutingContext context) {
    String port = context.request().getHeader(PORT_HEADER);
    return port != null && PORT_PATTERN.matcher(port).matches()
        ? COOKIE_PREFIX + "_" + port
        : COOKIE_PREFIX;
  }

  /** The name and role of {@code token}, as the header value with which a page asserts them. */
  static String getIdentity(ApiToken token) {
    return token.getRole() + ":" + URLEncoder.encode(token.getName(), UTF_8);
  }

  /** The id of the login whose cookie authenticated this request. */
  static Optional<String> findLoginId(RoutingContext context) {
    return Optional.ofNullable(context.get(LOGIN_ID_KEY));
  }

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    if (!request.headers().contains(CONSOLE_HEADER)) {
      context.next();
    } else if (isCrossOrigin(request)) {
      HttpProblemException error =
          new HttpProblemException(403, "cross-origin requests cannot use the console session");
      EarlyErrorResponse.send(context, error.toResponse());
    } else {
      context.response().putHeader(HttpHeaders.CACHE_CONTROL, "no-store");
      authenticateCookie(context);
    }
  }

  private void authenticateCookie(RoutingContext context) {
    HttpServerRequest request = context.request();
    Cookie cookie = request.getCookie(getCookieName(context));
    String session = cookie == null ? "" : cookie.getValue();
    ApiToken token = sessions.findToken(session).orElse(null);
    if (token == null || request.headers().contains(HttpHeaders.AUTHORIZATION)) {
      context.next();
      return;
    }
    String loginId = SessionCookies.getLoginId(session);
    if (OUTAGE_REQUESTS.contains(request.method() + " " + request.path())
        && logins.isActiveInOutage(loginId)) {
      acceptLogin(context, token, loginId);
      return;
    }
    request.pause(); // No body handler is set yet, so its data would be lost.
    Future.fromCompletionStage(logins.checkActive(loginId), context.vertx().getOrCreateContext())
        .onComplete(
            result -> {
              if (context.response().closed()) {
                return;
              }
              if (result.failed()) {
                EarlyErrorResponse.send(
                    context, HttpProblemException.fromFailure(result.cause()).toResponse());
              } else if (result.result()) {
                acceptLogin(context, token, loginId);
              } else {
                context.next();
              }
              request.resume();
            });
  }

  /**
   * Another tab can replace the cookie, and a page must never act as a token that it does not show.
   */
  private static void acceptLogin(RoutingContext context, ApiToken token, String loginId) {
    String expectedIdentity = context.request().getHeader(IDENTITY_HEADER);
    if (expectedIdentity != null && !expectedIdentity.equals(getIdentity(token))) {
      HttpProblemException error =
          new HttpProblemException(412, "this browser is now signed in with another token");
      EarlyErrorResponse.send(context, error.toResponse());
      return;
    }
    Authenticator.setAuthenticatedToken(context, token);
    context.put(LOGIN_ID_KEY, loginId).next();
  }

  /** Detects a cross-origin request even if a reverse proxy grants CORS preflights. */
  private static boolean isCrossOrigin(HttpServerRequest request) {
    String fetchSite = request.getHeader("sec-fetch-site");
    return fetchSite != null && !fetchSite.equals("same-origin");
  }
}
