package dev.lull.server.reload;

import static dev.lull.server.auth.Role.OPERATOR;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ResponseWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The endpoint that reloads the configuration of the node that receives the request. */
public final class ReloadRoutes {
  private final Supplier<CompletableFuture<ReloadResult>> reloader;

  public ReloadRoutes(Supplier<CompletableFuture<ReloadResult>> reloader) {
    this.reloader = reloader;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(Endpoint.of(POST, "/v1/config/reload", OPERATOR, this::reloadConfig));
  }

  private void reloadConfig(ApiRequest request, ResponseWriter responseWriter) {
    // A caller who sends a configuration must not conclude that it was applied.
    request.parseFields();
    responseWriter.send(reloader.get(), ReloadRoutes::createResponse);
  }

  private static ApiResponse createResponse(ReloadResult result) {
    ObjectNode json = Json.object().put("node", result.getNodeName());
    result.getChangedKeys().forEach(json.putArray("changed")::add);
    return ApiResponse.ok(json);
  }
}
