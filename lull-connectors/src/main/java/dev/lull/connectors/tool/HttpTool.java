package dev.lull.connectors.tool;

import static dev.lull.internal.util.Preconditions.checkSetting;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Tool;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.connectors.internal.channel.Futures;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.http.WebhookSigner;
import dev.lull.connectors.internal.tool.ToolHeaders;
import dev.lull.connectors.internal.tool.ToolHttpClient;
import dev.lull.internal.util.ErrorMessages;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.ToolHandler;
import dev.lull.spi.ToolRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/**
 * A tool that is one HTTP request. Every attempt of a call has the same URL, body and {@code
 * Idempotency-Key}. Redirects are not followed. Thread-safe.
 */
public final class HttpTool implements ToolHandler {
  /** The JSON in the request body. */
  public enum Body {
    /** The {@link ToolRequest#toEnvelope() envelope}, which also identifies the caller. */
    ENVELOPE,
    /** Only the arguments. */
    ARGUMENTS
  }

  private static final List<String> METHODS =
      List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE");
  private static final Set<String> METHODS_WITHOUT_BODY = Set.of("GET", "HEAD");

  /** Below a tool's default timeout, at which a write whose body stalls would become unknown. */
  private static final Duration BODY_IDLE_TIMEOUT = Duration.ofSeconds(5);

  private final UrlTemplate url;
  private final String method;
  private final ToolHeaders headers;
  private final Body body;
  private final WebhookSigner signer;
  private final ToolHttpClient client;

  private HttpTool(Builder builder, HttpTransport transport) {
    this.url = builder.url;
    this.method = builder.method;
    this.headers = new ToolHeaders(builder.headers);
    this.body = builder.body;
    this.signer = new WebhookSigner(builder.secret);
    Redactor redactor =
        headers.createRedactor(url.getLiteralUrl(), WebhookSigner.getKeyMaterial(builder.secret));
    this.client = new ToolHttpClient(transport, redactor);
  }

  /**
   * Returns a builder for a POST of the envelope.
   *
   * @param url may have variables of the envelope, such as {@code {{arguments.order}}}, in its path
   *     and query values
   * @throws LullException if {@code url} is invalid
   */
  public static Builder builder(String url) {
    try {
      return new Builder(new UrlTemplate(url));
    } catch (LullException invalidUrl) {
      throw invalidUrl.withSetting("url");
    }
  }

  @Override
  public CompletionStage<JsonNode> call(ToolRequest request) {
    return Futures.callSafely(
            () -> client.execute(buildRequest(request), request.effect(), request.cancelled()))
        .thenApply(response -> readResult(response, request.effect()));
  }

  private HttpRequestSpec buildRequest(ToolRequest request) {
    JsonNode envelope = request.toEnvelope();
    String key = request.idempotencyKey();
    HttpRequestSpec httpRequest =
        HttpRequestSpec.of(method, url.render(envelope))
            .setHeader("Idempotency-Key", key)
            .truncateResponseAt(Limits.RESPONSE_BYTES);
    if (request.effect() != Tool.Effect.READ) {
      // The status has decided the outcome of a write. A read is retried for the whole body.
      httpRequest.acceptIncompleteBody(BODY_IDLE_TIMEOUT);
    }
    if (METHODS_WITHOUT_BODY.contains(method)) {
      signer.setSignatureHeaders(httpRequest, key, Instant.now(), new byte[0]);
    } else {
      byte[] content = JsonCodec.toBytes(body == Body.ENVELOPE ? envelope : request.arguments());
      signer.signRequest(httpRequest, key, Instant.now(), content);
    }
    return headers.applyTo(httpRequest);
  }

  private JsonNode readResult(HttpResult response, Tool.Effect effect) {
    if (!response.isSuccess()) {
      throw client.classifyFailure(response, effect);
    }
    return response.getBody().length == 0
        ? TextNode.valueOf("HTTP " + response.getStatus())
        : client.readBody(response);
  }

  /** Builds an {@link HttpTool}. Not thread-safe. */
  public static final class Builder {
    private final UrlTemplate url;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private String method = "POST";
    private Body body = Body.ENVELOPE;
    private @Nullable String secret;

    private Builder(UrlTemplate url) {
      this.url = url;
    }

    /**
     * Sets GET, HEAD, POST, PUT, PATCH or DELETE, in any case. GET and HEAD have no body. Default
     * POST.
     *
     * @throws LullException if {@code name} is another method
     */
    public Builder method(String name) {
      String upperCaseName = name.toUpperCase(Locale.ROOT);
      checkSetting(
          METHODS.contains(upperCaseName),
          "method",
          "method must be one of "
              + String.join(", ", METHODS)
              + ", not "
              + ErrorMessages.quote(name));
      this.method = upperCaseName;
      return this;
    }

    /** Sets a constant header. Its value is masked in results and errors. */
    public Builder header(String name, String value) {
      headers.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
      return this;
    }

    /** Sets the content of the body. Default {@link Body#ENVELOPE}. */
    public Builder body(Body content) {
      this.body = requireNonNull(content, "content");
      return this;
    }

    /**
     * Signs each request as a Standard Webhook. Default: unsigned.
     *
     * @param key {@code whsec_} followed by a base64 key, any other text as a literal key, or null
     */
    public Builder secret(@Nullable String key) {
      this.secret = key;
      return this;
    }

    /**
     * Builds the handler, for {@link Tool#async}.
     *
     * @throws LullException if a header or the secret is invalid
     */
    public ToolHandler build(HttpTransport transport) {
      return new HttpTool(this, transport);
    }
  }
}
