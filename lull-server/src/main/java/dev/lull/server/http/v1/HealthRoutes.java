package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.OPERATOR;
import static io.vertx.core.http.HttpMethod.GET;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.cluster.NodeRegistry;
import dev.lull.server.cluster.NodeStatus;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.HttpProblemException;
import dev.lull.server.http.support.ResponseWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** The liveness, readiness and health endpoints, and the OpenAPI document. */
public final class HealthRoutes {
  private static final byte[] OPEN_API = readOpenApi();

  /** The node's own health must be readable while the database does not respond. */
  private static final int NODE_LIST_TIMEOUT_SECONDS = 2;

  private final Lull lull;
  private final NodeRegistry nodeRegistry;

  public HealthRoutes(Lull lull) {
    this.lull = lull;
    this.nodeRegistry = new NodeRegistry(lull, Clock.systemUTC());
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.unauthenticated(GET, "/healthz", this::checkLiveness),
        Endpoint.unauthenticated(GET, "/readyz", this::checkReadiness),
        Endpoint.unauthenticated(GET, "/openapi.json", this::sendOpenApi),
        Endpoint.of(GET, "/v1/health", OPERATOR, this::sendHealth));
  }

  private void checkLiveness(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(ApiResponse.ok(Json.object().put("status", "alive")));
  }

  private void checkReadiness(ApiRequest request, ResponseWriter responseWriter) {
    HttpProblemException.requireReady(lull.health());
    responseWriter.send(ApiResponse.ok(Json.object().put("status", "ready")));
  }

  private void sendOpenApi(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.send(ApiResponse.ofJson(200, OPEN_API));
  }

  private void sendHealth(ApiRequest request, ResponseWriter responseWriter) {
    CompletableFuture<List<NodeStatus>> nodes =
        nodeRegistry
            .listNodes()
            .orTimeout(NODE_LIST_TIMEOUT_SECONDS, TimeUnit.SECONDS)
            .exceptionally(unavailable -> List.of());
    responseWriter.send(nodes, this::createHealthResponse);
  }

  private ApiResponse createHealthResponse(List<NodeStatus> nodes) {
    ObjectNode health = (ObjectNode) JsonCodec.toTree(lull.health());
    ArrayNode items = health.putArray("nodes");
    nodes.forEach(node -> items.add(node.toJson()));
    return ApiResponse.ok(health);
  }

  private static byte[] readOpenApi() {
    try (InputStream yaml = HealthRoutes.class.getResourceAsStream("openapi.yaml")) {
      return JsonCodec.toBytes(new Yaml(new SafeConstructor()).load(yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
