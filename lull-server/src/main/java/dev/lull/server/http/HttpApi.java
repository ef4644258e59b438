package dev.lull.server.http;

import dev.lull.Lull;
import dev.lull.server.auth.ConversationTokenCodec;
import dev.lull.server.auth.OwnerLookup;
import dev.lull.server.auth.TokenRegistry;
import dev.lull.server.config.FlowRegistry;
import dev.lull.server.http.openai.OpenAiRoutes;
import dev.lull.server.http.support.Authenticator;
import dev.lull.server.http.support.CorsHandler;
import dev.lull.server.http.support.EarlyErrorResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.EndpointRouter;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.RequestLimits;
import dev.lull.server.http.v1.CatalogRoutes;
import dev.lull.server.http.v1.ConversationRoutes;
import dev.lull.server.http.v1.ConversationTokenRoutes;
import dev.lull.server.http.v1.DeadLetterRoutes;
import dev.lull.server.http.v1.HealthRoutes;
import dev.lull.server.http.v1.RunRoutes;
import dev.lull.server.http.v1.ToolCallRoutes;
import dev.lull.server.http.v1.UsageRoutes;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The HTTP API of one node.
 *
 * <pre>{@code
 * HttpApi api = new HttpApi(lull, tokens, FlowRegistry.of(bots, steps, workflows, chatSupport));
 * Router router = api.createRouter(vertx);
 * api.mountEndpoints(router, additionalEndpoints);
 * HttpApi.createServer(vertx).requestHandler(router).listen(port, host);
 * }</pre>
 */
public final class HttpApi {
  /** A path can hold two ids of 512 characters, each of which can take nine bytes encoded. */
  private static final int MAX_HEADER_BYTES = 16 << 10;

  private final Authenticator authenticator;
  private final OwnerLookup owners;
  private final RequestLimits limits;
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final List<Endpoint> mountedEndpoints = new ArrayList<>();

  /** Creates an API with limits derived from this JVM's maximum heap. */
  public HttpApi(Lull lull, TokenRegistry tokens, FlowRegistry flows) {
    this(lull, tokens, flows, RequestLimits.forHeap(Runtime.getRuntime().maxMemory()));
  }

  public HttpApi(Lull lull, TokenRegistry tokens, FlowRegistry flows, RequestLimits limits) {
    ConversationTokenCodec conversationTokens =
        new ConversationTokenCodec(lull, tokens, Clock.systemUTC());
    this.authenticator = new Authenticator(tokens, conversationTokens);
    this.owners = new OwnerLookup(lull);
    this.limits = limits;
    // Endpoints are matched in order, so the most frequently used come first.
    endpoints.addAll(new RunRoutes(lull.runs()).getEndpoints());
    endpoints.addAll(new ConversationRoutes(lull, flows).getEndpoints());
    endpoints.addAll(new OpenAiRoutes(lull.runs(), flows).getEndpoints());
    endpoints.addAll(new ConversationTokenRoutes(lull, conversationTokens).getEndpoints());
    endpoints.addAll(new ToolCallRoutes(lull.toolCalls()).getEndpoints());
    endpoints.addAll(new DeadLetterRoutes(lull.deadLetters()).getEndpoints());
    endpoints.addAll(new UsageRoutes(lull).getEndpoints());
    endpoints.addAll(new CatalogRoutes(flows).getEndpoints());
    endpoints.addAll(new HealthRoutes(lull).getEndpoints());
  }

  /** Creates a server that allows the API's long paths and long-polling requests. */
  public static HttpServer createServer(Vertx vertx) {
    HttpServerOptions options =
        new HttpServerOptions()
            .setMaxInitialLineLength(MAX_HEADER_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES)
            .setIdleTimeout((int) RequestLimits.MAX_WAIT_TIMEOUT.plusMinutes(1).toSeconds());
    return vertx.createHttpServer(options).invalidRequestHandler(HttpApi::rejectMalformedRequest);
  }

  /** Creates a router with every API endpoint. Later routes receive the unmatched requests. */
  public Router createRouter(Vertx vertx) {
    Router router = Router.router(vertx);
    mountEndpoints(router, endpoints);
    for (int status : List.of(400, 404, 405)) {
      router.errorHandler(status, context -> rejectUnroutedRequest(context, status));
    }
    return router.errorHandler(
        500,
        context ->
            EarlyErrorResponse.send(
                context, HttpProblemException.fromFailure(context.failure()).toResponse()));
  }

  /** Adds endpoints that share the API's tokens, limits and error responses. */
  public void mountEndpoints(Router router, List<Endpoint> additionalEndpoints) {
    mountedEndpoints.addAll(additionalEndpoints);
    router.route().handler(new EndpointRouter(additionalEndpoints, authenticator, owners, limits));
  }

  /** Returns the route table: the API's endpoints and the additional ones. */
  public List<Endpoint> getMountedEndpoints() {
    return List.copyOf(mountedEndpoints);
  }

  /** Lets pages from {@code origins} call the endpoints that accept conversation tokens. */
  public void allowOrigins(Router router, Set<String> origins) {
    router.route().order(-1).handler(new CorsHandler(endpoints, origins));
  }

  List<Endpoint> getEndpoints() {
    return endpoints;
  }

  private static void rejectUnroutedRequest(RoutingContext context, int status) {
    String requestLine = context.request().method() + " " + context.request().path();
    HttpProblemException problem =
        new HttpProblemException(status, "there is no " + requestLine + "; see /openapi.json");
    EarlyErrorResponse.send(context, problem.toResponse());
  }

  private static void rejectMalformedRequest(HttpServerRequest request) {
    Throwable cause = request.decoderResult().cause();
    HttpProblemException problem =
        new HttpProblemException(400, "malformed HTTP request; check its URL for spaces");
    if (cause instanceof TooLongHttpLineException) {
      problem =
          new HttpProblemException(414, "the URL is longer than " + MAX_HEADER_BYTES + " bytes");
    } else if (cause instanceof TooLongHttpHeaderException) {
      problem =
          new HttpProblemException(
              431, "the headers are larger than " + MAX_HEADER_BYTES + " bytes");
    }
    problem
        .toResponse()
        .writeTo(request.response())
        .onComplete(end -> request.connection().close());
  }
}
