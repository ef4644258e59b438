package dev.lull.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lull.connectors.testing.FakeProxyServer;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Main;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ApiClientProxyTest {
  private static final ApiPath PATH = ApiPath.of("/v1/runs");

  private final StubHttpServer server =
      new StubHttpServer().respondWith(StubResponse.ofJson(200, "{'via':'direct'}"));
  private final FakeProxyServer proxy = new FakeProxyServer(server);

  @AfterEach
  void stopServers() {
    server.close();
  }

  @Test
  void sendsProxyCredentialsAndToken() {
    proxy.setResponse(
        request ->
            StubResponse.ofJson(200, "{'token':'" + request.getHeader("Authorization") + "'}")
                .respond(request));

    ApiClient client = createClient("http://lull.example", proxy.getUrlWithCredentials());

    assertThat(client.get(PATH).path("token").asText()).isEqualTo("Bearer t");
    assertThat(proxy.getRequestLines()).containsExactly("GET http://lull.example/v1/runs");
  }

  @Test
  void connectsDirectlyToLoopback() {
    ApiClient client = createClient(server.getUrl(), proxy.getUrlWithCredentials());

    assertThat(client.get(PATH).path("via").asText()).isEqualTo("direct");
    assertThat(server.awaitRequest(0).getHeader("Proxy-Authorization")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://lull.example", "https://lull.example"})
  void reportsRejectedCredentialsWithoutQuotingThem(String url) {
    ApiClient client = createClient(url, proxy.getUrlWithPassword("wrong-secret"));

    assertThatThrownBy(() -> client.get(PATH))
        .isInstanceOf(ApiException.class)
        .hasMessageContainingAll("via proxy 127.0.0.1:", "407")
        .hasMessageNotContainingAny("wrong-secret", "Basic");
  }

  /** A new JVM, because the JDK reads its settings for tunnel authentication once. */
  @Test
  void authenticatesTunnelWithProcessEnvironment(@TempDir Path directory) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    ProcessBuilder command =
        new ProcessBuilder(java, "-cp", classPath, Main.class.getName(), "runs", "list");
    command.environment().clear();
    command.environment().put("LULL_URL", "https://lull.example");
    command.environment().put("LULL_TOKEN", "t");
    command.environment().put("HTTPS_PROXY", proxy.getUrlWithCredentials());

    Process process = command.directory(directory.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(proxy.getTunnelCount()).as(output).isEqualTo(1);
    assertThat(output).doesNotContain("pr0xy", FakeProxyServer.ENCODED_CREDENTIALS);
  }

  private static ApiClient createClient(String url, String proxyUrl) {
    return new ApiClient(
        URI.create(url), "t", Map.of("HTTP_PROXY", proxyUrl, "HTTPS_PROXY", proxyUrl));
  }
}
