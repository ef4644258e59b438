package dev.lull.connectors.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.net.ProxyOptions;

/** The proxy of one request. Removes the proxy's credentials from whatever the proxy returns. */
final class ProxyRoute {
  private final HttpUrl proxy;

  ProxyRoute(HttpUrl proxy) {
    this.proxy = proxy;
  }

  ProxyOptions createOptions() {
    ProxyOptions options = new ProxyOptions().setHost(proxy.getHost()).setPort(proxy.getPort());
    String credentials = proxy.getCredentials();
    if (credentials != null) {
      String[] userAndPassword = credentials.split(":", 2);
      options.setUsername(userAndPassword[0]).setPassword(userAndPassword[1]);
    }
    return options;
  }

  String redactMessage(String message) {
    return Redactor.of(proxy).redactError(message);
  }

  /** A proxy's error page can quote the request, including its {@code Proxy-Authorization}. */
  byte[] redactErrorBody(byte[] body) {
    return redactMessage(new String(body, UTF_8)).getBytes(UTF_8);
  }

  @Override
  public String toString() {
    return proxy.toString();
  }
}
