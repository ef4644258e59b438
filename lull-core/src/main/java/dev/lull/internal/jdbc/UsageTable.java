package dev.lull.internal.jdbc;

import static dev.lull.internal.storage.Column.Type.NUMBER;
import static dev.lull.internal.storage.Column.Type.TEXT;
import static java.util.stream.Collectors.joining;

import dev.lull.UsageQuery;
import dev.lull.UsageQuery.Dimension;
import dev.lull.internal.jdbc.sql.BatchUpdate;
import dev.lull.internal.jdbc.sql.JdbcSession;
import dev.lull.internal.jdbc.sql.SqlTemplate;
import dev.lull.internal.jdbc.sql.TableStatements;
import dev.lull.internal.storage.Column;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.internal.storage.UsageTotals.Counter;
import dev.lull.internal.storage.WriterId;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements on {@code lull_usage}, the usage ledger. Each writer has its own rows, so a batch
 * never waits for another.
 */
public final class UsageTable {
  private static final long DAY_MS = 24 * UsageKey.HOUR_MS;
  private static final List<Counter> COUNTERS = List.of(Counter.values());
  private static final List<Column.Type> KEY_TYPES =
      List.of(NUMBER, TEXT, TEXT, TEXT, TEXT, NUMBER);
  private static final String KEY_COLUMNS = "hour_start, flow, step, model, node, lane";
  private static final SqlTemplate UPSERT = buildUpsertTemplate();
  private static final SqlTemplate SUM_OTHER_NODES =
      buildSumTemplate(
          Set.of(Dimension.HOUR, Dimension.FLOW, Dimension.STEP),
          "node <> ?3",
          1,
          Integer.MAX_VALUE);

  private UsageTable() {}

  private static String joinCounters(UnaryOperator<String> formatColumn) {
    return COUNTERS.stream()
        .map(counter -> counter.name().toLowerCase(Locale.ROOT))
        .map(formatColumn)
        .collect(joining(", "));
  }

  private static SqlTemplate buildUpsertTemplate() {
    List<Column.Type> types = new ArrayList<>(KEY_TYPES);
    types.addAll(Collections.nCopies(COUNTERS.size(), NUMBER));
    return new SqlTemplate(
        ("INSERT INTO lull_usage AS stored ("
                + KEY_COLUMNS
                + ", "
                + joinCounters(column -> column)
                + ")")
            + (" SELECT " + joinParameters(1, types.size()) + " {FROM} WHERE true")
            + (" ON CONFLICT (" + KEY_COLUMNS + ") DO UPDATE SET ")
            + joinCounters(column -> column + " = stored." + column + " + excluded." + column),
        types);
  }

  /**
   * Selects a constant for each part of the key that is not among {@code dimensions}. The
   * parameters are the range of hours, and then {@code textCount} texts for {@code condition}.
   */
  private static SqlTemplate buildSumTemplate(
      Set<Dimension> dimensions, String condition, int textCount, int maxGroups) {
    String day = dimensions.contains(Dimension.DAY) ? "hour_start - hour_start % " + DAY_MS : "0";
    String key =
        String.join(
            ", ",
            dimensions.contains(Dimension.HOUR) ? "hour_start" : day,
            dimensions.contains(Dimension.FLOW) ? "flow" : "''",
            dimensions.contains(Dimension.STEP) ? "step" : "''",
            dimensions.contains(Dimension.MODEL) ? "model" : "''");
    List<Column.Type> types = new ArrayList<>(List.of(NUMBER, NUMBER));
    types.addAll(Collections.nCopies(textCount, TEXT));
    return new SqlTemplate(
        ("SELECT " + key + ", " + joinCounters(column -> "sum(" + column + ")"))
            + (" FROM lull_usage WHERE hour_start >= ?1 AND hour_start < ?2 AND " + condition)
            + (" GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4 LIMIT " + maxGroups),
        types);
  }

  private static String joinParameters(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(number -> "?" + number)
        .collect(joining(", "));
  }

  static BatchUpdate buildUpsert(WriterId writer, Map<UsageKey, UsageTotals> usage) {
    return BatchUpdate.of(
        UPSERT,
        TableStatements.toTuples(
            usage.entrySet(), row -> toTuple(writer, row.getKey(), row.getValue())));
  }

  private static Object[] toTuple(WriterId writer, UsageKey key, UsageTotals totals) {
    Object[] keyValues = {
      key.getHour(),
      key.getFlow(),
      key.getStep(),
      key.getModel(),
      writer.getNodeId(),
      writer.getIndex()
    };
    Object[] tuple = Arrays.copyOf(keyValues, keyValues.length + COUNTERS.size());
    COUNTERS.forEach(
        counter -> tuple[keyValues.length + counter.ordinal()] = totals.getValue(counter));
    return tuple;
  }

  static Map<UsageKey, UsageTotals> sumOtherNodes(
      Database database, long fromMs, long toMs, String nodeId) {
    return querySums(database, SUM_OTHER_NODES, fromMs, toMs, nodeId);
  }

  /**
   * Sums the hours that start from {@code fromMs} to before {@code toMs}, and returns the first
   * {@code maxGroups} groups in the order of their keys.
   */
  public static Map<UsageKey, UsageTotals> sumGroups(
      Database database, long fromMs, long toMs, UsageQuery query, int maxGroups) {
    if (!query.scope().isRestricted()) {
      return querySums(
          database, buildSumTemplate(query.dimensions(), "true", 0, maxGroups), fromMs, toMs);
    }
    List<String> flows = ScopeFlows.listNames(query.scope());
    if (flows.isEmpty()) {
      return Map.of();
    }
    String condition = "flow IN (" + joinParameters(3, flows.size()) + ")";
    return querySums(
        database,
        buildSumTemplate(query.dimensions(), condition, flows.size(), maxGroups),
        Stream.concat(Stream.of(fromMs, toMs), flows.stream()).toArray());
  }

  private static Map<UsageKey, UsageTotals> querySums(
      Database database, SqlTemplate sql, Object... parameters) {
    Map<UsageKey, UsageTotals> sums = new LinkedHashMap<>();
    database
        .read(
            session ->
                session.query(sql, JdbcSession.singleTuple(parameters), UsageTable::readGroup))
        .forEach(group -> sums.put(group.getKey(), group.getValue()));
    return sums;
  }

  private static Map.Entry<UsageKey, UsageTotals> readGroup(ResultSet row) throws SQLException {
    UsageKey key =
        UsageKey.of(row.getLong(1), row.getString(2), row.getString(3), row.getString(4));
    long[] values = new long[COUNTERS.size()];
    for (int index = 0; index < values.length; index++) {
      values[index] = row.getLong(5 + index);
    }
    return Map.entry(key, UsageTotals.of(values));
  }
}
