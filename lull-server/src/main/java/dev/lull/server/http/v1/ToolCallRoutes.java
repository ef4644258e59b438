package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.ToolCalls;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.JsonFields;
import dev.lull.server.http.support.QueryParameters;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.Page;
import dev.lull.view.ToolCall;
import java.util.List;
import java.util.stream.Stream;

/** Tool calls: reading, approval and resolution. Each decision records the token's name. */
public final class ToolCallRoutes {
  private static final String COLLECTION_PATH = "/v1/tool-calls";
  private static final String ITEM_PATH = COLLECTION_PATH + "/{id}";
  private static final List<String> LIST_PARAMETERS =
      List.of("status", "bot", "step", "workflow", "since", "limit", "after");
  private static final List<ToolCall.Status> RESOLUTIONS =
      List.of(ToolCall.Status.SUCCEEDED, ToolCall.Status.FAILED);

  private final ToolCalls toolCalls;

  public ToolCallRoutes(ToolCalls toolCalls) {
    this.toolCalls = toolCalls;
  }

  public List<Endpoint> getEndpoints() {
    String[] parameters =
        Stream.concat(LIST_PARAMETERS.stream(), Stream.of("ids")).toArray(String[]::new);
    return List.of(
        Endpoint.of(GET, COLLECTION_PATH, CLIENT, this::listToolCalls)
            .withScopeFilter()
            .withQueryParameters(parameters),
        Endpoint.of(GET, ITEM_PATH, CLIENT, this::readToolCall),
        Endpoint.of(POST, ITEM_PATH + "/approve", REVIEWER, this::approveToolCall),
        Endpoint.of(POST, ITEM_PATH + "/reject", REVIEWER, this::rejectToolCall),
        Endpoint.of(POST, ITEM_PATH + "/resolve", OPERATOR, this::resolveToolCall));
  }

  private void listToolCalls(ApiRequest request, ResponseWriter responseWriter) {
    QueryParameters query = request.getQuery();
    // An empty list of ids must not select every call.
    if (query.hasParameter("ids")) {
      List<String> ids = parseIds(query);
      responseWriter.sendReadResult(
          () ->
              request
                  .filterIds(ids)
                  .thenCompose(toolCalls::getAll)
                  .thenApply(calls -> Page.of(calls, null)));
      return;
    }
    ToolCall.Status status =
        query.getChoice("status", List.of(ToolCall.Status.values())).orElse(null);
    responseWriter.sendReadResult(() -> toolCalls.list(status, query.toPageQuery()));
  }

  private static List<String> parseIds(QueryParameters query) {
    for (String name : LIST_PARAMETERS) {
      Preconditions.checkArgument(
          query.getString(name).isEmpty(), "ids cannot be combined with " + name);
    }
    List<String> ids =
        query.getString("ids").map(text -> List.of(text.split(",", -1))).orElse(List.of());
    Preconditions.checkMaxSize("ids", ids.size(), Limits.TOOL_CALL_IDS, "items");
    return ids;
  }

  private void readToolCall(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(() -> toolCalls.get(request.getPathVariable("id")));
  }

  private void approveToolCall(ApiRequest request, ResponseWriter responseWriter) {
    Long version =
        request.parseFields("version").getPositiveLong("version", Long.MAX_VALUE).orElse(null);
    responseWriter.send(
        toolCalls.approve(request.getPathVariable("id"), version, request.getToken().getName()),
        ApiResponse::ok);
  }

  private void rejectToolCall(ApiRequest request, ResponseWriter responseWriter) {
    String reason = request.parseFields("reason").getString("reason").orElse(null);
    responseWriter.send(
        toolCalls.reject(request.getPathVariable("id"), reason, request.getToken().getName()),
        ApiResponse::ok);
  }

  private void resolveToolCall(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("status", "result");
    ToolCall.Status status = body.getRequiredChoice("status", RESOLUTIONS);
    JsonNode result = body.getJson("result").orElse(null);
    responseWriter.send(
        toolCalls.resolve(
            request.getPathVariable("id"), status, result, request.getToken().getName()),
        ApiResponse::ok);
  }
}
