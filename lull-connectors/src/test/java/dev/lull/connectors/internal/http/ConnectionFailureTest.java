package dev.lull.connectors.internal.http;

import static dev.lull.connectors.internal.http.AsyncHttpClientTest.assertFails;
import static dev.lull.connectors.internal.http.AsyncHttpClientTest.catchFailure;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.internal.http.TransportException.Kind;
import dev.lull.connectors.testing.StubHttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Failures below the HTTP layer, which need raw sockets. */
class ConnectionFailureTest {
  private static final StubHttpServer SERVER = new StubHttpServer();
  private static final InetAddress LOOPBACK = new InetSocketAddress("127.0.0.1", 0).getAddress();

  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();

  @AfterAll
  static void stopServer() {
    SERVER.close();
  }

  @Test
  void reportsRefusedConnectionAsNeverSent() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(LOOPBACK, 0));

      assertFails(sendPost("http", notListening.getLocalPort()), Kind.NEVER_SENT);
    }
  }

  @Test
  void cancelsDuringTlsHandshake() throws IOException {
    try (ServerSocket unresponsiveServer = new ServerSocket(0, 1, LOOPBACK)) {
      CompletableFuture<HttpResult> response = sendPost("https", unresponsiveServer.getLocalPort());
      try (Socket peer = unresponsiveServer.accept()) {
        assertThat(peer.getInputStream().read()).as("the first byte of a handshake").isEqualTo(22);

        cancelled.complete(null);

        assertFails(response, Kind.NEVER_SENT);
        assertThat(catchFailure(response)).hasMessageEndingWith("cancelled");
      }
    }
  }

  @Test
  void failsOnNonHttpResponse() throws IOException {
    assertIncompleteResponse("SSH-2.0-OpenSSH is here\r\n\r\n");
  }

  @Test
  void failsOnInterimStatus() throws IOException {
    assertIncompleteResponse("HTTP/1.1 102 Processing\r\n\r\n");
  }

  private void assertIncompleteResponse(String rawResponse) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK)) {
      CompletableFuture<HttpResult> response = sendPost("http", server.getLocalPort());
      try (Socket peer = server.accept()) {
        assertThat(peer.getInputStream().read()).isEqualTo('P');
        peer.getOutputStream().write(rawResponse.getBytes(US_ASCII));

        assertFails(response, Kind.MAY_HAVE_ARRIVED);
      }
    }
  }

  private CompletableFuture<HttpResult> sendPost(String scheme, int port) {
    HttpUrl url = HttpUrl.parse(scheme + "://127.0.0.1:" + port + "/hidden");
    return SERVER.getTransport().send(HttpRequestSpec.post(url), cancelled);
  }
}
