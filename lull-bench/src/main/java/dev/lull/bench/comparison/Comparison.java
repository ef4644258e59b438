package dev.lull.bench.comparison;

import dev.lull.bench.baseline.BaselineChat;
import dev.lull.bench.baseline.BaselineOptions;
import dev.lull.bench.baseline.BaselineSteps;
import dev.lull.bench.database.BenchmarkDatabase;
import dev.lull.bench.database.DatabaseFactory;
import dev.lull.bench.database.PostgresDatabase;
import dev.lull.bench.fixture.HttpSteps;
import dev.lull.bench.fixture.LullChat;
import dev.lull.bench.fixture.LullSteps;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.workload.TurnWorkload;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures each variant that the selected rows need once, and prints the ratios. */
public final class Comparison {
  /** The rate for {@code punctuality} when the baseline is skipped. */
  private static final double DEFAULT_TURNS_PER_SECOND = 600;

  /** The warm-up timeout grows with the variant count up to this factor, as variants share code. */
  private static final int MAX_WARM_UP_MULTIPLIER = 6;

  private final Map<Variant, VariantRun> variantRuns = new EnumMap<>(Variant.class);
  private final DatabaseFactory databases = new DatabaseFactory();
  private final RunDurations durations;

  public Comparison(RunDurations durations) {
    this.durations = durations;
  }

  /** If {@code withBaseline} is false, rows that need the baseline print no ratio. */
  public void run(Set<ComparisonCase> rows, boolean withBaseline) {
    Set<Variant> variants = EnumSet.noneOf(Variant.class);
    rows.forEach(row -> variants.addAll(List.of(row.numerator, row.denominator)));
    if (rows.contains(ComparisonCase.PUNCTUALITY)) {
      variants.add(Variant.BASELINE_TURNS);
    }
    variants.removeIf(variant -> variant.isBaseline() && !withBaseline);
    Duration totalWarmUpTimeout =
        durations
            .getWarmUpTimeout()
            .multipliedBy(Math.min(variants.size(), MAX_WARM_UP_MULTIPLIER));
    measureVariants(
        variants.stream().filter(variant -> !variant.isFixedRate()),
        durations.withWarmUpTimeout(totalWarmUpTimeout));
    // The fixed-rate variants run code that is already warm.
    Duration shortWarmUpTimeout = durations.getWarmUpTimeout().dividedBy(3);
    measureVariants(
        variants.stream().filter(Variant::isFixedRate),
        durations.withWarmUpTimeout(shortWarmUpTimeout));

    ReportPrinter.printLine("");
    variantRuns.values().forEach(variantRun -> ReportPrinter.printLine("%s", variantRun));
    for (ComparisonCase row : rows) {
      if (variants.contains(row.numerator) && variants.contains(row.denominator)) {
        printRatio(row, getMedian(row.numerator), getMedian(row.denominator));
      }
    }
  }

  private static void printRatio(ComparisonCase row, double numerator, double denominator) {
    String name = ReportPrinter.getRowName(row);
    if (row.hasRatio()) {
      ReportPrinter.printLine("ratio %s %.2f", name, numerator / denominator);
    } else {
      ReportPrinter.printLine(
          "%s: %,.0f per second, %.2f of one node's %,.0f",
          name, numerator, numerator / denominator, denominator);
    }
  }

  private void measureVariants(Stream<Variant> variants, RunDurations durations) {
    List<VariantRun> registered = variants.map(this::registerVariant).collect(Collectors.toList());
    VariantRun.warmUp(registered, durations);
    VariantRun.runInterleaved(registered, durations);
  }

  private VariantRun registerVariant(Variant variant) {
    VariantRun variantRun = new VariantRun(ReportPrinter.getRowName(variant), createRound(variant));
    variantRuns.put(variant, variantRun);
    return variantRun;
  }

  private VariantRun.Round createRound(Variant variant) {
    switch (variant) {
      case LULL_TURNS:
        return RoundRunner.createThroughputRound(
            databases::createPostgres, LullChat::createWorkload);
      case BASELINE_TURNS:
        return RoundRunner.createThroughputRound(
            databases::createPostgres, Comparison::createBaselineTurns);
      case LULL_SQLITE:
        return RoundRunner.createThroughputRound(databases::createSqlite, LullChat::createWorkload);
      case LULL_GROWN:
        BenchmarkDatabase largeDatabase = databases.createPostgres();
        LargeDatasetLoader.loadDataset(largeDatabase, durations);
        return duration ->
            RoundRunner.measureThroughput(LullChat.createWorkload(largeDatabase), duration);
      case LULL_TWO_NODES:
        return RoundRunner.createThroughputRound(
            databases::createPostgres, LullChat::createTwoNodeWorkload);
      case LULL_STEPS:
        return RoundRunner.createThroughputRound(databases::createPostgres, LullSteps::new);
      case BASELINE_STEPS:
        return RoundRunner.createThroughputRound(
            databases::createPostgres,
            database -> new BaselineSteps(database, BaselineOptions.FOR_STEPS));
      case LULL_HTTP:
        return RoundRunner.createThroughputRound(databases::createPostgres, HttpSteps::new);
      case LULL_LATENESS:
        return RoundRunner.createLatenessRound(
            databases::createPostgres, LullChat::createWorkload, getFixedRate());
      case BASELINE_LATENESS:
        return RoundRunner.createLatenessRound(
            databases::createPostgres, Comparison::createBaselineTurns, getFixedRate());
    }
    throw new AssertionError(variant);
  }

  private static TurnWorkload createBaselineTurns(PostgresDatabase database) {
    return BaselineChat.createWorkload(database, BaselineOptions.FOR_TURNS);
  }

  /** Returns the rate, in turns per second, at which lateness is measured. */
  private double getFixedRate() {
    return variantRuns.containsKey(Variant.BASELINE_TURNS)
        ? getMedian(Variant.BASELINE_TURNS) / 2
        : DEFAULT_TURNS_PER_SECOND;
  }

  private double getMedian(Variant variant) {
    return Objects.requireNonNull(variantRuns.get(variant)).getMedian();
  }
}
