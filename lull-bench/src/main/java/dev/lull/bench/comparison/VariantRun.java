package dev.lull.bench.comparison;

import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The rounds of one variant and their results. */
final class VariantRun {
  /** Runs and measures one round. */
  interface Round {
    Measurement runRound(Duration duration);
  }

  private static final Duration WARM_UP_ROUND_DURATION = Duration.ofSeconds(2);

  private final String name;
  private final Round round;
  private final Samples results = new Samples();

  VariantRun(String name, Round round) {
    this.name = name;
    this.round = round;
  }

  /** Runs the rounds in the order A B C, C B A, so that drift affects all variants equally. */
  static void runInterleaved(List<VariantRun> variantRuns, RunDurations durations) {
    List<VariantRun> order = new ArrayList<>(variantRuns);
    for (int i = 0; i < durations.getRoundCount(); i++) {
      order.forEach(variantRun -> variantRun.measureRound(durations.getRoundDuration()));
      Collections.reverse(order);
    }
  }

  static void warmUp(List<VariantRun> variantRuns, RunDurations durations) {
    durations
        .warmUp(variantRuns, variantRun -> variantRun.round.runRound(WARM_UP_ROUND_DURATION))
        .forEach(
            (variantRun, jitFraction) ->
                variantRun.printStatus(
                    ReportPrinter.format("warmed up, JIT %.0f%% busy", 100 * jitFraction)));
  }

  double getMedian() {
    return results.getMedian();
  }

  private void measureRound(Duration duration) {
    Measurement measurement = round.runRound(duration);
    results.add(measurement.getValue());
    printStatus(measurement.getText());
  }

  private void printStatus(String status) {
    ReportPrinter.printLine("%-28s %s", name, status);
  }

  @Override
  public String toString() {
    return ReportPrinter.format(
        "%-28s median %,9.1f   from %,.1f to %,.1f",
        name, getMedian(), results.getQuantile(0), results.getQuantile(1));
  }
}
