package dev.lull.server.demo;

import dev.lull.server.CloseableStack;
import dev.lull.server.Server;
import dev.lull.server.client.ApiClient;
import dev.lull.server.config.TokenFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The real server on a temporary database, with a stub model, shop and webhook receivers. */
public final class Demo implements AutoCloseable {
  /** The bot that demo.yaml defines. */
  public static final String BOT_NAME = "support";

  private final CloseableStack resources;
  private final StubServer stubServer;
  private final Server server;
  private final TokenFile tokenFile;

  private Demo(int port, CloseableStack resources) throws IOException {
    this.resources = resources;
    Path directory = Files.createTempDirectory("lull-demo");
    resources.push(() -> deleteDirectory(directory));
    Path config = directory.resolve("lull.yaml");
    try (InputStream template = Demo.class.getResourceAsStream("demo.yaml")) {
      Files.copy(template, config);
    }
    stubServer = new StubServer();
    resources.push(stubServer);
    Map<String, String> variables =
        Map.of(
            "PORT", Integer.toString(port),
            "STUB_URL", stubServer.getUrl(),
            "WEBHOOK_SECRET", "whsec_" + UUID.randomUUID().toString().replace("-", ""));
    server = Server.start(config, variables);
    resources.push(server);
    tokenFile = TokenFile.forConfigFile(config);
  }

  /** Starts the stub server and the Lull server. Port 0 selects an ephemeral port. */
  public static Demo start(int port) throws IOException {
    CloseableStack resources = new CloseableStack();
    try {
      return new Demo(port, resources);
    } catch (IOException | RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  /**
   * Runs the scenarios and prints their events. Afterwards the stub model replies to every request.
   *
   * @throws DemoAssertionException if a scenario has an unexpected result
   */
  public void runScenarios(PrintWriter out) throws InterruptedException {
    ApiClient client = new ApiClient(server.getUrl(), tokenFile.readSecret());
    new MessageBurstScenario(client, stubServer, new EventPrinter(out)).run();
    new LateResponseScenario(client, stubServer, new EventPrinter(out)).run();
    new CorrectedRefundScenario(client, stubServer, new EventPrinter(out)).run();
    stubServer.enableAutoReply();
  }

  public Server getServer() {
    return server;
  }

  public TokenFile getTokenFile() {
    return tokenFile;
  }

  @Override
  public void close() {
    resources.close();
  }

  private static void deleteDirectory(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toArray(Path[]::new)) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }
}
