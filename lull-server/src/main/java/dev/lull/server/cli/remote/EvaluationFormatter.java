package dev.lull.server.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Durations;
import dev.lull.server.batch.evaluation.Agreement;
import dev.lull.server.batch.evaluation.CallStatistics;
import dev.lull.server.batch.evaluation.Comparison;
import dev.lull.server.batch.evaluation.Difference;
import dev.lull.server.batch.evaluation.EvaluationReport;
import dev.lull.server.batch.evaluation.FieldComparison;
import dev.lull.server.batch.evaluation.Ratio;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Formats the report of an evaluation as human-readable text. */
final class EvaluationFormatter {
  private static final int VALUE_WIDTH = 60;
  private static final int ERROR_WIDTH = 160;
  private static final String UNKNOWN = "-";

  private EvaluationFormatter() {}

  static List<String> formatReport(EvaluationReport report) {
    Comparison comparison = report.getComparison();
    List<String> lines = new ArrayList<>();
    for (List<String> section :
        List.of(
            formatDifferences(comparison.getDifferences()),
            formatAgreements(
                List.of(comparison.getUnreviewed()),
                "AGREEMENT WITH UNREVIEWED OUTPUTS",
                "CANDIDATE"),
            formatAgreements(
                List.of(comparison.getReviewedStored(), comparison.getReviewedCandidate()),
                "AGREEMENT WITH REVIEWED OUTPUTS",
                "STORED",
                "CANDIDATE"),
            formatStatistics(report.getStored(), report.getCandidate()))) {
      if (!section.isEmpty()) {
        lines.addAll(section);
        lines.add("");
      }
    }
    lines.addAll(formatSummary(report));
    return lines;
  }

  /** Rounds down, so that a ratio below a threshold is never shown as reaching it. */
  static String formatRatio(Ratio ratio) {
    if (ratio.getCompared() == 0) {
      return UNKNOWN;
    }
    BigDecimal percent =
        BigDecimal.valueOf(100L * ratio.getMatching())
            .divide(BigDecimal.valueOf(ratio.getCompared()), 1, RoundingMode.DOWN);
    return percent + "% (" + ratio.getMatching() + "/" + ratio.getCompared() + ")";
  }

  private static List<String> formatDifferences(List<Difference> differences) {
    TextTable table =
        new TextTable().addRow("SUBJECT", "REFERENCE", "FIELD", "EXPECTED", "CANDIDATE");
    for (Difference difference : differences) {
      String subject = TextTable.truncate(difference.getSubject(), VALUE_WIDTH);
      String reference = difference.isReviewed() ? "reviewed" : "unreviewed";
      String error = difference.getError();
      if (error != null) {
        table.addRow(
            subject, reference, "", "", "no answer: " + TextTable.truncate(error, ERROR_WIDTH));
        continue;
      }
      for (FieldComparison field : difference.getFields()) {
        table.addRow(
            subject,
            reference,
            TextTable.truncate(field.getField(), VALUE_WIDTH),
            formatValue(field.getExpected()),
            formatValue(field.getActual()));
      }
    }
    return differences.isEmpty() ? List.of() : table.formatLines();
  }

  private static String formatValue(@Nullable JsonNode value) {
    return value == null ? "(absent)" : TextTable.truncate(value.toString(), VALUE_WIDTH);
  }

  /** {@code sides} must have the same cases. Each is a column. */
  private static List<String> formatAgreements(List<Agreement> sides, String... header) {
    if (sides.get(0).getAllFields().getCompared() == 0) {
      return List.of();
    }
    TextTable table = new TextTable().addRow(header);
    sides.stream()
        .flatMap(side -> side.getFieldNames().stream())
        .distinct()
        .forEach(
            field ->
                addRow(
                    table,
                    TextTable.truncate(field, VALUE_WIDTH),
                    sides,
                    side -> formatRatio(side.getRatio(field))));
    addRow(table, "(all fields)", sides, side -> formatRatio(side.getAllFields()));
    return table.formatLines();
  }

  private static List<String> formatStatistics(CallStatistics stored, CallStatistics candidate) {
    List<CallStatistics> sides = List.of(stored, candidate);
    TextTable table = new TextTable().addRow("MODEL CALLS", "STORED", "CANDIDATE");
    addRow(table, "calls", sides, CallStatistics::getCalls);
    addRow(table, "invalid answers", sides, CallStatistics::getInvalidAnswers);
    addRow(table, "unanswered cases", sides, CallStatistics::getUnansweredCases);
    addRow(table, "latency p50", sides, side -> formatLatency(side.getLatencyP50Ms()));
    addRow(table, "latency p95", sides, side -> formatLatency(side.getLatencyP95Ms()));
    addRow(
        table,
        "tokens in+out",
        sides,
        side -> side.getInputTokens() + "+" + side.getOutputTokens());
    addRow(table, "cost", sides, EvaluationFormatter::formatCost);
    return table.formatLines();
  }

  private static <T> void addRow(
      TextTable table, String label, List<T> sides, Function<T, Object> getValue) {
    table.addRow(
        Stream.concat(Stream.of(label), sides.stream().map(getValue).map(Object::toString))
            .toArray(String[]::new));
  }

  private static String formatLatency(@Nullable Long latencyMs) {
    return latencyMs == null ? UNKNOWN : Durations.format(Duration.ofMillis(latencyMs));
  }

  private static String formatCost(CallStatistics side) {
    BigDecimal cost = side.getCost();
    if (cost == null) {
      return UNKNOWN;
    }
    return cost.stripTrailingZeros().toPlainString()
        + (side.getCallsWithoutCost() == 0
            ? ""
            : " (unknown for " + side.getCallsWithoutCost() + " calls)");
  }

  private static List<String> formatSummary(EvaluationReport report) {
    List<String> lines = new ArrayList<>();
    if (!report.getReadTools().isEmpty()) {
      lines.add("Read tools, executed when called: " + String.join(", ", report.getReadTools()));
    }
    report
        .getSimulatedWrites()
        .forEach(
            (tool, count) ->
                lines.add(
                    "Calls of write tool " + tool + ", answered without being sent: " + count));
    Ratio rejected = report.getComparison().getRejected().getAllFields();
    if (rejected.getCompared() > 0) {
      lines.add("Rejected drafts that the candidate repeats: " + formatRatio(rejected));
    }
    int uncomparedCount = report.getCases() - report.getAgreement().getCompared();
    if (uncomparedCount > 0) {
      lines.add(
          "Cases without a reference (failed, rejected or answered by a rule): " + uncomparedCount);
    }
    lines.add("Agreement: " + formatRatio(report.getAgreement()));
    return lines;
  }
}
