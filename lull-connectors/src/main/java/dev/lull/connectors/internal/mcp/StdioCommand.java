package dev.lull.connectors.internal.mcp;

import static dev.lull.internal.util.Preconditions.checkSetting;
import static java.util.stream.Collectors.toList;

import dev.lull.LullException;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.tool.SecretParts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command line, environment and working directory of a stdio server. Immutable. */
public final class StdioCommand {
  /** What programs need in order to start. Lull's other variables may hold its secrets. */
  private static final Pattern INHERITED_VARIABLE =
      Pattern.compile(
          "(?i)PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_ALL|LC_CTYPE|TZ|TMPDIR"
              + "|APPDATA|LOCALAPPDATA|PATHEXT|SYSTEMDRIVE|SYSTEMROOT|TEMP|USERPROFILE");

  private static final Pattern VALID_VARIABLE = Pattern.compile("[^=\\x00]+");

  private final List<String> command;
  private final Map<String, String> environment;
  private final Path workingDirectory;

  /**
   * Validates and copies the arguments.
   *
   * @throws LullException if one is invalid. The message contains no value.
   */
  public StdioCommand(
      List<String> command, Map<String, String> environment, Path workingDirectory) {
    checkSetting(
        !command.isEmpty() && !command.get(0).isBlank(),
        "command",
        "command must start with a program");
    checkSetting(
        command.stream().noneMatch(argument -> argument.contains("\0")),
        "command",
        "command must not contain a NUL character");
    environment.forEach(
        (name, value) ->
            checkSetting(
                VALID_VARIABLE.matcher(name).matches() && !value.contains("\0"),
                "env",
                "env must not have an empty name, '=' in a name, or a NUL character"));
    this.command = List.copyOf(command);
    this.environment = Map.copyOf(environment);
    this.workingDirectory = workingDirectory.toAbsolutePath();
  }

  /** Returns the program without its arguments, which may contain secrets. */
  public String getProgram() {
    return command.get(0);
  }

  public Redactor createRedactor() {
    Stream<String> variables =
        environment.entrySet().stream()
            .filter(variable -> !INHERITED_VARIABLE.matcher(variable.getKey()).matches())
            .flatMap(variable -> SecretParts.splitValue(variable.getValue()));
    Stream<String> passwords = command.stream().flatMap(SecretParts::findUrlPasswords);
    return Redactor.forCommand(command, Stream.concat(variables, passwords).collect(toList()));
  }

  Process startProcess() throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(workingDirectory.toFile());
    builder.environment().keySet().removeIf(name -> !INHERITED_VARIABLE.matcher(name).matches());
    builder.environment().putAll(environment);
    return builder.start();
  }
}
