package dev.lull.server.cli;

import dev.lull.server.config.yaml.ConfigException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code --config} option. */
final class ConfigOption {
  private static final Path DEFAULT_FILE = Path.of("lull.yaml");

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The configuration file. Default: ${DEFAULT-VALUE}")
  private Path file = DEFAULT_FILE;

  Path getFile() {
    return file;
  }

  Path requireExistingFile() {
    if (Files.notExists(file)) {
      throw new ConfigException(
          file, "there is no such file; `" + formatCommand("init") + "` writes one");
    }
    return file;
  }

  /** Formats the command line that runs subcommand {@code name} on the same file. */
  String formatCommand(String name) {
    return "lull "
        + name
        + (file.equals(DEFAULT_FILE) ? "" : " --config " + CurlExamples.quotePath(file));
  }
}
