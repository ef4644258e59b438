package dev.lull.server.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.server.cli.LullCommand;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** The output and exit code of one command line. */
final class CommandResult {
  final int exitCode;
  final String out;
  final String err;

  CommandResult(Map<String, String> environment, InputStream in, String... arguments) {
    StringWriter output = new StringWriter();
    StringWriter errors = new StringWriter();
    exitCode =
        LullCommand.run(
            environment, in, new PrintWriter(output), new PrintWriter(errors), arguments);
    out = output.toString();
    err = errors.toString();
  }

  CommandResult assertExitCode(int expected) {
    assertThat(exitCode).as(out + err).isEqualTo(expected);
    return this;
  }

  JsonNode parseJson() {
    return Json.parse(out);
  }
}
