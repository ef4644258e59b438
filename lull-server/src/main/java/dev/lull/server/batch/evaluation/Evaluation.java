package dev.lull.server.batch.evaluation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Flow;
import dev.lull.LullException;
import dev.lull.Tool;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.batch.OrderedExecutor;
import dev.lull.server.client.ApiClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One replay of stored runs against a candidate. */
public final class Evaluation {
  /** An outage or a wrong API key says nothing about a prompt, and would delay every case. */
  private static final int MAX_CONSECUTIVE_OUTAGES = 5;

  private final ApiClient client;
  private final CandidateRunner candidate;
  private final List<RunSample> storedRuns;
  private final OutputComparator comparator;
  private final List<RunSample> candidateRuns = new ArrayList<>();
  private int consecutiveOutageCount;

  /**
   * Loads the latest {@code maxCases} runs of the candidate's step from the server of {@code
   * client}.
   *
   * @throws LullException if none has an output to compare with, or a selected field
   */
  public Evaluation(
      ApiClient client, CandidateRunner candidate, int maxCases, OutputComparator comparator) {
    String step = candidate.getStep().name();
    this.client = client;
    this.candidate = candidate;
    this.storedRuns = StoredRunLoader.loadLatestRuns(client, step, maxCases);
    this.comparator = comparator;
    List<JsonNode> references =
        storedRuns.stream()
            .flatMap(run -> Comparison.findReference(run).stream())
            .collect(toList());
    Preconditions.checkArgument(
        !references.isEmpty(),
        "none of the last "
            + maxCases
            + " runs of step "
            + step
            + " has a model's answer or a reviewed output");
    comparator.checkSelectedFields(references);
  }

  public int getCaseCount() {
    return storedRuns.size();
  }

  /** See {@link Flow#maxCalls()}. */
  public long getMaxCalls() {
    return (long) getCaseCount() * candidate.getStep().maxCalls();
  }

  /**
   * Replays every case, and runs {@code progressListener} after each.
   *
   * @throws LullException if the candidate's models are unavailable
   */
  public EvaluationReport run(int maxParallel, Runnable progressListener) {
    Consumer<RunSample> recorder = this::recordCandidateRun;
    try (OrderedExecutor<RunSample> executor =
        new OrderedExecutor<>(maxParallel, recorder.andThen(run -> progressListener.run()))) {
      for (RunSample storedRun : storedRuns) {
        executor.submit(
            storedRun.getSubject(),
            () -> candidate.replayRun(storedRun, client.getToolCalls(storedRun.getToolCallIds())));
      }
      executor.drain();
    }
    return buildReport();
  }

  private void recordCandidateRun(RunSample run) {
    // An input that also failed on the server, such as an oversized one, is no sign of an outage.
    boolean isNewOutage =
        run.isOutage() && storedRuns.get(candidateRuns.size()).findModelAnswer().isPresent();
    consecutiveOutageCount = isNewOutage ? consecutiveOutageCount + 1 : 0;
    candidateRuns.add(run);
    if (consecutiveOutageCount == MAX_CONSECUTIVE_OUTAGES) {
      throw new LullException(
          LullException.Kind.UNAVAILABLE,
          "stopped, since no model of the candidate responded in "
              + MAX_CONSECUTIVE_OUTAGES
              + " consecutive cases: "
              + run.getReason());
    }
  }

  private EvaluationReport buildReport() {
    Comparison comparison = new Comparison();
    for (int index = 0; index < storedRuns.size(); index++) {
      comparison.recordCase(storedRuns.get(index), candidateRuns.get(index), comparator);
    }
    List<String> readTools = new ArrayList<>();
    Map<String, Long> simulatedWrites = new LinkedHashMap<>();
    for (Tool tool : candidate.getStep().tools()) {
      if (tool.effect() == Tool.Effect.READ) {
        readTools.add(tool.name());
      } else {
        simulatedWrites.put(tool.name(), candidate.getWriteCounts().getOrDefault(tool.name(), 0L));
      }
    }
    return new AutoValue_EvaluationReport(
        candidate.getStep().name(),
        getCaseCount(),
        comparison.getTotal(),
        comparison,
        CallStatistics.summarizeRuns(storedRuns),
        CallStatistics.summarizeRuns(candidateRuns),
        readTools,
        simulatedWrites);
  }
}
