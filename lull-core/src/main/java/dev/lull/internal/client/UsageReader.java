package dev.lull.internal.client;

import static java.util.stream.Collectors.toUnmodifiableList;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.auto.value.AutoValue;
import dev.lull.LullException;
import dev.lull.SpendLimit;
import dev.lull.UsageQuery;
import dev.lull.UsageQuery.Dimension;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.jdbc.Database;
import dev.lull.internal.jdbc.UsageTable;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.internal.storage.UsageTotals.Counter;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.UsageGroup;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Answers queries on the usage ledger. */
final class UsageReader {
  private static final Instant MAX_TIME = Instant.ofEpochMilli(Long.MAX_VALUE);

  private final Database database;

  @AutoValue
  @JsonInclude(JsonInclude.Include.NON_NULL)
  abstract static class View implements UsageGroup {}

  UsageReader(Database database) {
    this.database = database;
  }

  /** Blocks. */
  List<UsageGroup> readGroups(UsageQuery query) {
    Instant from = Objects.requireNonNullElse(query.from(), Instant.MIN);
    Instant to = Objects.requireNonNullElse(query.to(), Instant.MAX);
    Preconditions.checkArgument(
        from.isBefore(to), "from must be before to: from " + from + ", to " + to);
    long firstHour = toEpochMs(SpendLimit.Period.HOUR.getStart(from));
    Map<UsageKey, UsageTotals> sums =
        UsageTable.sumGroups(database, firstHour, toEpochMs(to), query, UsageQuery.MAX_GROUPS + 1);
    if (sums.size() > UsageQuery.MAX_GROUPS) {
      throw new LullException(
          LullException.Kind.TOO_LARGE,
          "the usage has more than "
              + UsageQuery.MAX_GROUPS
              + " groups; narrow from and to, or group by fewer dimensions");
    }
    return sums.entrySet().stream()
        .map(sum -> toView(sum.getKey(), sum.getValue(), query.dimensions()))
        .collect(toUnmodifiableList());
  }

  private static long toEpochMs(Instant time) {
    return time.isBefore(Instant.EPOCH)
        ? 0
        : (time.isAfter(MAX_TIME) ? MAX_TIME : time).toEpochMilli();
  }

  private static UsageGroup toView(UsageKey key, UsageTotals totals, Set<Dimension> dimensions) {
    Instant start = Instant.ofEpochMilli(key.getHour());
    ResourceName flow = key.getFlow().isEmpty() ? null : ResourceName.parse(key.getFlow());
    return new AutoValue_UsageReader_View(
        dimensions.contains(Dimension.HOUR) ? start : null,
        dimensions.contains(Dimension.DAY) ? LocalDate.ofInstant(start, ZoneOffset.UTC) : null,
        flow == null ? null : flow.getName(),
        flow == null ? null : flow.getKind().name().toLowerCase(Locale.ROOT),
        key.getStep().isEmpty() ? null : key.getStep(),
        key.getModel().isEmpty() ? null : key.getModel(),
        totals.getValue(Counter.CALLS),
        totals.getValue(Counter.INPUT_TOKENS),
        totals.getValue(Counter.CACHED_INPUT_TOKENS),
        totals.getValue(Counter.OUTPUT_TOKENS),
        totals.getValue(Counter.UNPRICED_TOKENS),
        trimZeros(totals.getCost()),
        totals.getValue(Counter.ESTIMATED_CALLS),
        totals.getValue(Counter.ESTIMATED_TOKENS),
        trimZeros(totals.getEstimatedCost()));
  }

  /** Keeps the zeros of a whole number, which would otherwise be written with an exponent. */
  private static BigDecimal trimZeros(BigDecimal amount) {
    return amount.setScale(Math.max(0, amount.stripTrailingZeros().scale()));
  }
}
