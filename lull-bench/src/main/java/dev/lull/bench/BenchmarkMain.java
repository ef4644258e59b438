package dev.lull.bench;

import dev.lull.bench.comparison.Comparison;
import dev.lull.bench.comparison.ComparisonCase;
import dev.lull.bench.comparison.ParameterSweep;
import dev.lull.bench.harness.ChildJvm;
import dev.lull.bench.harness.ReportPrinter;
import dev.lull.bench.harness.RunDurations;
import dev.lull.bench.harness.Verify;
import dev.lull.bench.scenario.Scenario;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import javax.annotation.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code lull-bench/run}. */
@Command(
    name = "lull-bench/run",
    sortOptions = false,
    footer = {
      "Rows with a ratio, the default: turns steps embedded punctuality http growth",
      "Further rows: two-nodes in-flight backlog long-conversation lone-request idle",
      "              streaming interfaces erasure migration limits reload workflows",
      "              priority tool-turns",
      "By name only: tuning, which measures the baseline with other settings"
    })
public final class BenchmarkMain implements Runnable {
  private static final String TUNING = "tuning";

  /** The engines that {@code --only} can select. */
  enum Engine {
    LULL
  }

  @Parameters(paramLabel = "ROW", description = "The rows to measure, such as turns.")
  private List<String> rowNames = new ArrayList<>();

  @Option(names = "--all", description = "The rows with a ratio and the further rows.")
  private boolean all;

  @Option(names = "--quick", description = "Fewer and shorter rounds.")
  private boolean quick;

  @Option(names = "--smoke", description = "No warm-up, one 1 s round and 2%% of the data.")
  private boolean smoke;

  @Option(names = "--seconds", paramLabel = "N", description = "The duration of a round.")
  private int roundSeconds;

  @Option(names = "--only", paramLabel = "lull", description = "Skips the baseline.")
  private @Nullable Engine only;

  @Option(names = "--help", usageHelp = true, description = "Shows this help.")
  boolean help;

  /** Set only in the child JVM that runs one scenario. */
  @Option(names = "--scenario", hidden = true)
  private @Nullable Scenario scenario;

  private final CommandLine commandLine;
  private final List<String> arguments;

  private BenchmarkMain(String[] arguments) {
    this.arguments = List.of(arguments);
    this.commandLine = new CommandLine(this).setCaseInsensitiveEnumValuesAllowed(true);
  }

  /** Exits explicitly, since a failed check can leave an engine's threads running. */
  public static void main(String[] arguments) {
    System.exit(new BenchmarkMain(arguments).commandLine.execute(arguments));
  }

  @Override
  public void run() {
    if (scenario != null) {
      scenario.run(getDurations());
      return;
    }
    List<String> unmatchedNames = new ArrayList<>(rowNames);
    Set<ComparisonCase> rows =
        extractRows(
            ComparisonCase.class,
            unmatchedNames,
            row -> all || (rowNames.isEmpty() && row.hasRatio()));
    Set<Scenario> scenarios = extractRows(Scenario.class, unmatchedNames, row -> all);
    boolean runsTuning = unmatchedNames.removeIf(TUNING::equals);
    if (!unmatchedNames.isEmpty()) {
      throw new ParameterException(commandLine, "Unknown ROW: " + unmatchedNames.get(0));
    }
    ReportPrinter.printLine(
        "%d cores, %s, Java %s",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        Runtime.version());
    scenarios.forEach(this::runInChildJvm);
    if (runsTuning) {
      new ParameterSweep(getDurations()).run();
    }
    new Comparison(getDurations()).run(rows, only == null);
  }

  /**
   * Removes the rows of {@code rowType} from {@code rowNames} and returns them, together with the
   * rows that match {@code isImplicit}.
   */
  private static <R extends Enum<R>> Set<R> extractRows(
      Class<R> rowType, List<String> rowNames, Predicate<R> isImplicit) {
    Set<R> rows = EnumSet.noneOf(rowType);
    for (R row : rowType.getEnumConstants()) {
      if (rowNames.removeIf(ReportPrinter.getRowName(row)::equals) || isImplicit.test(row)) {
        rows.add(row);
      }
    }
    return rows;
  }

  /** A child JVM has a small heap and excludes other rows' threads, garbage and JIT compilation. */
  private void runInChildJvm(Scenario row) {
    List<String> jvmOptions =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    jvmOptions.addAll(List.of("-Xms512m", "-Xmx512m"));
    List<String> childArguments = new ArrayList<>(List.of("--scenario", row.name()));
    childArguments.addAll(arguments);
    try (ChildJvm jvm =
        new ChildJvm(ChildJvm.buildCommand(jvmOptions, BenchmarkMain.class, childArguments))) {
      Verify.checkState(
          jvm.awaitExitCode() == 0,
          "the child JVM of row %s failed",
          ReportPrinter.getRowName(row));
    }
  }

  private RunDurations getDurations() {
    RunDurations preset = quick ? RunDurations.QUICK : RunDurations.FULL;
    RunDurations durations = smoke ? RunDurations.SMOKE : preset;
    return roundSeconds > 0
        ? durations.withRoundDuration(Duration.ofSeconds(roundSeconds))
        : durations;
  }
}
