package dev.lull.connectors.model;

import dev.lull.connectors.internal.http.HttpUrl;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The differences between OpenAI-compatible servers, inferred from the URL and model name. */
final class OpenAiServer {
  private static final Pattern NON_REASONING_MODEL = Pattern.compile("gpt-[34]|gpt-5-chat");

  private final HttpUrl baseUrl;
  private final String model;

  OpenAiServer(HttpUrl baseUrl, String model) {
    this.baseUrl = baseUrl;
    this.model = model.toLowerCase(Locale.ROOT);
  }

  boolean isAzure() {
    return isInDomain("azure.com")
        || baseUrl.getPath().contains("/openai/deployments/")
        || baseUrl.getQuery().contains("api-version=");
  }

  /**
   * Whether the server may compile a schema to a sampling grammar and never show it to the model,
   * as llama.cpp and Ollama do. Only OpenAI and Azure are known to show it.
   */
  boolean mayUseGrammar() {
    return !isAzure() && !isInDomain("openai.com");
  }

  /** Whether a schema may have bounds, {@code pattern} and {@code format}. */
  boolean acceptsValueConstraints() {
    return !isAzure() && !model.startsWith("ft:");
  }

  StrictLimits getStrictLimits() {
    return isAzure() ? StrictLimits.AZURE : StrictLimits.OPENAI;
  }

  /** Whether a message with {@code reasoning_content} gets a 4xx. */
  boolean rejectsReasoning() {
    return Stream.of("groq.com", "cerebras.ai", "mistral.ai").anyMatch(this::isInDomain);
  }

  /** Whether an assistant message of a tool conversation gets a 400 without that field. */
  boolean requiresReasoning() {
    return !rejectsReasoning() && (isInDomain("deepseek.com") || model.contains("deepseek"));
  }

  /** Whether a tool call gets a 400 without one of Gemini's thought signatures. */
  boolean requiresThoughtSignature() {
    return isInDomain("googleapis.com") ? model.contains("gemini") : model.startsWith("gemini");
  }

  /** Whether a request for encrypted reasoning is accepted. Models that do not reason reject it. */
  boolean acceptsEncryptedReasoning() {
    return !NON_REASONING_MODEL.matcher(model).find();
  }

  /** Whether {@code stream_options} is accepted. Mistral reports usage without it. */
  boolean acceptsStreamOptions() {
    return !isInDomain("mistral.ai");
  }

  private boolean isInDomain(String domain) {
    return baseUrl.getHost().toLowerCase(Locale.ROOT).endsWith("." + domain);
  }
}
