package dev.lull.server.console;

import static dev.lull.server.auth.Role.OPERATOR;
import static dev.lull.server.auth.Role.REVIEWER;
import static io.vertx.core.http.HttpMethod.GET;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Lull;
import dev.lull.Query;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.Page;
import dev.lull.view.Run;
import dev.lull.view.ToolCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Counts the work that waits for a person, for the console's tabs and overview. */
final class PendingCountRoutes {
  /** Every open console polls this, so each count reads at most one short page. */
  static final int MAX_COUNT = 25;

  private final Lull lull;

  PendingCountRoutes(Lull lull) {
    this.lull = lull;
  }

  List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(GET, "/console/api/pending-counts", REVIEWER, this::getCounts)
            .withScopeFilter());
  }

  private void getCounts(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(() -> readCounts(request));
  }

  private CompletableFuture<ObjectNode> readCounts(ApiRequest request) {
    Query query = request.createQuery().limit(MAX_COUNT);
    Map<String, CompletableFuture<? extends Page<?>>> pagesByName = new LinkedHashMap<>();
    pagesByName.put("drafts", lull.runs().list(query.status(Run.Status.AWAITING_HUMAN_REVIEW)));
    pagesByName.put("approvals", lull.toolCalls().list(ToolCall.Status.AWAITING_APPROVAL, query));
    if (request.getToken().getRole().includes(OPERATOR)) {
      pagesByName.put("unknown_calls", lull.toolCalls().list(ToolCall.Status.UNKNOWN, query));
      pagesByName.put("dead_letters", lull.deadLetters().list(query));
    }
    return CompletableFuture.allOf(pagesByName.values().toArray(CompletableFuture[]::new))
        .thenApply(
            ignored -> {
              ObjectNode counts = Json.object();
              pagesByName.forEach((name, page) -> counts.set(name, toCount(page.join())));
              return counts;
            });
  }

  private static ObjectNode toCount(Page<?> page) {
    return Json.object().put("count", page.items().size()).put("has_more", page.next() != null);
  }
}
