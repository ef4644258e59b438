package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.connectors.tool.ToolFixtures.assertFailure;
import static dev.lull.connectors.tool.ToolFixtures.buildRequest;
import static dev.lull.connectors.tool.ToolFixtures.callTool;
import static dev.lull.view.Outcome.NOT_DELIVERED;
import static dev.lull.view.Outcome.UNSURE;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.internal.mcp.StdioCommand;
import dev.lull.connectors.tool.FakeMcpStdioServer.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class McpStdioTest {
  private static final String TOKEN = "token-0123456789";

  private final ManualScheduler scheduler = new ManualScheduler();
  @TempDir Path directory;
  private McpClient client;

  private void createClient(List<String> command) {
    client =
        McpClient.stdio(
            new StdioCommand(command, Map.of("SHOP_TOKEN", TOKEN), directory), scheduler);
  }

  private void connectClient(Mode mode) {
    createClient(FakeMcpStdioServer.buildCommand(mode));
    CompletionStage<Void> connected = client.connect();
    if (mode == Mode.IGNORES_PROBE) {
      scheduler.advanceBy(Duration.ofSeconds(1));
    }
    awaitResult(connected);
  }

  private CompletionStage<JsonNode> startCall(String toolName) {
    return callTool(client.getHandler(toolName), "");
  }

  private JsonNode getState() {
    return awaitResult(startCall("get_state"));
  }

  @AfterEach
  void closeClient() {
    client.close();
  }

  @ParameterizedTest
  @CsvSource({
    "STATELESS, server/discover",
    "REFUSES_PROBE, server/discover initialize notifications/initialized",
    "IGNORES_PROBE, server/discover initialize notifications/initialized",
    "EXITS_ON_PROBE, initialize notifications/initialized"
  })
  void negotiatesRevisionAndStopsChildByClosingItsInput(Mode mode, String expectedMethods) {
    connectClient(mode);

    assertThat(awaitResult(client.getHandler("get_state").discoverDefinition()).description())
        .isEqualTo("café");
    JsonNode state = getState();
    assertThat(String.join(" ", state.findValuesAsText("method")))
        .isEqualTo(expectedMethods + " tools/list tools/call");
    client.close();
    assertThat(ProcessHandle.of(state.get("pid").asLong())).isEmpty();
    assertThat(directory.resolve("input-ended")).exists();
  }

  @Test
  void keepsSecretsFromChildAndFromLog() {
    Logger logger =
        (Logger) LoggerFactory.getLogger("dev.lull.connectors.internal.mcp.StderrLogger");
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    logger.setLevel(Level.INFO);
    logger.setAdditive(false);
    logger.addAppender(log);
    try {
      connectClient(Mode.STATELESS);
      awaitResult(startCall("flood_stderr"));
      waitUntil("the rate limit", () -> log.list.size() > 100);
    } finally {
      logger.detachAppender(log);
      logger.setLevel(null);
      logger.setAdditive(true);
    }

    assertThat(log.list).hasSize(101);
    assertThat(log.list.toString())
        .contains("a line above", "using [redacted]", "discarding")
        .doesNotContain(TOKEN);
    JsonNode environment = getState().get("env");
    assertThat(environment.path("SHOP_TOKEN").asText()).isEqualTo("[redacted]");
    assertThat(environment.has("PATH")).isTrue();
    // Maven's launcher exports this variable to the tests.
    assertThat(environment.has("MAVEN_PROJECTBASEDIR")).isFalse();
  }

  @Test
  void keepsSessionAfterPingCancellationAndOversizedMessage() {
    connectClient(Mode.REFUSES_PROBE);
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    CompletionStage<JsonNode> call =
        client.getHandler("never_respond").call(buildRequest("").cancelled(cancelled).build());

    awaitResult(startCall("send_ping"));
    cancelled.complete(null);
    assertFailure(call, UNSURE);
    assertFailure(
        client.getHandler("exit").call(buildRequest("").cancelled(cancelled).build()),
        NOT_DELIVERED);
    assertFailure(startCall("send_oversized"), UNSURE).hasMessageContaining("exceeds the limit");

    JsonNode received = getState().get("received");
    assertThat(received).contains(parseObject("'jsonrpc': '2.0', 'id': 'p', 'result': {}"));
    assertThat(received.findValues("requestId")).containsExactly(received.get(4).get("id"));
  }

  @Test
  void restartsChildAfterBackoffWithoutResending() {
    connectClient(Mode.STATELESS);

    assertFailure(startCall("exit"), UNSURE).hasMessageContaining("exited with status 3");
    CompletionStage<JsonNode> state = startCall("get_state");
    assertThat(state).isNotDone();
    scheduler.advanceBy(Duration.ofMillis(250));

    assertThat(awaitResult(state).findValuesAsText("method"))
        .containsExactly("server/discover", "tools/call");
  }

  @Test
  void reportsMissingProgramWithoutItsArguments() {
    createClient(List.of(directory.resolve("missing").toString(), "--password=hidden"));

    assertFailure(startCall("get_state"), NOT_DELIVERED)
        .hasMessageContaining("Cannot run program")
        .hasMessageNotContaining("hidden");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void killsChildAndDescendantThatIgnoreShutdown() throws IOException {
    createClient(
        List.of(
            "sh", "-c", "trap '' TERM; sleep 120 & echo $$ $! > pids.tmp; mv pids.tmp pids; wait"));
    CompletionStage<Void> connected = client.connect();
    waitUntil("the process ids", () -> Files.exists(directory.resolve("pids")));
    List<ProcessHandle> processes =
        Stream.of(Files.readString(directory.resolve("pids")).strip().split(" "))
            .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
            .collect(toList());

    client.close();

    assertFailure(connected, NOT_DELIVERED);
    // An orphan that nothing reaps counts as alive, but has no command.
    waitUntil(
        "the exit of both",
        () -> processes.stream().allMatch(process -> process.info().command().isEmpty()));
  }
}
