package dev.lull.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.LullException;
import dev.lull.connectors.testing.Polling;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
  private static final String EPHEMERAL_PORT_CONFIG = "server: {port: 0}\n";

  @TempDir Path directory;

  @Test
  void createsPrivateTokenFileOnceAndReusesIt() throws Exception {
    Path file = directory.resolve("lull.token");
    startServer(EPHEMERAL_PORT_CONFIG).close();
    String token = Files.readString(file).strip();

    try (Server server = startServer(EPHEMERAL_PORT_CONFIG)) {
      assertThat(fetchDeadLettersStatus(server, token)).isEqualTo(200);
      assertThat(fetchDeadLettersStatus(server, "other")).isEqualTo(401);
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void ignoresTokenFileWhenTokensAreConfigured() throws Exception {
    Files.writeString(directory.resolve("lull.token"), "old");

    try (Server server =
        startServer(EPHEMERAL_PORT_CONFIG + "tokens: {op: {secret: new, role: operator}}")) {
      assertThat(fetchDeadLettersStatus(server, "new")).isEqualTo(200);
      assertThat(fetchDeadLettersStatus(server, "old")).isEqualTo(401);
    }
  }

  @Test
  void releasesDatabaseWhenPortIsInUse() throws IOException {
    try (ServerSocket boundSocket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThatThrownBy(() -> startServer("server: {port: " + boundSocket.getLocalPort() + "}"))
          .isInstanceOf(LullException.class)
          .hasMessageStartingWith("cannot listen on 127.0.0.1:" + boundSocket.getLocalPort());
    }
    try (Server server = startServer(EPHEMERAL_PORT_CONFIG)) {
      assertThat(server.getLull().health().isReady()).isTrue();
    }
  }

  @Test
  void runsMcpServerInConfigDirectoryUntilShutdown() throws IOException {
    Path pidFile = Files.createFile(directory.resolve("pid"));
    String mcpServers =
        "mcp_servers: {m: {command: [sh, -c, 'echo $$ > $FILE; while read line; do :; done'], env: {FILE: pid}}}";
    ProcessHandle child;
    try (Server server = startServer(EPHEMERAL_PORT_CONFIG + mcpServers)) {
      Polling.waitUntil("the child's pid", () -> Files.readString(pidFile).endsWith("\n"));
      child = ProcessHandle.of(Long.parseLong(Files.readString(pidFile).strip())).orElseThrow();
      assertThat(server.getLull().health().isReady()).isTrue();
    }

    assertThat(child.isAlive()).isFalse();
  }

  @Test
  void rejectsDatabaseInUse() throws IOException {
    try (Server first = startServer(EPHEMERAL_PORT_CONFIG)) {
      assertThatThrownBy(() -> startServer(EPHEMERAL_PORT_CONFIG))
          .isInstanceOf(LullException.class)
          .hasMessageContaining("lull.db");
      assertThat(first.getLull().health().isReady()).isTrue();
    }
  }

  @Test
  void reportsUnresponsivePostgresWithoutPassword() throws IOException {
    try (ServerSocket unresponsive = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"))) {
      String url = "postgres://lull:hunter2@127.0.0.1:" + unresponsive.getLocalPort() + "/lull";

      assertThatThrownBy(
              () -> startServer(EPHEMERAL_PORT_CONFIG + "database: " + url + "?loginTimeout=1"))
          .isInstanceOf(LullException.class)
          .hasMessageStartingWith("cannot connect to PostgreSQL 127.0.0.1:")
          .hasMessageNotContaining("hunter2");
    }
  }

  private Server startServer(String config) throws IOException {
    return Server.start(Files.writeString(directory.resolve("lull.yaml"), config), Map.of());
  }

  private static int fetchDeadLettersStatus(Server server, String token) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(server.getUrl().resolve("/v1/dead-letters"))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Authorization", "Bearer " + token)
            .build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.discarding()).statusCode();
  }
}
