package dev.lull.connectors.tool;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;

import dev.lull.spi.ToolHandler;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** A client on a manual clock, and its scripted server. */
abstract class AbstractMcpHttpTest extends AbstractHttpReceiverTest {
  static final String HANDSHAKE = "2025-11-25";
  static final Duration INITIAL_BACKOFF = Duration.ofMillis(250);

  ManualScheduler scheduler;
  FakeMcpHttpServer mcpServer;
  McpClient client;
  ToolHandler.Discoverable tool;

  void createClient(String version) {
    scheduler = new ManualScheduler();
    mcpServer = new FakeMcpHttpServer(server, version);
    client =
        McpClient.http(
            server.getTransport(),
            server.getUrl() + "/mcp",
            Map.of("Authorization", "Bearer " + TOKEN),
            scheduler);
    tool = client.getHandler("refund");
  }

  void connectClient(String version) {
    createClient(version);
    awaitResult(client.connect());
  }

  @AfterEach
  void closeClient() {
    client.close();
  }
}
