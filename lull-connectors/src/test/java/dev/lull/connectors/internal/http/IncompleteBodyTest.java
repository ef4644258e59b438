package dev.lull.connectors.internal.http;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class IncompleteBodyTest {
  @Test
  void returnsStatusOfStalledBodyAndClosesConnection() {
    try (StubHttpServer server = new StubHttpServer().respondWith(StubResponse.stallBody())) {
      HttpRequestSpec request =
          HttpRequestSpec.post(HttpUrl.parse(server.getUrl()))
              .acceptIncompleteBody(Duration.ofMillis(50));

      HttpResult result = awaitResult(server.getTransport().send(request));

      assertThat(result.getStatus()).isEqualTo(200);
      assertThat(result.isTruncated()).isTrue();
      awaitResult(server.awaitRequest(0).getCloseFuture());
    }
  }
}
