package dev.lull.server.http.v1;

import static dev.lull.server.auth.Role.OPERATOR;
import static io.vertx.core.http.HttpMethod.GET;

import dev.lull.Lull;
import dev.lull.UsageQuery;
import dev.lull.UsageQuery.Dimension;
import dev.lull.server.http.support.ApiRequest;
import dev.lull.server.http.support.Endpoint;
import dev.lull.server.http.support.QueryParameters;
import dev.lull.server.http.support.ResponseWriter;
import java.util.List;
import java.util.Map;

/** Reads the usage ledger. */
public final class UsageRoutes {
  private final Lull lull;

  public UsageRoutes(Lull lull) {
    this.lull = lull;
  }

  public List<Endpoint> getEndpoints() {
    return List.of(
        Endpoint.of(GET, "/v1/usage", OPERATOR, this::getUsage)
            .withScopeFilter()
            .withQueryParameters("from", "to", "group_by"));
  }

  private void getUsage(ApiRequest request, ResponseWriter responseWriter) {
    responseWriter.sendReadResult(
        () -> lull.usage(parseQuery(request)).thenApply(groups -> Map.of("items", groups)));
  }

  private static UsageQuery parseQuery(ApiRequest request) {
    QueryParameters parameters = request.getQuery();
    UsageQuery query = UsageQuery.all().scope(request.getScope());
    query = parameters.getTimestampOrDate("from").map(query::from).orElse(query);
    query = parameters.getTimestampOrDate("to").map(query::to).orElse(query);
    return parameters
        .getChoices("group_by", List.of(Dimension.values()))
        .map(dimensions -> dimensions.toArray(Dimension[]::new))
        .map(query::groupBy)
        .orElse(query);
  }
}
