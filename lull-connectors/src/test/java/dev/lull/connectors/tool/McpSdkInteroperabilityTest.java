package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.connectors.tool.ToolFixtures.assertFailure;
import static dev.lull.connectors.tool.ToolFixtures.buildRequest;
import static dev.lull.connectors.tool.ToolFixtures.callTool;
import static dev.lull.view.Outcome.REJECTED;
import static dev.lull.view.Outcome.UNSURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolHandler;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls the official Python SDK's server. LULL_MCP_PYTHON is an interpreter that has the SDK. */
@Tag("mcp-sdk")
@Timeout(120)
class McpSdkInteroperabilityTest extends AbstractHttpReceiverTest {
  private static List<String> buildCommand(String mode) {
    String python = System.getenv("LULL_MCP_PYTHON");
    assumeTrue(
        python != null || System.getenv("LULL_NO_SKIPS") != null, "LULL_MCP_PYTHON is not set");
    requireNonNull(python, "LULL_MCP_PYTHON is not set, and LULL_NO_SKIPS is set");
    return List.of(python, "src/test/resources/mcp/shop_server.py", mode);
  }

  @Test
  void callsToolsOverStdio() {
    try (McpClient client = McpClient.stdio(buildCommand("stdio"), Map.of())) {
      assertToolsWork(client, /* canPing= */ true);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sse", "json"})
  void callsToolsOverHttp(String mode) throws IOException {
    Process process =
        new ProcessBuilder(buildCommand(mode))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      int port =
          Integer.parseInt(
              new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))
                  .readLine());
      try (McpClient client =
          McpClient.http(server.getTransport(), "http://127.0.0.1:" + port + "/mcp", Map.of())) {
        assertToolsWork(client, mode.equals("sse"));
      }
    } finally {
      process.destroyForcibly();
    }
  }

  private static void assertToolsWork(McpClient client, boolean canPing) {
    awaitResult(client.connect());
    ToolHandler.Discoverable getOrder = client.getHandler("get_order");
    ToolDefinition definition = awaitResult(getOrder.discoverDefinition());
    assertThat(definition.description()).isEqualTo("Returns an order.");
    assertThat(
            Tool.async("get_order", getOrder)
                .parameters(definition.parameters())
                .parameters()
                .get("required"))
        .isEqualTo(parseJson("['order']"));

    assertThat(awaitResult(callTool(getOrder, "'order': 'é\\n7'")))
        .isEqualTo(parseObject("'order': 'é\\n7', 'total': 42"));
    assertFailure(callTool(getOrder, "'order': '0'"), REJECTED)
        .hasMessageContaining("no such order");
    assertFailure(callTool(getOrder, ""), REJECTED).hasMessageContaining("order");
    assertFailure(callTool(client.getHandler("missing"), ""), REJECTED)
        .hasMessageContaining("Unknown tool");
    assertThat(callForText(client, "get_label")).isEqualTo("[image image/png]");
    if (canPing) {
      assertThat(callForText(client, "ping_client")).isEqualTo("pong");
    }
    assertCancellationArrives(client);
  }

  private static void assertCancellationArrives(McpClient client) {
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    CompletionStage<JsonNode> call =
        client
            .getHandler("wait_for_cancellation")
            .call(buildRequest("").cancelled(cancelled).build());
    waitUntil("the start", () -> callForText(client, "get_wait_states").equals("started"));
    cancelled.complete(null);
    assertFailure(call, UNSURE);
    waitUntil(
        "the cancellation",
        () -> callForText(client, "get_wait_states").equals("started cancelled"));
  }

  private static String callForText(McpClient client, String toolName) {
    return awaitResult(callTool(client.getHandler(toolName), "")).asText();
  }
}
