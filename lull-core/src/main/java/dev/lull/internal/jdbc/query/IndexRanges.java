package dev.lull.internal.jdbc.query;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The pairs of flow and status that a list query selects. Each is one range of the index. */
final class IndexRanges {
  private final List<String> flows;
  private final boolean hasAllFlows;
  private final List<String> statuses;

  /** {@code statuses} contains either one value or all possible values. */
  IndexRanges(List<String> flows, boolean hasAllFlows, List<String> statuses) {
    this.flows = flows;
    this.hasAllFlows = hasAllFlows;
    this.statuses = statuses;
  }

  /** Partitions the ranges into groups that {@link #mergeRanges} reduces to one range each. */
  List<IndexRanges> partition() {
    return hasAllFlows
        ? List.of(this)
        : flows.stream()
            .map(flow -> new IndexRanges(List.of(flow), /* hasAllFlows= */ false, statuses))
            .collect(toList());
  }

  /** Returns the same rows in the fewest ranges, in which an empty flow or status is a wildcard. */
  IndexRanges mergeRanges() {
    return new IndexRanges(
        hasAllFlows ? toSingleOrWildcard(flows) : flows, hasAllFlows, toSingleOrWildcard(statuses));
  }

  private static List<String> toSingleOrWildcard(List<String> values) {
    return values.size() == 1 ? values : List.of("");
  }

  /** Returns a tuple for each range: its flow, its status and {@code extraParameters}. */
  List<Object[]> toTuples(Object... extraParameters) {
    List<Object[]> tuples = new ArrayList<>();
    for (String flow : flows) {
      for (String status : statuses) {
        tuples.add(Stream.concat(Stream.of(flow, status), Stream.of(extraParameters)).toArray());
      }
    }
    return tuples;
  }
}
