package dev.lull.connectors.internal.http;

import static dev.lull.connectors.internal.http.AsyncHttpClientTest.catchFailure;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.http.TransportException.Code;
import dev.lull.connectors.internal.http.TransportException.Kind;
import dev.lull.connectors.testing.FakeProxyServer;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests through a {@link FakeProxyServer}. {@link TlsTest} covers a successful tunnel. */
class ProxyTest {
  private final StubHttpServer server = new StubHttpServer();
  private final FakeProxyServer proxy = new FakeProxyServer(server);

  @AfterEach
  void stopServers() {
    server.close();
  }

  @Test
  void sendsPlainRequestToProxyWithCredentials() {
    HttpResult response =
        awaitResult(sendViaProxy(proxy.getUrlWithCredentials(), "http://a.example:81/v1?b=c"));

    assertThat(response.parseJson().path("via").asText()).isEqualTo("proxy");
    assertThat(proxy.getRequestLines()).containsExactly("GET http://a.example:81/v1?b=c");
  }

  @Test
  void connectsDirectlyToLoopback() {
    awaitResult(sendViaProxy(proxy.getUrlWithCredentials(), server.getUrl()));

    assertThat(proxy.getRequestLines()).isEmpty();
    assertThat(server.awaitRequest(0).getHeader("Proxy-Authorization")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"http://a.example", "https://a.example"})
  void reportsRejectedCredentialsWithoutQuotingThem(String url) {
    TransportException failure =
        catchFailure(sendViaProxy(proxy.getUrlWithPassword("wrong-secret"), url));

    assertThat(failure.getKind()).isEqualTo(Kind.NEVER_SENT);
    assertThat(failure.getCode()).isEqualTo(Code.PROXY_FAILED);
    assertThat(failure)
        .hasMessageContainingAll("a.example via proxy 127.0.0.1:", "407")
        .hasMessageNotContainingAny(
            "wrong-secret", HttpRequestSpec.encodeBasicCredentials("alice:wrong-secret"));
    assertThat(proxy.getRequestLines()).hasSize(1);
  }

  @Test
  void redactsCredentialsInProxyErrorPage() {
    proxy.setResponse(
        StubResponse.ofText(
            502, FakeProxyServer.ENCODED_CREDENTIALS + ", " + FakeProxyServer.PASSWORD));

    assertThat(
            awaitResult(sendViaProxy(proxy.getUrlWithCredentials(), "http://a.example")).getText())
        .isEqualTo("[redacted], [redacted]");
  }

  @Test
  void failsOnlyProxiedRequestsWhenVariableIsInvalid() {
    String invalidUrl = proxy.getUrlWithCredentials().replace("http:", "socks5:");

    assertThat(catchFailure(sendViaProxy(invalidUrl, "https://a.example")))
        .hasMessageStartingWith("HTTPS_PROXY must have the form");
    assertThat(awaitResult(sendViaProxy(invalidUrl, server.getUrl())).getStatus()).isEqualTo(200);
  }

  private CompletableFuture<HttpResult> sendViaProxy(String proxyUrl, String url) {
    Map<String, String> environment = Map.of("HTTP_PROXY", proxyUrl, "HTTPS_PROXY", proxyUrl);
    return new HttpTransport(server.getVertx(), environment)
        .send(HttpRequestSpec.get(HttpUrl.parse(url)));
  }
}
