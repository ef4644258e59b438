package dev.lull.server.console;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.auth.Role.OPERATOR;
import static io.vertx.core.http.HttpMethod.GET;
import static java.util.stream.Collectors.toList;

import dev.lull.Limits;
import dev.lull.Lull;
import dev.lull.Query;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.ApiResponse;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.ResponseWriter;
import dev.lull.view.DeadLetter;
import dev.lull.view.Page;
import java.util.List;

/**
 * Read endpoints that only the console uses. Each requires the role of its {@code /v1} counterpart.
 */
final class ConsoleApiRoutes {
  private static final String PATH_PREFIX = "/console/api";

  private final Lull lull;
  private final ActivityStats activityStats;

  ConsoleApiRoutes(Lull lull, ActivityStats activityStats) {
    this.lull = lull;
    this.activityStats = activityStats;
  }

  List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(GET, PATH_PREFIX + "/activity", OPERATOR, this::getActivity)
            .withQueryParameters("span"),
        Endpoint.of(GET, PATH_PREFIX + "/conversations", CLIENT, this::listConversations)
            .withScopeFilter()
            .withQueryParameters("bot", "paused", "search", "limit", "after"),
        Endpoint.of(GET, PATH_PREFIX + "/conversation-of/{id}", CLIENT, this::findConversationById),
        Endpoint.of(
                GET,
                PATH_PREFIX + "/dead-letters-of/{owner}",
                OPERATOR,
                this::listDeadLettersByOwner)
            .withScopeFilter()
            .withQueryParameters("bot", "step", "since"));
  }

  private void getActivity(ApiRequest request, ResponseWriter responseWriter) {
    TimeRange range =
        request.getQuery().getChoice("span", List.of(TimeRange.values())).orElse(TimeRange.MINUTES);
    responseWriter.send(ApiResponse.ok(activityStats.toJson(range)));
  }

  /** Lists the conversations of all bots, whereas {@code /v1} lists those of one bot. */
  private void listConversations(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(() -> lull.conversations(request.getQuery().toPageQuery()));
  }

  private void findConversationById(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(() -> lull.findConversationById(request.getPathVariable("id")));
  }

  /**
   * Lists the open dead letters of one conversation or subject. Neither is indexed, so this filters
   * the newest page. The response has a {@code next} cursor if more pages exist.
   */
  private void listDeadLettersByOwner(ApiRequest request, ResponseWriter responseWriter) {
    String owner = request.getPathVariable("owner");
    Query query = request.getQuery().toPageQuery().limit(Limits.PAGE_ITEMS);
    responseWriter.sendReadResult(
        () -> lull.deadLetters().list(query).thenApply(page -> filterByOwner(page, owner)));
  }

  private static Page<DeadLetter> filterByOwner(Page<DeadLetter> page, String owner) {
    List<DeadLetter> matches =
        page.items().stream()
            .filter(
                deadLetter ->
                    owner.equals(deadLetter.conversation()) || owner.equals(deadLetter.subject()))
            .collect(toList());
    return Page.of(matches, page.next());
  }
}
