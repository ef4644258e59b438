package dev.lull.server.cli.remote;

import dev.lull.Json;
import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.batch.OrderedExecutor;
import dev.lull.server.batch.evaluation.CandidateRunner;
import dev.lull.server.batch.evaluation.Evaluation;
import dev.lull.server.batch.evaluation.EvaluationReport;
import dev.lull.server.batch.evaluation.OutputComparator;
import dev.lull.server.batch.evaluation.Ratio;
import dev.lull.server.cli.ShutdownHook;
import dev.lull.server.client.ApiClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code lull eval}. */
@Command(
    name = "eval",
    description =
        "Replays a step's stored inputs against a candidate configuration, and compares the outputs. It changes no run, sends nothing and executes no write.",
    footer = {
      "  lull eval triage --candidate new.yaml",
      "  lull eval triage --candidate new.yaml --field category --min-agreement 95%%"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class EvalCommand extends RemoteCommand {
  private static final int MAX_CASES = 10_000;
  private static final Pattern PERCENTAGE = Pattern.compile("(100(\\.0+)?|[1-9]\\d?(\\.\\d+)?)%?");

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "STEP",
      description = "The step's name, on the server and in the candidate.")
  private String stepName;

  @Option(
      names = "--candidate",
      required = true,
      paramLabel = "FILE",
      description = "The configuration file to evaluate.")
  private Path candidateFile;

  @Option(
      names = "--last",
      paramLabel = "N",
      defaultValue = "200",
      description = "The number of latest runs, from 1 to 10000. Default: 200")
  private int maxCases;

  @Option(
      names = "--field",
      paramLabel = "NAME",
      split = ",",
      description = "Compare only these output fields. Default: all")
  private List<String> fields = new ArrayList<>();

  @Option(
      names = "--min-agreement",
      paramLabel = "PERCENT",
      converter = PercentageConverter.class,
      description = "Exit with 8 if fewer cases agree, such as 95%%.")
  private @Nullable BigDecimal minAgreement;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      defaultValue = "8",
      description = "The maximum concurrent cases, from 1 to 1000. Default: 8")
  private int maxParallel;

  @Option(names = "--dry-run", description = "Print the maximum number of calls, and make none.")
  private boolean isDryRun;

  /** Rejects a fraction such as 0.9, which as a percentage would pass almost any candidate. */
  static final class PercentageConverter implements ITypeConverter<BigDecimal> {
    @Override
    public BigDecimal convert(String text) {
      if (!PERCENTAGE.matcher(text).matches() || text.matches("1(\\.0+)?")) {
        throw new TypeConversionException(
            "expected a percentage from 1% to 100%, such as 95%, not " + text);
      }
      return new BigDecimal(text.replace("%", ""));
    }
  }

  @Override
  public Integer call() throws IOException {
    Preconditions.checkRange("--last", maxCases, 1, MAX_CASES);
    Preconditions.checkRange("--parallel", maxParallel, 1, OrderedExecutor.MAX_PENDING_TASKS);
    ApiClient client = createClient();
    CandidateRunner candidate =
        CandidateRunner.start(candidateFile, getContext().getEnvironment(), stepName);
    // The temporary database has users' inputs, so Ctrl-C must delete it too.
    try (ShutdownHook hook = new ShutdownHook(candidate::close)) {
      Evaluation evaluation =
          new Evaluation(client, candidate, maxCases, new OutputComparator(fields));
      String plan =
          "Cases: "
              + evaluation.getCaseCount()
              + ". Maximum model calls: "
              + evaluation.getMaxCalls()
              + ".";
      if (isDryRun) {
        printResult(
            Json.object()
                .put("cases", evaluation.getCaseCount())
                .put("max_calls", evaluation.getMaxCalls()),
            json -> List.of(plan));
        return ExitCode.OK;
      }
      printDiagnostic(plan);
      EvaluationReport report;
      try (ProgressDisplay progress =
          new ProgressDisplay(
              spec.commandLine().getErr(), "Evaluating", evaluation.getCaseCount(), true)) {
        report = evaluation.run(maxParallel, progress::recordCompletion);
      }
      printResult(JsonCodec.toTree(report), json -> EvaluationFormatter.formatReport(report));
      return checkAgreement(report.getAgreement());
    }
  }

  private int checkAgreement(Ratio agreement) {
    if (minAgreement == null || !agreement.isBelow(minAgreement)) {
      return ExitCode.OK;
    }
    printDiagnostic(
        "lull: the agreement of "
            + EvaluationFormatter.formatRatio(agreement)
            + " is below --min-agreement "
            + minAgreement
            + "%");
    return ExitCodes.BELOW_THRESHOLD;
  }
}
