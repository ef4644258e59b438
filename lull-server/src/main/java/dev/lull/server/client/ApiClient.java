package dev.lull.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.connectors.internal.http.ProxySettings;
import dev.lull.internal.util.Exceptions;
import dev.lull.internal.util.JsonCodec;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A blocking client for one server and token. Failures throw {@link ApiException}. */
public final class ApiClient {
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);

  private static final String SSE_DATA_PREFIX = "data: ";

  /** The status of a run that ended without output. The response body is still the run. */
  private static final int FAILED_DEPENDENCY = 424;

  private static final int PROXY_AUTHENTICATION_REQUIRED = 407;

  /** Has no depth limit, because a list response nests an input of the maximum depth further. */
  private static final ObjectMapper RESPONSE_MAPPER =
      new ObjectMapper()
          .setNodeFactory(JsonNodeFactory.withExactBigDecimals(true))
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  static {
    // By default the JDK sends no Basic credentials in a CONNECT request. It reads this once.
    System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
  }

  private final HttpClient httpClient;
  private final Optional<HttpUrl> proxy;
  private final String baseUrl;
  private final String token;

  /** Creates a client with the {@link ProxySettings} of this process's environment. */
  public ApiClient(URI baseUrl, String token) {
    this(baseUrl, token, System.getenv());
  }

  /**
   * Creates a client with the {@link ProxySettings} of {@code environment}.
   *
   * @param baseUrl the base URL, which may end in a path
   * @throws LullException if the proxy variable that applies to {@code baseUrl} is invalid
   */
  public ApiClient(URI baseUrl, String token, Map<String, String> environment) {
    this.baseUrl = baseUrl.toString().replaceFirst("/+$", "");
    this.token = token;
    this.proxy = new ProxySettings(environment).findProxy(HttpUrl.parse(this.baseUrl));
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(REQUEST_TIMEOUT);
    proxy
        .map(
            address ->
                ProxySelector.of(new InetSocketAddress(address.getHost(), address.getPort())))
        .ifPresent(builder::proxy);
    this.httpClient = builder.build();
  }

  public JsonNode get(ApiPath path) {
    return executeRequest(newRequest(path).build(), REQUEST_TIMEOUT);
  }

  /** Returns an array of those tool calls with {@code ids} that are still stored, in order. */
  public JsonNode getToolCalls(Iterable<JsonNode> ids) {
    List<String> idTexts = new ArrayList<>();
    ids.forEach(id -> idTexts.add(id.asText()));
    ArrayNode calls = Json.object().arrayNode();
    for (int start = 0; start < idTexts.size(); start += Limits.TOOL_CALL_IDS) {
      int end = Math.min(idTexts.size(), start + Limits.TOOL_CALL_IDS);
      String batch = String.join(",", idTexts.subList(start, end));
      get(ApiPath.of("/v1/tool-calls").withParameter("ids", batch))
          .path("items")
          .forEach(calls::add);
    }
    return calls;
  }

  public JsonNode post(ApiPath path, JsonNode body) {
    return post(path, body, Duration.ZERO);
  }

  /** Posts a long-polling request. {@code serverWait} is added to the request timeout. */
  public JsonNode post(ApiPath path, JsonNode body, Duration serverWait) {
    HttpRequest request =
        newRequest(path).POST(BodyPublishers.ofByteArray(JsonCodec.toBytes(body))).build();
    return executeRequest(request, REQUEST_TIMEOUT.plus(serverWait));
  }

  public void delete(ApiPath path) {
    HttpResponse<String> response =
        sendRequest(
            newRequest(path).DELETE().build(), BodyHandlers.ofString(UTF_8), REQUEST_TIMEOUT);
    if (response.statusCode() != HttpURLConnection.HTTP_NO_CONTENT) {
      throw toApiException(response.statusCode(), parseJsonOrMissing(response.body()));
    }
  }

  /**
   * Streams the server-sent events at {@code path}. Reading the stream can throw {@link
   * java.io.UncheckedIOException}.
   */
  public Stream<JsonNode> streamEvents(ApiPath path) {
    HttpResponse<Stream<String>> response =
        sendRequest(newRequest(path).build(), BodyHandlers.ofLines(), REQUEST_TIMEOUT);
    Stream<String> lines = response.body();
    if (response.statusCode() != 200) {
      throw toApiException(response.statusCode(), parseJsonOrMissing(lines.collect(joining())));
    }
    return lines
        .filter(line -> line.startsWith(SSE_DATA_PREFIX))
        .map(line -> parseJsonOrMissing(line.substring(SSE_DATA_PREFIX.length())));
  }

  private HttpRequest.Builder newRequest(ApiPath path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(baseUrl + path))
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json");
    // An Authenticator would make the JDK drop the Authorization header.
    proxy
        .flatMap(HttpUrl::findBasicAuthorization)
        .ifPresent(value -> request.header("Proxy-Authorization", value));
    return request;
  }

  private JsonNode executeRequest(HttpRequest request, Duration timeout) {
    HttpResponse<String> response = sendRequest(request, BodyHandlers.ofString(UTF_8), timeout);
    int status = response.statusCode();
    JsonNode body = parseJsonOrMissing(response.body());
    if ((status / 100 == 2 || status == FAILED_DEPENDENCY) && body.isObject()) {
      return body;
    }
    throw toApiException(status, body);
  }

  private <T> HttpResponse<T> sendRequest(
      HttpRequest request, BodyHandler<T> body, Duration timeout) {
    HttpResponse<T> response;
    try {
      // The request's own timeout would not cover the body.
      response =
          httpClient
              .sendAsync(request, body)
              .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
              .join();
    } catch (CompletionException e) {
      String reason = describeFailure(Exceptions.unwrapCause(e));
      throw new ApiException(
          ApiException.Kind.UNAVAILABLE, "no response from " + describeRoute() + reason);
    }
    // The response to a rejected CONNECT has a null body.
    if (response.statusCode() == PROXY_AUTHENTICATION_REQUIRED) {
      throw new ApiException(
          ApiException.Kind.UNAUTHORIZED,
          "no connection to " + describeRoute() + ": HTTP 407 Proxy Authentication Required");
    }
    return response;
  }

  private ApiException toApiException(int status, JsonNode body) {
    String defaultMessage =
        describeRoute() + " returned HTTP " + status + " with an unexpected body";
    StringBuilder message = new StringBuilder(body.path("detail").asText(defaultMessage));
    for (JsonNode error : body.path("errors")) {
      if (message.indexOf(error.asText()) < 0) {
        message.append("; ").append(error.asText());
      }
    }
    return new ApiException(ApiException.Kind.fromStatus(status), message.toString());
  }

  private String describeRoute() {
    return baseUrl + proxy.map(address -> " via proxy " + address).orElse("");
  }

  private static JsonNode parseJsonOrMissing(String body) {
    try {
      return RESPONSE_MAPPER.readTree(body);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  private static String describeFailure(Throwable failure) {
    if (failure instanceof ConnectException) {
      return ": cannot connect; is the server running there?";
    }
    return failure instanceof TimeoutException
        ? ": the request timed out"
        : ": " + failure.getMessage();
  }
}
