package dev.lull.connectors.internal.http;

import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lull.Json;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.model.ProviderSettings;
import dev.lull.connectors.model.ProviderType;
import dev.lull.connectors.testing.FakeProxyServer;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.connectors.webhook.WebhookSender;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.spi.SendException;
import dev.lull.view.Outcome;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PfxOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HTTPS to a loopback server, with the trust store set through system properties. */
class TlsTest {
  private static final String PASSWORD = "changeit";
  private static String matchingCertificate;
  private static String otherHostCertificate;

  private final Properties systemProperties = (Properties) System.getProperties().clone();
  private StubHttpServer server;

  @BeforeAll
  static void createCertificates(@TempDir Path directory) throws Exception {
    matchingCertificate = createSelfSignedCertificate(directory.resolve("own.p12"), "ip:127.0.0.1");
    otherHostCertificate =
        createSelfSignedCertificate(directory.resolve("other.p12"), "dns:other.example");
  }

  @AfterEach
  void stopServer() {
    System.setProperties(systemProperties);
    server.close();
  }

  @Test
  void connectsToTrustedServer() {
    setTrustStore(matchingCertificate);
    startServer(matchingCertificate);

    assertThat(callModel().output()).isEqualTo(JsonCodec.toTree("Hello"));
    sendWebhook();
    assertThat(server.awaitRequest(0).getHeader("Authorization")).isEqualTo("Bearer the-key");
    assertThat(server.awaitRequest(1).getHeader("webhook-id")).isEqualTo("ntf_1");
  }

  @Test
  void rejectsUntrustedCertificate() {
    startServer(matchingCertificate);

    assertHandshakeFails("certification path");
  }

  @Test
  void rejectsCertificateOfOtherHost() {
    setTrustStore(otherHostCertificate);
    startServer(otherHostCertificate);

    assertHandshakeFails("No subject alternative names matching");
  }

  @Test
  void verifiesTargetCertificateThroughProxyTunnel() {
    setTrustStore(otherHostCertificate);
    startServer(otherHostCertificate);
    FakeProxyServer proxy = new FakeProxyServer(server);
    HttpTransport transport =
        new HttpTransport(server.getVertx(), Map.of("HTTPS_PROXY", proxy.getUrlWithCredentials()));

    HttpResult response =
        awaitResult(transport.send(HttpRequestSpec.get(HttpUrl.parse("https://other.example"))));
    TransportException failure =
        AsyncHttpClientTest.catchFailure(
            transport.send(HttpRequestSpec.get(HttpUrl.parse("https://mismatch.example"))));

    assertThat(response.getText()).contains("Hello");
    assertThat(failure.getCode()).isEqualTo(TransportException.Code.TLS_FAILED);
    assertThat(proxy.getRequestLines())
        .containsExactly("CONNECT other.example:443", "CONNECT mismatch.example:443");
    assertThat(server.getRequests()).hasSize(1);
    assertThat(server.awaitRequest(0).getHeader("Proxy-Authorization")).isNull();
  }

  private void assertHandshakeFails(String cause) {
    ModelException callFailure = catchThrowableOfType(this::callModel, ModelException.class);
    SendException sendFailure = catchThrowableOfType(this::sendWebhook, SendException.class);

    assertThat(callFailure.outcome()).isEqualTo(Outcome.TRANSIENT);
    assertThat(callFailure).hasMessageContainingAll("TLS failed", cause);
    assertThat(sendFailure.outcome()).isEqualTo(Outcome.NOT_DELIVERED);
    assertThat(sendFailure).hasMessageContainingAll("TLS failed", cause);
    assertThat(server.getRequests()).isEmpty();
  }

  private Answer callModel() {
    ProviderSettings settings = ProviderSettings.builder().url(getUrl()).apiKey("the-key").build();
    ModelRequest request = ModelRequest.builder("run_1").messages(List.of()).build();
    return awaitResult(ProviderType.HTTP.create(server.getTransport(), settings).call(request));
  }

  private void sendWebhook() {
    Outgoing alert =
        Outgoing.builder("ntf_1", Outgoing.ALERT)
            .timestamp(Instant.EPOCH)
            .data(Json.object())
            .text("")
            .build();
    awaitResult(new WebhookSender(server.getTransport(), getUrl(), null).send(alert));
  }

  private String getUrl() {
    return "https://127.0.0.1:" + server.getPort();
  }

  private void startServer(String keyStore) {
    PfxOptions key = new PfxOptions().setPath(keyStore).setPassword(PASSWORD);
    server = new StubHttpServer(new HttpServerOptions().setSsl(true).setPfxKeyCertOptions(key));
    server.respondWith(StubResponse.ofJson(200, "{'output':'Hello'}"));
  }

  private static void setTrustStore(String keyStore) {
    System.setProperty("javax.net.ssl.trustStore", keyStore);
    System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
  }

  private static String createSelfSignedCertificate(Path store, String subject) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command = new ArrayList<>(List.of(keytool, "-genkeypair", "-keyalg", "EC"));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    command.addAll(List.of("-dname", "CN=test", "-ext", "SAN=" + subject));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return store.toString();
  }
}
