package dev.lull.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lull.Message;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.server.Server;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MetricsEndpointTest {
  private static final String CONFIG =
      "server: {port: 0}\n"
          + "tokens: {prometheus: {secret: scraper, role: client}}\n"
          + "models: {main: {provider: http, url: '${MODEL}'}}\n"
          + "bots: {support: {models: [main], window: 0s}}";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Test
  @Timeout(60)
  void exposesMetricsWithoutIdsOrText(@TempDir Path directory) throws Exception {
    Path file = Files.writeString(directory.resolve("lull.yaml"), CONFIG);
    try (StubHttpServer model =
            new StubHttpServer().respondWith(StubResponse.ofJson(200, "{'output': 'private'}"));
        Server server = Server.start(file, Map.of("MODEL", model.getUrl()))) {
      server.getLull().conversation("support", "private").post(Message.of("private")).join();
      await()
          .forever()
          .until(
              () -> fetchMetrics(server, "scraper").body().contains("lull_turn_messages_total{"));
      HttpResponse<String> response = fetchMetrics(server, "scraper");

      assertThat(fetchMetrics(server, "wrong").statusCode()).isEqualTo(401);
      assertThat(response.headers().firstValue("content-type").orElseThrow()).contains("0.0.4");
      assertThat(response.body())
          .doesNotContain("private")
          .contains(
              "lull_messages_total{flow=\"support\",} 1.0",
              "lull_attempts_seconds_count{flow=\"support\",outcome=\"ok\",target=\"main\",} 1.0",
              "lull_turns_seconds_bucket{flow=\"support\",outcome=\"replied\",le=\"+Inf\",} 1.0",
              "lull_breaker_open{target=\"main\",} 0.0",
              "lull_ready 1.0",
              "jvm_memory_used_bytes");
    }
  }

  private HttpResponse<String> fetchMetrics(Server server, String token) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.getUrl().resolve("/metrics"));
    return http.send(
        request.header("Authorization", "Bearer " + token).build(), BodyHandlers.ofString());
  }
}
