package dev.lull.server.batch.evaluation;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.view.Outcome;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** The failures, latency and cost of one side's model calls. */
@AutoValue
public abstract class CallStatistics {
  CallStatistics() {}

  static CallStatistics summarizeRuns(List<RunSample> runs) {
    List<JsonNode> attempts = new ArrayList<>();
    runs.forEach(run -> run.getAttempts().forEach(attempts::add));
    long[] latenciesMs =
        runs.stream()
            .filter(run -> run.getAttempts().iterator().hasNext())
            .mapToLong(run -> sumValues(run.getAttempts(), "/duration_ms"))
            .sorted()
            .toArray();
    return new AutoValue_CallStatistics(
        runs.stream().filter(run -> run.findModelAnswer().isEmpty()).count(),
        attempts.size(),
        attempts.stream()
            .filter(attempt -> attempt.path("outcome").asText().equals(Outcome.INVALID.name()))
            .count(),
        getPercentile(latenciesMs, 50),
        getPercentile(latenciesMs, 95),
        sumValues(attempts, "/usage/input_tokens"),
        sumValues(attempts, "/usage/output_tokens"),
        attempts.stream()
            .filter(attempt -> attempt.hasNonNull("cost"))
            .map(attempt -> attempt.get("cost").decimalValue())
            .reduce(BigDecimal::add)
            .orElse(null),
        attempts.stream().filter(attempt -> !attempt.hasNonNull("cost")).count());
  }

  private static long sumValues(Iterable<JsonNode> attempts, String pointer) {
    long sum = 0;
    for (JsonNode attempt : attempts) {
      sum += attempt.at(pointer).asLong();
    }
    return sum;
  }

  /** Uses the nearest-rank method. */
  private static @Nullable Long getPercentile(long[] sortedValues, int percent) {
    return sortedValues.length == 0
        ? null
        : sortedValues[(sortedValues.length * percent + 99) / 100 - 1];
  }

  /** The cases in which no model gave a valid answer. */
  public abstract long getUnansweredCases();

  public abstract long getCalls();

  /** The answers that failed validation, including those that a repair or failover replaced. */
  public abstract long getInvalidAnswers();

  /** The median time that a case spent in model calls, or null if there were none. */
  @JsonProperty("latency_p50_ms")
  public abstract @Nullable Long getLatencyP50Ms();

  @JsonProperty("latency_p95_ms")
  public abstract @Nullable Long getLatencyP95Ms();

  public abstract long getInputTokens();

  public abstract long getOutputTokens();

  /** The total of the calls whose cost is known, or null if there are none. */
  public abstract @Nullable BigDecimal getCost();

  public abstract long getCallsWithoutCost();
}
