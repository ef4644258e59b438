package dev.lull.server.http.support;

import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Grants cross-origin access to the endpoints that accept conversation tokens, and to no other. It
 * allows neither cookies nor the console's header, on which the console's CSRF protection relies.
 */
public final class CorsHandler implements Handler<RoutingContext> {
  private static final String ALLOWED_HEADERS =
      "authorization, content-type, idempotency-key, last-event-id";
  private static final String PREFLIGHT_MAX_AGE_SECONDS = "600";

  private final List<Endpoint> browserEndpoints;
  private final Set<String> origins;

  /** Each of {@code origins} is the value of an {@code Origin} header, or {@code *} for any. */
  public CorsHandler(List<Endpoint> endpoints, Set<String> origins) {
    this.browserEndpoints =
        endpoints.stream()
            .filter(endpoint -> endpoint.getBrowserHandler() != null)
            .collect(Collectors.toList());
    this.origins = Set.copyOf(origins);
  }

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    String preflightMethod =
        request.method().equals(HttpMethod.OPTIONS)
            ? request.getHeader(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD)
            : null;
    String method = preflightMethod == null ? request.method().name() : preflightMethod;
    if (origin == null || !isBrowserEndpoint(method, request.path())) {
      context.next();
      return;
    }
    boolean isAllowed = origins.contains(origin) || origins.contains("*");
    context.response().putHeader(HttpHeaders.VARY, HttpHeaders.ORIGIN);
    if (isAllowed) {
      context
          .response()
          .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
          .putHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, "retry-after");
    }
    if (preflightMethod == null) {
      context.next();
    } else if (isAllowed) {
      createPreflightResponse(method).writeTo(context.response());
    } else {
      String detail = "the origin " + origin + " is not in server.cors_origins";
      EarlyErrorResponse.send(context, new HttpProblemException(403, detail).toResponse());
    }
  }

  private boolean isBrowserEndpoint(String method, String path) {
    List<String> segments = PathTemplate.splitPath(path);
    return browserEndpoints.stream()
        .anyMatch(
            endpoint ->
                endpoint.getMethod().name().equals(method) && endpoint.getPath().matches(segments));
  }

  private static ApiResponse createPreflightResponse(String method) {
    return ApiResponse.noContent()
        .setHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, method)
        .setHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, ALLOWED_HEADERS)
        .setHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, PREFLIGHT_MAX_AGE_SECONDS);
  }
}
