package dev.lull.server.http.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.FlowScope;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.Query;
import dev.lull.server.auth.ApiToken;
import dev.lull.server.auth.OwnerLookup;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/** An authorized request whose body has been fully read. */
public final class ApiRequest {
  private final RoutingContext context;
  private final @Nullable ApiToken token;
  private final OwnerLookup owners;
  private final PathTemplate template;
  private final List<String> path;
  private final QueryParameters query;
  private final byte[] body;

  ApiRequest(
      RoutingContext context,
      @Nullable ApiToken token,
      OwnerLookup owners,
      PathTemplate template,
      List<String> path,
      QueryParameters query,
      byte[] body) {
    this.context = context;
    this.token = token;
    this.owners = owners;
    this.template = template;
    this.path = path;
    this.query = query;
    this.body = body;
  }

  /** Returns the token. Only for endpoints that require a role. */
  public ApiToken getToken() {
    return Objects.requireNonNull(token, "an unauthenticated endpoint has no token");
  }

  /** Returns the token's scope. An unauthenticated endpoint is unrestricted. */
  public FlowScope getScope() {
    return query.getScope();
  }

  /** Creates a query for everything in the token's scope. */
  public Query createQuery() {
    return Query.all().scope(getScope());
  }

  /** Completes with the elements of {@code ids} that are in the token's scope, in order. */
  public CompletableFuture<List<String>> filterIds(List<String> ids) {
    return owners.filterIds(getScope(), ids);
  }

  /** Returns the decoded value of the path variable {@code name}. */
  public String getPathVariable(String name) {
    return template.getVariable(name, path);
  }

  public QueryParameters getQuery() {
    return query;
  }

  /** Returns the header's value, unless it is missing or empty. */
  public Optional<String> getHeader(String name) {
    return Optional.ofNullable(context.request().getHeader(name)).filter(value -> !value.isEmpty());
  }

  /** Returns the {@code Idempotency-Key}, without the quotes that only some clients send. */
  public Optional<String> getIdempotencyKey() {
    return getHeader("idempotency-key").map(ApiRequest::removeQuotes).filter(key -> !key.isEmpty());
  }

  /** Returns the raw body, for a signature or a hash. */
  public byte[] getBody() {
    return body;
  }

  /** Parses the body as JSON, regardless of its media type. A blank body is an empty object. */
  public JsonNode parseJson() {
    String text = CharsetDecoding.decodeBody(body, getHeader("content-type").orElse(null));
    try {
      return text.isBlank() ? Json.object() : Json.parse(text);
    } catch (LullException e) {
      throw new HttpProblemException(400, "the body is " + e.getMessage());
    }
  }

  /** Parses the body as a JSON object, and rejects fields that are not in {@code knownNames}. */
  public JsonFields parseFields(String... knownNames) {
    return JsonFields.of(parseJson()).rejectUnknownFields(knownNames);
  }

  private static String removeQuotes(String value) {
    boolean quoted = value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"");
    return quoted ? value.substring(1, value.length() - 1) : value;
  }
}
