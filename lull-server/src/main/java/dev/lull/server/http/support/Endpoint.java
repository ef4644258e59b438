package dev.lull.server.http.support;

import com.google.auto.value.AutoValue;
import dev.lull.server.auth.ConversationToken;
import dev.lull.server.auth.Role;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.Function;
import javax.annotation.CheckReturnValue;
import javax.annotation.Nullable;

/** An HTTP method and path, with its required role, scope rule, query parameters and handler. */
@AutoValue
@CheckReturnValue
public abstract class Endpoint {
  /** Handles a request on the event loop. An exception becomes an error response. */
  @FunctionalInterface
  public interface Handler {
    void handle(ApiRequest request, ResponseWriter responseWriter);
  }

  /** Handles a request whose conversation token is valid for the path's conversation. */
  @FunctionalInterface
  public interface BrowserHandler {
    void handle(ConversationToken token, ApiRequest request, ResponseWriter responseWriter);
  }

  Endpoint() {}

  /**
   * Creates an endpoint that requires {@code role}, at a path such as {@code /v1/runs/{id}}. The
   * path's variables determine its {@link ScopeRule}.
   */
  public static Endpoint of(HttpMethod method, String path, Role role, Handler handler) {
    return newBuilder(method, path, handler).setRole(role).setQueryParameters(List.of()).build();
  }

  /** Creates an endpoint that requires no token and accepts any query parameter. */
  public static Endpoint unauthenticated(HttpMethod method, String path, Handler handler) {
    return newBuilder(method, path, handler).build();
  }

  private static Builder newBuilder(HttpMethod method, String path, Handler handler) {
    PathTemplate template = new PathTemplate(path);
    return new AutoValue_Endpoint.Builder()
        .setMethod(method)
        .setPath(template)
        .setScopeRule(ScopeRule.forPath(template))
        .setHandler(handler)
        .setErrorFormat(HttpProblemException::toResponse);
  }

  public abstract HttpMethod getMethod();

  public abstract PathTemplate getPath();

  /** The minimum role, or null if no token is required. */
  public abstract @Nullable Role getRole();

  public abstract ScopeRule getScopeRule();

  /** The accepted query parameters, or null if any is accepted. */
  public abstract @Nullable List<String> getQueryParameters();

  abstract Handler getHandler();

  /** The handler for conversation tokens, or null if the endpoint rejects them. */
  public abstract @Nullable BrowserHandler getBrowserHandler();

  abstract Function<HttpProblemException, ApiResponse> getErrorFormat();

  abstract Builder toBuilder();

  /** Returns a copy that accepts only {@code parameters}, so a misspelled filter is an error. */
  public Endpoint withQueryParameters(String... parameters) {
    return toBuilder().setQueryParameters(List.of(parameters)).build();
  }

  /** Returns a copy for another API's clients: any query parameter, and their error format. */
  public Endpoint withErrorFormat(Function<HttpProblemException, ApiResponse> errorFormat) {
    return toBuilder().setQueryParameters(null).setErrorFormat(errorFormat).build();
  }

  /** Returns a copy with the rule {@link ScopeRule#FILTERED}, which the handler must fulfil. */
  public Endpoint withScopeFilter() {
    return toBuilder().setScopeRule(ScopeRule.FILTERED).build();
  }

  /** Returns a copy that accepts conversation tokens and cross-origin requests. */
  public Endpoint withBrowserHandler(BrowserHandler handler) {
    return toBuilder().setBrowserHandler(handler).build();
  }

  /** Unauthenticated GET endpoints also accept HEAD, which health probes often use. */
  boolean acceptsMethod(HttpMethod requestMethod) {
    boolean isProbe = requestMethod.equals(HttpMethod.HEAD) && getRole() == null;
    return getMethod().equals(isProbe ? HttpMethod.GET : requestMethod);
  }

  @AutoValue.Builder
  abstract static class Builder {
    abstract Builder setMethod(HttpMethod method);

    abstract Builder setPath(PathTemplate path);

    abstract Builder setRole(Role role);

    abstract Builder setScopeRule(ScopeRule rule);

    abstract Builder setQueryParameters(@Nullable List<String> parameters);

    abstract Builder setHandler(Handler handler);

    abstract Builder setBrowserHandler(BrowserHandler handler);

    abstract Builder setErrorFormat(Function<HttpProblemException, ApiResponse> errorFormat);

    abstract Endpoint build();
  }
}
