package dev.lull.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** An HTTP client that validates every response against the OpenAPI document. */
final class TestHttpClient {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final int port;
  private final HttpClient.Version version;
  private final Map<String, String> headers;

  TestHttpClient(int port) {
    this(port, HttpClient.Version.HTTP_1_1, Map.of());
  }

  private TestHttpClient(int port, HttpClient.Version version, Map<String, String> headers) {
    this.port = port;
    this.version = version;
    this.headers = headers;
  }

  /** Replaces single quotes, which need no escaping in Java, with double quotes. */
  static String toJson(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  TestHttpClient withHeader(String header, String value) {
    Map<String, String> newHeaders = new HashMap<>(headers);
    newHeaders.put(header, value);
    return new TestHttpClient(port, version, newHeaders);
  }

  /** Requests an upgrade to HTTP/2, as the JDK's client does by default. */
  TestHttpClient withHttp2() {
    return new TestHttpClient(port, HttpClient.Version.HTTP_2, headers);
  }

  TestResponse get(String path) {
    return send("GET", path, "");
  }

  TestResponse post(String path, String singleQuoted) {
    return send("POST", path, singleQuoted);
  }

  TestResponse send(String method, String path, String singleQuoted) {
    return send(method, path, toJson(singleQuoted).getBytes(UTF_8));
  }

  TestResponse send(String method, String path, byte[] body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .version(version)
            .method(method, BodyPublishers.ofByteArray(body));
    headers.forEach(request::header);
    TestResponse response =
        new TestResponse(
            HTTP.sendAsync(request.build(), BodyHandlers.ofString())
                .orTimeout(TestNode.TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join());
    OpenApiValidator.validateResponse(method, path, response);
    return response;
  }
}
