package dev.lull.server.http.support;

import static java.util.stream.Collectors.toList;

import dev.lull.Durations;
import dev.lull.FlowScope;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Query;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Typed access to a query string. An empty value, as from a blank form field, is absent. */
public final class QueryParameters {
  private final Map<String, String> values = new HashMap<>();
  private final FlowScope scope;

  /** Parses {@code query}. Given {@code knownNames}, rejects unknown and duplicate names. */
  QueryParameters(@Nullable String query, @Nullable List<String> knownNames, FlowScope scope) {
    this.scope = scope;
    if (query != null) {
      for (String pair : query.split("&")) {
        if (!pair.isEmpty()) {
          addParameter(pair.split("=", 2), knownNames);
        }
      }
    }
  }

  private void addParameter(String[] pair, @Nullable List<String> knownNames) {
    String name = CharsetDecoding.decodeQueryComponent(pair[0]);
    String previousValue =
        values.put(name, pair.length == 1 ? "" : CharsetDecoding.decodeQueryComponent(pair[1]));
    if (knownNames != null && !knownNames.contains(name)) {
      throw ParameterParsers.newUnknownNameError("query parameter", name, knownNames);
    }
    if (knownNames != null && previousValue != null) {
      throw LullException.invalid("the query parameter " + name + " is given twice");
    }
  }

  /** Returns whether the parameter is present, even if it is empty. */
  public boolean hasParameter(String name) {
    return values.containsKey(name);
  }

  public Optional<String> getString(String name) {
    return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
  }

  /** Returns the element of {@code choices} whose string form matches, ignoring case. */
  public <T> Optional<T> getChoice(String name, List<T> choices) {
    return getString(name).map(text -> ParameterParsers.parseChoice(name, text, choices));
  }

  /** Like {@link #getChoice}, for a comma-separated list. */
  public <T> Optional<List<T>> getChoices(String name, List<T> choices) {
    return getString(name)
        .map(
            text ->
                Stream.of(text.split(",", -1))
                    .map(item -> ParameterParsers.parseChoice(name, item.strip(), choices))
                    .collect(toList()));
  }

  /** Returns a timestamp, or the start of a date in UTC. */
  public Optional<Instant> getTimestampOrDate(String name) {
    return getString(name)
        .map(
            text ->
                ParameterParsers.parseNamedValue(
                    name, text, TimestampParser::parseTimestampOrDate));
  }

  /** Returns a duration. Zero needs no unit. */
  public Optional<Duration> getDuration(String name) {
    return getString(name)
        .map(
            text ->
                text.equals("0")
                    ? Duration.ZERO
                    : ParameterParsers.parseNamedValue(name, text, Durations::parse));
  }

  /** Returns the parameter {@code limit}, the maximum number of items in the response. */
  public Optional<Integer> getLimit() {
    return getString("limit")
        .map(text -> (int) ParameterParsers.parseLong("limit", text, 1, Limits.PAGE_ITEMS));
  }

  FlowScope getScope() {
    return scope;
  }

  /**
   * Builds a list query in the token's scope from the pagination and filter parameters, except
   * {@code status}, whose type depends on the list.
   */
  public Query toPageQuery() {
    Query query = Query.all().scope(scope);
    return getLimit()
        .map(query::limit)
        .orElse(query)
        .after(getString("after").orElse(null))
        .bot(getString("bot").orElse(null))
        .step(getString("step").orElse(null))
        .workflow(getString("workflow").orElse(null))
        .paused(getChoice("paused", List.of(true, false)).orElse(null))
        .since(
            getString("since")
                .map(
                    text -> ParameterParsers.parseNamedValue("since", text, TimestampParser::parse))
                .orElse(null))
        .search(getString("search").orElse(null));
  }
}
