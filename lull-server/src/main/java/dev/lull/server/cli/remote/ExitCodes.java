package dev.lull.server.cli.remote;

import dev.lull.server.client.ApiException;
import picocli.CommandLine.ExitCode;

/** The exit codes of the remote commands. */
public final class ExitCodes {
  public static final int INVALID_CONFIG = 3;
  static final int UNAUTHORIZED = 4;
  static final int UNAVAILABLE = 5;

  /** The run ended without output, or the bot will not reply. */
  static final int NO_OUTPUT = 6;

  /** The work is still in progress, or waits for a person. */
  static final int PENDING = 7;

  /** The agreement of an evaluation is below {@code --min-agreement}. */
  static final int BELOW_THRESHOLD = 8;

  private ExitCodes() {}

  public static int getExitCode(ApiException failure) {
    switch (failure.getKind()) {
      case UNAUTHORIZED:
        return UNAUTHORIZED;
      case UNAVAILABLE:
        return UNAVAILABLE;
      default:
        return ExitCode.SOFTWARE;
    }
  }
}
