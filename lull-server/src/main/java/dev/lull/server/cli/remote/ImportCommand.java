package dev.lull.server.cli.remote;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.lull.internal.util.JsonCodec;
import dev.lull.internal.util.Preconditions;
import dev.lull.server.batch.OrderedExecutor;
import dev.lull.server.batch.backfill.ImportTarget;
import dev.lull.server.batch.backfill.Importer;
import dev.lull.server.batch.backfill.InputFile;
import dev.lull.server.batch.backfill.OutputFile;
import dev.lull.server.batch.backfill.RecordResult;
import dev.lull.server.client.ApiClient;
import dev.lull.view.Run;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javax.annotation.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code lull runs import}. */
@Command(
    name = "import",
    description = {
      "Submits each record of a CSV or JSON Lines file, at low priority and without notifications.",
      "Repeat the command to resume it: finished records cost nothing."
    },
    footer = {
      "  lull runs import triage tickets.csv --subject id --output results.csv",
      "  lull runs import triage tickets.jsonl --subject id | jq .output"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @ParentCommand private RunsCommand parent;

  @SuppressWarnings("UnusedVariable") // picocli reads the field.
  @Mixin
  private HelpOption help;

  @Parameters(index = "0", paramLabel = "NAME", description = "The step or workflow.")
  private String name;

  @Parameters(index = "1", paramLabel = "FILE", description = "A .csv, .tsv or .jsonl file.")
  private Path inputPath;

  @Option(
      names = "--subject",
      required = true,
      paramLabel = "FIELD",
      description = "The column or field that has each record's id.")
  private String subjectField;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "A .csv, .tsv or .jsonl file for the results. Default: JSON Lines on standard output")
  private @Nullable Path outputPath;

  @Option(
      names = "--allow-effects",
      description = "Allow the writes and sends of the step or workflow.")
  private boolean allowsEffects;

  @Option(
      names = "--version",
      paramLabel = "N",
      defaultValue = "1",
      description = "The runs' version. A higher one processes the subjects again. Default: 1")
  private long version;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      defaultValue = "64",
      description = "The maximum active runs, from 1 to 1000. Default: 64")
  private int maxParallel;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      defaultValue = "UTF-8",
      description = "The input's encoding, such as windows-1252. Default: UTF-8")
  private Charset charset;

  private final Map<String, Long> countsByStatus = new TreeMap<>();

  @Override
  public Integer call() {
    Preconditions.checkRange("--parallel", maxParallel, 1, OrderedExecutor.MAX_PENDING_TASKS);
    Preconditions.checkArgument(version >= 1, "--version must be 1 or more, not " + version);
    InputFile input = new InputFile(inputPath, charset, subjectField);
    ApiClient client = parent.createClient();
    ImportTarget target = ImportTarget.resolve(client, name);
    Preconditions.checkArgument(
        allowsEffects || !target.isEffectful(),
        target.getKind()
            + " "
            + target.getName()
            + " has a write or a send, which each record could execute; pass --allow-effects to allow that");
    Importer importer = new Importer(client, target, version);
    if (outputPath == null) {
      PrintWriter out = spec.commandLine().getOut();
      importRecords(importer, input, result -> printLine(out, result));
      parent.printDiagnostic(formatSummary());
    } else {
      try (OutputFile output = new OutputFile(outputPath, input)) {
        importRecords(importer, input, output::writeResult);
        output.commit();
      }
      parent.printResult(JsonCodec.toTree(countsByStatus), counts -> List.of(formatSummary()));
    }
    return getExitCode();
  }

  private void importRecords(
      Importer importer, InputFile input, Consumer<RecordResult> resultWriter) {
    long recordCount =
        input.countRecords(notice -> parent.printDiagnostic(inputPath + ": " + notice));
    // Results on standard output would be mixed with the bar.
    try (ProgressDisplay progress =
        new ProgressDisplay(
            spec.commandLine().getErr(), "Importing", recordCount, outputPath != null)) {
      importer.importRecords(
          input,
          maxParallel,
          result -> {
            if (!result.isSubmitted()) {
              progress.printDiagnostic(inputPath + ": " + result.getReason());
            }
            resultWriter.accept(result);
            countsByStatus.merge(result.getStatus(), 1L, Long::sum);
            progress.recordCompletion();
          });
    }
  }

  /** The JVM ignores SIGPIPE, so without the check {@code | head} would not end the import. */
  private static void printLine(PrintWriter out, RecordResult result) {
    out.println(TerminalEscaper.escapeLine(JsonCodec.toTree(result).toString()));
    Preconditions.checkArgument(!out.checkError(), "cannot write to standard output");
  }

  private String formatSummary() {
    return countsByStatus.entrySet().stream()
        .map(entry -> entry.getValue() + " " + entry.getKey())
        .collect(joining(", ", "Records: ", ""));
  }

  private int getExitCode() {
    if (countsByStatus.containsKey(RecordResult.NOT_SUBMITTED)) {
      return ExitCode.SOFTWARE;
    }
    Set<Run.Status> statuses =
        countsByStatus.keySet().stream()
            .map(Run.Status::valueOf)
            .filter(status -> status != Run.Status.SUCCEEDED)
            .collect(toSet());
    if (statuses.isEmpty()) {
      return ExitCode.OK;
    }
    return statuses.stream().anyMatch(Run.Status::isTerminal)
        ? ExitCodes.NO_OUTPUT
        : ExitCodes.PENDING;
  }
}
