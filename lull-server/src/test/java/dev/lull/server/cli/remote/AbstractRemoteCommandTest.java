package dev.lull.server.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.Json;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real server and a scripted model, shared by the tests of one class. */
@Timeout(120)
abstract class AbstractRemoteCommandTest {
  /** Clear screen, set title, bell, carriage return and right-to-left override. */
  static final String CONTROL_SEQUENCES = "a\u001b[2J\u009d0;title\u0007\r\u202eb";

  static final String NO_CONTROL_CHARACTERS = "(?s)[^\\x00-\\x09\\x0b-\\x1f\\x7f-\\x9f\\u202e]*";

  private static final String CONFIG =
      String.join(
          "\n",
          "server: {port: 0}",
          "stop_limit: 0s",
          "tokens: {app: {secret: client-secret, role: client}, ops: {secret: ops-secret, role: operator}}",
          "models: {main: {provider: http, url: '${MODEL}'}}",
          "tools: {refund: {url: '${TOOL}', approval: always}, cancel: {url: '${TOOL}'}}",
          "bots:",
          "  support: {models: [main], tools: [refund], window: 50ms, retries: 0}",
          "steps:",
          "  plain: {models: [main], retries: 0}",
          "  acting: {models: [main], tools: [refund, cancel], retries: 0}",
          "  other: {models: [main], retries: 0}",
          "  draft: {models: [main], review: always, schema: {type: object, required: [n]}}",
          "workflows:",
          "  batch:",
          "    tasks:",
          "      write: {step: draft, for_each: input}",
          "      payment: {wait_for: paid, timeout: 1h, needs: write}",
          "      close: {tool: cancel, input: tasks.payment, needs: payment}",
          "  failing: {tasks: {only: {step: plain}}}");

  static StubHttpServer model;
  static StubHttpServer tool;
  static Server server;

  @BeforeAll
  static void startServers(@TempDir Path directory) throws IOException {
    model = new StubHttpServer();
    tool = new StubHttpServer();
    Path file = Files.writeString(directory.resolve("lull.yaml"), CONFIG);
    server = Server.start(file, Map.of("MODEL", model.getUrl(), "TOOL", tool.getUrl()));
  }

  @BeforeEach
  void resetStubs() {
    tool.reset();
    model.reset().respondWith(createOutputResponse("fine"));
  }

  @AfterAll
  static void stopServers() {
    server.close();
    model.close();
    tool.close();
  }

  static StubResponse createOutputResponse(String text) {
    return StubResponse.ofBytes(
        200, "application/json", JsonCodec.toBytes(Json.object().put("output", text)));
  }

  static CommandResult runCommand(String... arguments) {
    return runWithInput("", arguments);
  }

  static CommandResult runWithInput(String input, String... arguments) {
    return runWithStream(new ByteArrayInputStream(input.getBytes(UTF_8)), arguments);
  }

  static CommandResult runWithStream(InputStream in, String... arguments) {
    Map<String, String> environment =
        Map.of("LULL_URL", server.getUrl().toString(), "LULL_TOKEN", "ops-secret");
    return new CommandResult(environment, in, arguments);
  }
}
