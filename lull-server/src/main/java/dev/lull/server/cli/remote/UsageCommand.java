package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.server.client.ApiPath;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code lull usage}. */
@Command(
    name = "usage",
    description = "Shows the calls, tokens and cost of all nodes.",
    footer = {
      "  lull usage --from 7d",
      "  lull usage --from 2022-07-01 --to 2022-08-01 --group-by flow"
    })
public final class UsageCommand extends RemoteCommand {
  private static final List<String> DIMENSION_FIELDS =
      List.of("day", "hour", "flow_kind", "flow", "step", "model");
  private static final List<String> SUM_FIELDS =
      List.of("calls", "input_tokens", "output_tokens", "cost", "estimated_cost");

  @Option(
      names = "--from",
      paramLabel = "WHEN",
      description = "The start: a date in UTC, a timestamp or an age (7d).")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "WHEN", description = "The exclusive end.")
  private @Nullable String to;

  @Option(
      names = "--group-by",
      paramLabel = "LIST",
      description = "Any of hour, day, flow, step and model. Default: day,flow,model")
  private @Nullable String groupBy;

  @Override
  public Integer call() {
    ApiPath path =
        ApiPath.of("/v1/usage")
            .withParameter("from", from == null ? null : ListFilter.resolveTimestamp(from))
            .withParameter("to", to == null ? null : ListFilter.resolveTimestamp(to))
            .withParameter("group_by", groupBy);
    printPage(createClient().get(path), UsageCommand::formatGroups);
    return ExitCode.OK;
  }

  private static List<String> formatGroups(JsonNode groups) {
    if (groups.isEmpty()) {
      return List.of("No model calls.");
    }
    TextTable table = new TextTable();
    UnaryOperator<String> formatHeader = field -> field.toUpperCase(Locale.ROOT).replace('_', ' ');
    addRow(table, formatHeader, formatHeader);
    for (JsonNode group : groups) {
      addRow(table, field -> group.path(field).asText(), field -> formatSum(List.of(group), field));
    }
    String labelField =
        DIMENSION_FIELDS.stream()
            .filter(field -> groups.findValue(field) != null)
            .findFirst()
            .orElse("step");
    addRow(
        table, field -> field.equals(labelField) ? "total" : "", field -> formatSum(groups, field));
    List<String> lines = new ArrayList<>(table.removeEmptyColumns().formatLines());
    String unpricedTokens = formatSum(groups, "unpriced_tokens");
    if (!unpricedTokens.equals("0")) {
      lines.add("The cost omits " + unpricedTokens + " tokens of models without a price.");
    }
    return lines;
  }

  private static void addRow(
      TextTable table, UnaryOperator<String> formatDimension, UnaryOperator<String> formatNumber) {
    table.addRow(
        Stream.concat(
                DIMENSION_FIELDS.stream().map(formatDimension),
                SUM_FIELDS.stream().map(formatNumber))
            .toArray(String[]::new));
  }

  private static String formatSum(Iterable<JsonNode> groups, String field) {
    BigDecimal sum = BigDecimal.ZERO;
    for (JsonNode group : groups) {
      sum = sum.add(group.path(field).decimalValue());
    }
    return sum.stripTrailingZeros().toPlainString();
  }
}
