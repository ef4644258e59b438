package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Outcome;
import java.util.List;

/** The URL, credentials and errors that OpenAI's APIs and compatible servers share. */
abstract class AbstractOpenAiAdapter implements ProviderAdapter {
  private static final List<String> OUT_OF_CREDIT_ERRORS =
      List.of(
          "insufficient_quota",
          "credit_balance_exhausted",
          "billing_hard_limit_reached",
          "organization_spend_limit_exceeded",
          "organization_usage_limit_exceeded",
          "project_spend_limit_exceeded");

  final OpenAiServer server;

  private final ProviderSettings settings;
  private final HttpUrl baseUrl;
  private final HttpUrl endpoint;

  AbstractOpenAiAdapter(ProviderSettings settings, String path) {
    this.settings = settings;
    this.baseUrl = settings.getUrlOrDefault("https://api.openai.com/v1");
    this.endpoint = baseUrl.getPath().endsWith(path) ? baseUrl : baseUrl.appendPath(path);
    this.server = new OpenAiServer(baseUrl, settings.requireModel());
  }

  @Override
  public final HttpUrl getBaseUrl() {
    return baseUrl;
  }

  @Override
  public final HttpRequestSpec buildRequest(ModelRequest request, ObjectNode body) {
    HttpRequestSpec httpRequest = setBody(HttpRequestSpec.post(endpoint), request, body);
    return server.isAzure()
        ? settings.addAuthorization(httpRequest, "api-key", "")
        : settings.addAuthorization(httpRequest, "Authorization", "Bearer ");
  }

  HttpRequestSpec setBody(HttpRequestSpec httpRequest, ModelRequest request, ObjectNode body) {
    return httpRequest.setJsonBody(body);
  }

  @Override
  public final Outcome classifyError(ProviderError error) {
    if (OUT_OF_CREDIT_ERRORS.stream().anyMatch(error::hasName)) {
      return Outcome.ACCOUNT;
    }
    if (error.hasName("content_filter") || error.hasName("content_policy_violation")) {
      return Outcome.REFUSED;
    }
    // Groq validates the model's output itself, and reports a mismatch as a 400.
    if (error.hasName("json_validate_failed") || error.hasName("tool_use_failed")) {
      return Outcome.INVALID;
    }
    // OpenRouter's moderation responds with a 403 that concerns the input, not the account.
    boolean isFlagged = error.getDetails().path("metadata").has("flagged_input");
    return isFlagged ? Outcome.PERMANENT : error.classifyByStatus();
  }
}
