package dev.lull.connectors.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lull.connectors.internal.http.HttpUrl;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An HTTP proxy on a loopback port that requires basic authentication. It resolves no host name:
 * every tunnel leads to one stub server, and it answers other requests itself. It stops with that
 * server.
 */
public final class FakeProxyServer {
  public static final String PASSWORD = "pr0xy@secret";
  public static final String ENCODED_CREDENTIALS =
      Base64.getEncoder().encodeToString(("alice:" + PASSWORD).getBytes(UTF_8));

  private final List<String> requestLines = new CopyOnWriteArrayList<>();
  private final AtomicInteger tunnelCount = new AtomicInteger();
  private final NetClient tunnelClient;
  private final int upstreamPort;
  private final int port;
  private volatile StubResponse response = StubResponse.ofJson(200, "{'via':'proxy'}");

  public FakeProxyServer(StubHttpServer upstream) {
    this.upstreamPort = upstream.getPort();
    this.tunnelClient = upstream.getVertx().createNetClient();
    this.port =
        StubHttpServer.awaitResult(
                upstream
                    .getVertx()
                    .createHttpServer()
                    .requestHandler(this::handleRequest)
                    .listen(0, "127.0.0.1")
                    .toCompletionStage())
            .actualPort();
  }

  public String getUrlWithCredentials() {
    return getUrlWithPassword(PASSWORD);
  }

  public String getUrlWithPassword(String password) {
    return "http://alice:" + HttpUrl.encodeComponent(password) + "@127.0.0.1:" + port;
  }

  /** Returns the method and target of each request, including rejected ones. */
  public List<String> getRequestLines() {
    return requestLines;
  }

  /** Returns the number of authenticated CONNECT requests. */
  public int getTunnelCount() {
    return tunnelCount.get();
  }

  /** Sets the response to authenticated requests other than CONNECT. */
  public void setResponse(StubResponse response) {
    this.response = response;
  }

  private void handleRequest(HttpServerRequest request) {
    requestLines.add(request.method() + " " + request.uri());
    String authorization = request.getHeader("Proxy-Authorization");
    if (!("Basic " + ENCODED_CREDENTIALS).equals(authorization)) {
      request
          .response()
          .setStatusCode(407)
          .setStatusMessage("Rejected " + authorization)
          .putHeader("Proxy-Authenticate", "Basic realm=\"proxy\"")
          .end("Rejected " + authorization);
    } else if (request.method().equals(HttpMethod.CONNECT)) {
      tunnelCount.incrementAndGet();
      request.pause();
      tunnelClient
          .connect(upstreamPort, "127.0.0.1")
          .onSuccess(socket -> relayTunnel(request, socket));
    } else {
      response.respond(request);
    }
  }

  private static void relayTunnel(HttpServerRequest request, NetSocket upstream) {
    request.resume();
    request
        .toNetSocket()
        .onSuccess(
            client -> {
              client.pipeTo(upstream);
              upstream.pipeTo(client);
            });
  }
}
