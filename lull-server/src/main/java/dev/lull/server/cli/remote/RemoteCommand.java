package dev.lull.server.cli.remote;

import static dev.lull.internal.util.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.server.client.ApiClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import javax.annotation.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/**
 * The options and output that remote commands share. No option takes a token, because other users
 * of a host can read its command lines.
 */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class RemoteCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--url",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      description = "The server. Default: LULL_URL, or else the configuration's address.")
  private @Nullable String url;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Where to find the token, unless LULL_TOKEN is set. Default: lull.yaml")
  private @Nullable Path config;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, for scripts.")
  private boolean json;

  ApiClient createClient() {
    Path file = config == null ? Path.of("lull.yaml") : config;
    return new ClientFactory(getContext().getEnvironment(), file, config != null).createClient(url);
  }

  CliContext getContext() {
    return (CliContext) spec.root().userObject();
  }

  /** Prints {@code result} to standard output, as one line of JSON or as formatted text. */
  void printResult(JsonNode result, Function<JsonNode, List<String>> textFormatter) {
    List<String> lines = json ? List.of(result.toString()) : textFormatter.apply(result);
    lines.forEach(line -> spec.commandLine().getOut().println(TerminalEscaper.escapeLine(line)));
  }

  /** Prints one page of a list and the cursor of the next. */
  void printPage(JsonNode page, Function<JsonNode, List<String>> textFormatter) {
    printResult(page, result -> textFormatter.apply(result.path("items")));
    if (!json && page.hasNonNull("next")) {
      printDiagnostic("There are more: add --after " + page.get("next").asText());
    }
  }

  /** Prints {@code line} to standard error, so that standard output stays parseable. */
  void printDiagnostic(String line) {
    spec.commandLine().getErr().println(TerminalEscaper.escapeLine(line));
  }

  /** Parses {@code argument}, or standard input if it is "-". */
  JsonNode parseJsonArgument(String argument) throws IOException {
    JsonNode json = argument.equals("-") ? Json.parse(readStandardInput()) : Json.parse(argument);
    // The API treats null as absent, so a failed `jq .field` would approve the unedited draft.
    checkArgument(!json.isNull(), "expected a JSON value other than null");
    return json;
  }

  private byte[] readStandardInput() throws IOException {
    byte[] bytes = getContext().getInput().readNBytes(Limits.BODY_BYTES + 1);
    checkArgument(
        bytes.length <= Limits.BODY_BYTES,
        "the JSON is larger than " + Limits.BODY_BYTES + " bytes");
    return bytes;
  }

  ParameterException newUsageError(String subcommand, String message) {
    return new ParameterException(spec.subcommands().get(subcommand), message);
  }
}
