package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.OPERATOR;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import dev.lull.DeadLetters;
import dev.lull.Json;
import dev.lull.Query;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.JsonFields;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.BulkCloseResult;
import dev.lull.view.BulkCloseResult.Skipped;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Dead letters: reading, redriving and discarding. */
public final class DeadLetterRoutes {
  /** The maximum size of {@code ids} in one request. */
  public static final int MAX_IDS = 1000;

  private static final String COLLECTION_PATH = "/v1/dead-letters";
  private static final String ITEM_PATH = COLLECTION_PATH + "/{id}";

  private final DeadLetters deadLetters;

  public DeadLetterRoutes(DeadLetters deadLetters) {
    this.deadLetters = deadLetters;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(GET, COLLECTION_PATH, OPERATOR, this::listDeadLetters)
            .withScopeFilter()
            .withQueryParameters("step", "workflow", "bot", "since", "limit", "after"),
        Endpoint.of(POST, COLLECTION_PATH + "/redrive", OPERATOR, this::redriveAll)
            .withScopeFilter(),
        Endpoint.of(POST, COLLECTION_PATH + "/discard", OPERATOR, this::discardAll)
            .withScopeFilter(),
        Endpoint.of(GET, ITEM_PATH, OPERATOR, this::readDeadLetter),
        Endpoint.of(POST, ITEM_PATH + "/redrive", OPERATOR, this::redriveDeadLetter),
        Endpoint.of(POST, ITEM_PATH + "/discard", OPERATOR, this::discardDeadLetter));
  }

  private void listDeadLetters(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(() -> deadLetters.list(request.getQuery().toPageQuery()));
  }

  private void redriveAll(ApiRequest request, ResponseWriter responseWriter) {
    JsonFields body = request.parseFields("ids", "step", "workflow", "bot", "since");
    // A null list must not select every dead letter.
    if (body.hasField("ids")) {
      if (Stream.of("step", "workflow", "bot", "since")
          .anyMatch(name -> body.getJson(name).isPresent())) {
        throw body.newInvalidFieldError(
            "ids", "cannot be combined with step, workflow, bot or since");
      }
      responseWriter.send(
          closeInScope(request, getIds(body), deadLetters::redriveAll),
          result -> toResponse("redriven", result));
      return;
    }
    Query query =
        request
            .createQuery()
            .step(body.getString("step").orElse(null))
            .workflow(body.getString("workflow").orElse(null))
            .bot(body.getString("bot").orElse(null))
            .since(body.getTimestamp("since").orElse(null));
    responseWriter.send(
        deadLetters.redriveAll(query, request.getToken().getName()),
        count -> ApiResponse.ok(Json.object().put("redriven", count)));
  }

  private void discardAll(ApiRequest request, ResponseWriter responseWriter) {
    List<String> ids = getIds(request.parseFields("ids"));
    responseWriter.send(
        closeInScope(request, ids, deadLetters::discardAll),
        result -> toResponse("discarded", result));
  }

  /** Applies {@code close} to the ids in the token's scope, and reports the others as skipped. */
  private static CompletableFuture<BulkCloseResult> closeInScope(
      ApiRequest request,
      List<String> ids,
      BiFunction<List<String>, String, CompletableFuture<BulkCloseResult>> close) {
    return request
        .filterIds(ids)
        .thenCompose(
            includedIds ->
                close
                    .apply(includedIds, request.getToken().getName())
                    .thenApply(result -> addExcludedIds(result, ids, Set.copyOf(includedIds))));
  }

  private static BulkCloseResult addExcludedIds(
      BulkCloseResult result, List<String> ids, Set<String> includedIds) {
    Deque<Skipped> remaining = new ArrayDeque<>(result.skipped());
    List<Skipped> skipped = new ArrayList<>();
    for (String id : ids) {
      if (!includedIds.contains(id)) {
        skipped.add(Skipped.of(id, "there is no such id in the token's scope"));
      } else if (!remaining.isEmpty() && remaining.getFirst().id().equals(id)) {
        skipped.add(remaining.removeFirst());
      }
    }
    skipped.addAll(remaining);
    return BulkCloseResult.of(result.closedCount(), skipped);
  }

  private static List<String> getIds(JsonFields body) {
    return body.getStringList("ids", MAX_IDS).orElseThrow(body.missingFieldError("ids"));
  }

  private static ApiResponse toResponse(String countField, BulkCloseResult result) {
    return ApiResponse.ok(
        Json.object().put(countField, result.closedCount()).putPOJO("skipped", result.skipped()));
  }

  private void readDeadLetter(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(() -> deadLetters.get(request.getPathVariable("id")));
  }

  private void redriveDeadLetter(ApiRequest request, ResponseWriter responseWriter) {
    request.parseFields();
    responseWriter.send(
        deadLetters.redrive(request.getPathVariable("id"), request.getToken().getName()),
        ApiResponse::ok);
  }

  private void discardDeadLetter(ApiRequest request, ResponseWriter responseWriter) {
    request.parseFields();
    responseWriter.send(
        deadLetters.discard(request.getPathVariable("id"), request.getToken().getName()),
        ApiResponse::ok);
  }
}
