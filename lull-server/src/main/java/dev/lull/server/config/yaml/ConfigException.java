package dev.lull.server.config.yaml;

import java.nio.file.Path;

/** A configuration error, formatted as {@code lull.yaml:12: cause}. It never quotes a secret. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an error that applies to the whole file. */
  public ConfigException(Path file, String message) {
    super(file + ": " + message);
  }

  /** Creates an error at the 1-based {@code lineNumber}. */
  public ConfigException(Path file, int lineNumber, String message) {
    super(file + ":" + lineNumber + ": " + message);
  }
}
