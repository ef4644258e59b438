package dev.lull.server.cli;

import dev.lull.LullException;
import dev.lull.server.cli.remote.ChatCommand;
import dev.lull.server.cli.remote.CliContext;
import dev.lull.server.cli.remote.DeadLettersCommand;
import dev.lull.server.cli.remote.EvalCommand;
import dev.lull.server.cli.remote.ExitCodes;
import dev.lull.server.cli.remote.ReloadCommand;
import dev.lull.server.cli.remote.RunsCommand;
import dev.lull.server.cli.remote.TerminalEscaper;
import dev.lull.server.cli.remote.ToolCallsCommand;
import dev.lull.server.cli.remote.UsageCommand;
import dev.lull.server.client.ApiException;
import dev.lull.server.config.yaml.ConfigException;
import dev.lull.server.demo.DemoAssertionException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The top-level {@code lull} command. Provides the environment and streams to its subcommands. */
@Command(
    name = "lull",
    description = "Makes an AI model's answer count once.",
    subcommands = {
      DemoCommand.class,
      InitCommand.class,
      CheckCommand.class,
      ServeCommand.class,
      ReloadCommand.class,
      ChatCommand.class,
      RunsCommand.class,
      EvalCommand.class,
      ToolCallsCommand.class,
      DeadLettersCommand.class,
      UsageCommand.class
    },
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = LullCommand.VersionProvider.class,
    footerHeading = "%nExamples:%n",
    footer = {
      "  lull demo       See what Lull does, with no key and no set-up",
      "  lull init       Write lull.yaml, then edit it",
      "  lull serve      Run the server",
      "  lull chat       Talk to its bot",
      "",
      "Exit codes: 0 success, 1 failure, 2 usage error, 3 invalid configuration,",
      "4 token rejected, 5 server unavailable, 6 no output, 7 still in progress,",
      "8 agreement below the threshold."
    })
public final class LullCommand implements CliContext {
  private static final Set<Class<?>> EXPECTED_EXCEPTIONS =
      Set.of(
          ConfigException.class,
          LullException.class,
          DemoAssertionException.class,
          ApiException.class);

  private final Map<String, String> environment;
  private final InputStream in;
  private final PrintWriter out;

  private LullCommand(Map<String, String> environment, InputStream in, PrintWriter out) {
    this.environment = environment;
    this.in = in;
    this.out = out;
  }

  /** Runs one command line with {@code in} as standard input, and returns its exit code. */
  public static int run(
      Map<String, String> environment,
      InputStream in,
      PrintWriter out,
      PrintWriter err,
      String... arguments) {
    // The JVM decodes arguments by the locale. In ASCII, distinct non-ASCII subjects would collide.
    if (String.join(" ", arguments).contains("\uFFFD")) {
      err.println("lull: an argument cannot be decoded in this locale; set LC_ALL=C.UTF-8");
      return ExitCode.USAGE;
    }
    CommandLine command = new CommandLine(new LullCommand(environment, in, out));
    // A subject or reason may begin with @, which picocli would treat as an argument file.
    command.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    command.setOut(out).setErr(err).setExecutionExceptionHandler(LullCommand::handleException);
    return command.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
  }

  @Override
  public Map<String, String> getEnvironment() {
    return environment;
  }

  @Override
  public InputStream getInput() {
    return in;
  }

  PrintWriter getOut() {
    return out;
  }

  /** Prints an expected exception as one line. Rethrows any other, to keep its stack trace. */
  private static int handleException(
      Exception failure, CommandLine command, ParseResult parseResult) throws Exception {
    if (!EXPECTED_EXCEPTIONS.contains(failure.getClass())) {
      throw failure;
    }
    command.getErr().println(TerminalEscaper.escapeLine("lull: " + failure.getMessage()));
    if (failure instanceof ApiException) {
      return ExitCodes.getExitCode((ApiException) failure);
    }
    return failure instanceof ConfigException ? ExitCodes.INVALID_CONFIG : ExitCode.SOFTWARE;
  }

  /** The version in the jar's manifest. */
  static final class VersionProvider implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = LullCommand.class.getPackage().getImplementationVersion();
      return new String[] {"lull " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
