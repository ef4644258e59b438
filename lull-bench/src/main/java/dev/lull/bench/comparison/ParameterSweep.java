package dev.lull.bench.comparison;

import dev.lull.bench.baseline.BaselineChat;
import dev.lull.bench.baseline.BaselineOptions;
import dev.lull.bench.baseline.BaselineSteps;
import dev.lull.bench.database.DatabaseFactory;
import dev.lull.bench.database.PostgresDatabase;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Measures the baseline with alternative settings, to verify that its defaults are the fastest. */
public final class ParameterSweep {
  private static final List<BaselineOptions> ALTERNATIVES =
      List.of(
          BaselineOptions.of(2, 4, 80, 0),
          BaselineOptions.of(4, 4, 80, 0),
          BaselineOptions.of(8, 8, 40, 0),
          BaselineOptions.of(16, 16, 20, 0),
          BaselineOptions.of(16, 16, 20, 300),
          BaselineOptions.of(32, 32, 20, 300));

  private final DatabaseFactory databases = new DatabaseFactory();
  private final RunDurations durations;

  public ParameterSweep(RunDurations durations) {
    this.durations = durations;
  }

  /** For each workload, the default settings are printed first. */
  public void run() {
    compareOptions("turns", BaselineOptions.FOR_TURNS, BaselineChat::createWorkload);
    compareOptions("steps", BaselineOptions.FOR_STEPS, BaselineSteps::new);
  }

  private void compareOptions(
      String workloadName,
      BaselineOptions defaults,
      BiFunction<PostgresDatabase, BaselineOptions, Workload> baselineFactory) {
    List<BaselineOptions> candidates = new ArrayList<>(List.of(defaults));
    candidates.addAll(ALTERNATIVES);
    List<VariantRun> variantRuns = new ArrayList<>();
    for (BaselineOptions options : candidates) {
      VariantRun.Round round =
          RoundRunner.createThroughputRound(
              databases::createPostgres, database -> baselineFactory.apply(database, options));
      variantRuns.add(new VariantRun(workloadName + " " + options.getLabel(), round));
    }
    // All candidates run the same code, so one warm-up is enough.
    VariantRun.warmUp(variantRuns.subList(0, 1), durations);
    VariantRun.runInterleaved(variantRuns, durations);
    variantRuns.forEach(variantRun -> ReportPrinter.printLine("%s", variantRun));
  }
}
