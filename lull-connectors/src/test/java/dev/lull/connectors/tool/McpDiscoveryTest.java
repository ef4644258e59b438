package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static dev.lull.connectors.tool.FakeMcpHttpServer.STATELESS;
import static dev.lull.connectors.tool.FakeMcpHttpServer.buildEventStream;
import static dev.lull.connectors.tool.FakeMcpHttpServer.buildResult;
import static dev.lull.connectors.tool.FakeMcpHttpServer.formatResponse;
import static dev.lull.connectors.tool.ToolFixtures.assertFailure;
import static dev.lull.connectors.tool.ToolFixtures.callTool;
import static dev.lull.view.Outcome.NOT_DELIVERED;
import static dev.lull.view.Outcome.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.ToolDefinition;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class McpDiscoveryTest extends AbstractMcpHttpTest {
  private static final String CHANGED_LIST =
      "'tools': [{'name': 'refund', 'description': 'Changed.'}]";

  private String getDescription() {
    return awaitResult(tool.discoverDefinition()).description();
  }

  @Test
  void readsAllPagesOnce() {
    createClient(HANDSHAKE);
    mcpServer.setHandler(
        "tools/list",
        message ->
            buildResult(
                message,
                message.at("/params/cursor").isMissingNode()
                    ? "'tools': [{'name': 'other'}], 'nextCursor': ''"
                    : "'tools': [{'name': 'refund', 'description': 'Uses "
                        + TOKEN
                        + "', 'inputSchema': {'required': ['order']}}]"));

    assertThat(awaitResult(tool.discoverDefinition()))
        .isEqualTo(
            ToolDefinition.of("refund", "Uses [redacted]", parseObject("'required': ['order']")));
    assertThat(awaitResult(client.getHandler("other").discoverDefinition()))
        .isEqualTo(ToolDefinition.of("other", "", parseObject("'type': 'object'")));
    assertFailure(client.getHandler("refunds").discoverDefinition(), REJECTED)
        .hasMessageContaining("did you mean");
    assertThat(mcpServer.getRequests("tools/list")).hasSize(2);
  }

  @Test
  void boundsEndlessPaging() {
    createClient(STATELESS);
    mcpServer.setResult("tools/list", "'tools': [], 'nextCursor': 'again'");

    assertFailure(client.connect(), NOT_DELIVERED).hasMessageContaining("200 pages");
  }

  @Test
  void refreshesAfterChangeNotification() {
    connectClient(HANDSHAKE);
    mcpServer.setResult("tools/list", CHANGED_LIST);
    mcpServer.setHandler(
        "tools/call",
        message ->
            buildEventStream(
                "data: [{'method': 'notifications/tools/list_changed'}, "
                    + formatResponse(message, "'result': {}")
                    + "]\n\n"));

    awaitResult(callTool(tool, ""));
    scheduler.advanceBy(INITIAL_BACKOFF);

    waitUntil("the new description", () -> getDescription().equals("Changed."));
  }

  @Test
  void returnsStaleDefinitionWhileRefreshingAfterTtl() {
    createClient(STATELESS);
    mcpServer.setResult(
        "tools/list", "'tools': [{'name': 'refund', 'description': 'Old.'}], 'ttlMs': 5000");
    awaitResult(client.connect());
    CompletableFuture<Void> released = new CompletableFuture<>();
    mcpServer.setHandler(
        "tools/list", message -> buildResult(message, CHANGED_LIST).delayUntil(released));

    scheduler.advanceToTimer(Duration.ofSeconds(5));

    assertThat(getDescription()).isEqualTo("Old.");
    released.complete(null);
    waitUntil("the new description", () -> getDescription().equals("Changed."));
  }

  @Test
  void waitsOnlyOnceForServerThatHangs() {
    createClient(HANDSHAKE);
    server.respondWith(StubResponse.neverRespond());
    CompletionStage<ToolDefinition> first = tool.discoverDefinition();
    assertThat(first).isNotDone();

    scheduler.advanceBy(Duration.ofSeconds(3));

    assertFailure(first, NOT_DELIVERED);
    assertThat(tool.discoverDefinition()).isCompletedExceptionally();
  }

  @Test
  void retriesInBackgroundWithBackoff() {
    createClient(HANDSHAKE);
    server.respondWith(StubResponse.ofText(503, "down"));
    assertFailure(tool.discoverDefinition(), NOT_DELIVERED).hasMessageContaining("HTTP 503: down");

    scheduler.advanceToTimer(INITIAL_BACKOFF);
    mcpServer.awaitRequest("initialize", 1);
    assertThat(tool.discoverDefinition()).isCompletedExceptionally();
    mcpServer = new FakeMcpHttpServer(server, HANDSHAKE);

    waitUntil(
        "the next attempt",
        () -> {
          scheduler.advanceBy(INITIAL_BACKOFF);
          return mcpServer.getRequests("initialize").size() > 2;
        });
    waitUntil(
        "the definition",
        () -> !tool.discoverDefinition().toCompletableFuture().isCompletedExceptionally());
  }

  @Test
  void replacesHungSessionAfterItsPendingCall() {
    connectClient(HANDSHAKE);
    CompletableFuture<Void> released = new CompletableFuture<>();
    mcpServer.setHandler("tools/list", message -> StubResponse.neverRespond());
    mcpServer.setHandler(
        "tools/call",
        message -> buildResult(message, "'structuredContent': 1").delayUntil(released));
    scheduler.advanceBy(Duration.ofMinutes(1));
    CompletionStage<JsonNode> call = callTool(tool, "");
    mcpServer.awaitRequest("tools/list", 1);
    mcpServer.awaitRequest("tools/call", 0);

    scheduler.advanceBy(Duration.ofSeconds(30));
    scheduler.advanceToTimer(INITIAL_BACKOFF.multipliedBy(2));
    mcpServer.awaitRequest("tools/list", 2);

    assertThat(mcpServer.getRequests("initialize")).hasSize(2);
    assertThat(getDescription()).isEqualTo("Refunds.");
    assertThat(mcpServer.getRequests("DELETE")).isEmpty();
    released.complete(null);
    assertThat(awaitResult(call).asInt()).isEqualTo(1);
    mcpServer.awaitRequest("DELETE", 0);
  }
}
