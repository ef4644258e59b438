package dev.lull.server.cli.remote;

import java.io.InputStream;
import java.util.Map;

/** The environment and standard input that the top-level command provides. */
public interface CliContext {

  Map<String, String> getEnvironment();

  InputStream getInput();
}
