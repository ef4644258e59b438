package dev.lull.server.cli.remote;

import picocli.CommandLine.Option;

/** {@code --help} for a command that has its own {@code --version}, which disables picocli's. */
final class HelpOption {
  @SuppressWarnings("UnusedVariable") // picocli reads the field.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;
}
