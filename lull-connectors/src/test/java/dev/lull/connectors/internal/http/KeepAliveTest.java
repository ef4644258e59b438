package dev.lull.connectors.internal.http;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KeepAliveTest {
  private final StubHttpServer server = new StubHttpServer();

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void closesIdleConnectionDespiteLongerServerTimeout() {
    server.respondWith(StubResponse.ofStatus(200).withHeader("Keep-Alive", "timeout=600, max=100"));

    RecordedRequest recorded = sendRequest(0);

    awaitResult(recorded.getCloseFuture());
    assertThat(sendRequest(1).getClientPort()).isNotEqualTo(recorded.getClientPort());
  }

  @Test
  void doesNotReuseConnectionWhenServerTimeoutIsZero() {
    server.respondWith(StubResponse.ofStatus(200).withHeader("Keep-Alive", "max=100, timeout=0"));

    assertThat(sendRequest(0).getClientPort()).isNotEqualTo(sendRequest(1).getClientPort());
  }

  private RecordedRequest sendRequest(int requestIndex) {
    awaitResult(server.getTransport().send(HttpRequestSpec.get(HttpUrl.parse(server.getUrl()))));
    return server.awaitRequest(requestIndex);
  }
}
