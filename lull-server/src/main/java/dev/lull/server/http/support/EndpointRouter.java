package dev.lull.server.http.support;

import dev.lull.FlowScope;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.OwnerLookup;
import dev.lull.server.auth.Role;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.annotation.Nullable;

/**
 * Dispatches a request: matches the endpoint, checks the token, reads the body, checks the scope
 * and runs the handler. A request for any other path is passed to the next Vert.x route.
 *
 * <p>Paths are matched here because ids may contain any character. Vert.x's own routes would
 * resolve an id such as {@code ..}, accept malformed encoding, and run a regular expression for
 * each route.
 */
public final class EndpointRouter implements Handler<RoutingContext> {
  private final List<Endpoint> endpoints;
  private final Authenticator authenticator;
  private final OwnerLookup owners;
  private final RequestLimits limits;

  public EndpointRouter(
      List<Endpoint> endpoints,
      Authenticator authenticator,
      OwnerLookup owners,
      RequestLimits limits) {
    this.endpoints = List.copyOf(endpoints);
    this.authenticator = authenticator;
    this.owners = owners;
    this.limits = limits;
  }

  @Override
  public void handle(RoutingContext context) {
    HttpMethod method = context.request().method();
    List<String> path = PathTemplate.splitPath(context.request().path());
    List<String> otherMethods = new ArrayList<>();
    for (Endpoint endpoint : endpoints) {
      if (endpoint.getPath().matches(path)) {
        if (endpoint.acceptsMethod(method)) {
          dispatchRequest(endpoint, path, context);
          return;
        }
        otherMethods.add(endpoint.getMethod().name());
      }
    }
    if (otherMethods.isEmpty()) {
      context.next();
    } else {
      String allowed = String.join(", ", otherMethods);
      HttpProblemException problem =
          new HttpProblemException(405, "this path allows " + allowed + ", not " + method);
      EarlyErrorResponse.send(context, problem.toResponse().setHeader(HttpHeaders.ALLOW, allowed));
    }
  }

  private void dispatchRequest(Endpoint endpoint, List<String> path, RoutingContext context) {
    Role role = endpoint.getRole();
    Optional<String> conversationSecret = authenticator.findConversationSecret(context);
    if (role != null && conversationSecret.isPresent()) {
      dispatchBrowserRequest(endpoint, path, context, conversationSecret.get());
      return;
    }
    ResponseWriter responseWriter = new ResponseWriter(context, endpoint, limits);
    responseWriter.runHandlingErrors(
        () -> {
          ApiToken token = role == null ? null : authenticator.requireRole(context, role);
          readRequest(endpoint, path, token, responseWriter, endpoint.getHandler());
        });
  }

  private void dispatchBrowserRequest(
      Endpoint endpoint, List<String> path, RoutingContext context, String secret) {
    Endpoint publicEndpoint =
        endpoint.toBuilder()
            .setErrorFormat(
                endpoint.getErrorFormat().compose(HttpProblemException::hideInternalDetail))
            .build();
    ResponseWriter responseWriter = new ResponseWriter(context, publicEndpoint, limits);
    context.request().pause(); // No body handler is set yet, so its data would be lost.
    responseWriter
        .handleResult(
            authenticator.verifyConversationToken(secret),
            token ->
                readRequest(
                    endpoint,
                    path,
                    token.getIssuer(),
                    responseWriter,
                    ScopeGuard.requireBrowserHandler(endpoint, path, token)))
        .whenComplete((token, failure) -> context.request().resume());
  }

  private void readRequest(
      Endpoint endpoint,
      List<String> path,
      @Nullable ApiToken token,
      ResponseWriter responseWriter,
      Endpoint.Handler handler) {
    RoutingContext context = responseWriter.getContext();

    if (token != null) {
      responseWriter.setRevocation(token.getRevocation());
    }
    responseWriter.setOwner(endpoint.getPath().findOwner(path));
    FlowScope scope = token == null ? FlowScope.unrestricted() : token.getScope();
    QueryParameters query =
        new QueryParameters(context.request().query(), endpoint.getQueryParameters(), scope);
    Consumer<byte[]> bodyHandler =
        body -> {
          responseWriter.checkNotRevoked();
          ApiRequest request =
              new ApiRequest(context, token, owners, endpoint.getPath(), path, query, body);
          ScopeGuard.runIfInScope(
              endpoint, request, responseWriter, () -> handler.handle(request, responseWriter));
        };
    new BodyReader(responseWriter, bodyHandler).start();
  }
}
