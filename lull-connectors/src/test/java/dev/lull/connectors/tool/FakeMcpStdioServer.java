package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A scripted stdio server, run as a child process. A tool's name selects its behaviour. */
final class FakeMcpStdioServer {
  /** How the server treats the probe for the stateless revision. */
  enum Mode {
    STATELESS,
    REFUSES_PROBE,
    IGNORES_PROBE,
    EXITS_ON_PROBE
  }

  private static final PrintStream STDOUT = new PrintStream(System.out, true, UTF_8);

  private final Mode mode;
  private final ArrayNode received = Json.object().arrayNode();

  private FakeMcpStdioServer(Mode mode) {
    this.mode = mode;
  }

  static List<String> buildCommand(Mode mode) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return List.of(
        java,
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        FakeMcpStdioServer.class.getName(),
        mode.name());
  }

  public static void main(String[] arguments) throws IOException {
    FakeMcpStdioServer server = new FakeMcpStdioServer(Mode.valueOf(arguments[0]));
    STDOUT.println("a banner that is not JSON");
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(Json::parse)
        .forEach(server::handleMessage);
    Files.writeString(Path.of("input-ended"), "");
  }

  private void handleMessage(JsonNode message) {
    received.add(message);
    switch (message.path("method").asText()) {
      case "server/discover":
        handleProbe(message);
        break;
      case "initialize":
        sendResult(message, parseObject("'protocolVersion': '2025-06-18'"));
        break;
      case "tools/list":
        sendResult(message, parseObject("'tools': [{'name': 'get_state', 'description': 'café'}]"));
        break;
      case "tools/call":
        handleCall(message);
        break;
      default:
        break;
    }
  }

  private void handleProbe(JsonNode request) {
    if (mode == Mode.STATELESS) {
      sendResult(request, parseObject("'supportedVersions': ['2026-07-28']"));
    } else if (mode == Mode.REFUSES_PROBE) {
      STDOUT.println(parseObject("'id': " + request.get("id") + ", 'error': {'code': -32601}"));
    } else if (mode == Mode.EXITS_ON_PROBE) {
      Runtime.getRuntime().halt(1);
    }
  }

  private void handleCall(JsonNode request) {
    switch (request.at("/params/name").asText()) {
      case "get_state":
        ObjectNode state =
            Json.object().put("pid", ProcessHandle.current().pid()).set("received", received);
        System.getenv().forEach(state.putObject("env")::put);
        sendResult(request, Json.object().set("structuredContent", state));
        break;
      case "send_ping":
        STDOUT.println(parseObject("'id': 'p', 'method': 'ping'"));
        sendResult(request, Json.object());
        break;
      case "flood_stderr":
        System.err.print(
            "x".repeat(1 << 20) + ("\nusing " + System.getenv("SHOP_TOKEN")).repeat(10_000));
        sendResult(request, Json.object());
        break;
      case "send_oversized":
        sendResult(
            request, Json.object().put("structuredContent", "x".repeat(Limits.RESPONSE_BYTES)));
        break;
      case "exit":
        Runtime.getRuntime().halt(3);
        break;
      default:
        break;
    }
  }

  private static void sendResult(JsonNode request, JsonNode result) {
    STDOUT.println(parseObject("'id': " + request.get("id")).set("result", result).toString());
  }
}
