package dev.lull.connectors.model;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Recognizes the cause of an error from its status, name and message. One table serves every
 * adapter, because gateways and {@code http} bots relay other providers' errors.
 */
final class ErrorSignatures {
  private static final int PAYLOAD_TOO_LARGE = 413;

  private static final List<String> OVERFLOW_NAMES =
      List.of(
          "context_length_exceeded", // OpenAI, Azure, Groq
          "string_above_max_length", // OpenAI
          "request_too_large", // Anthropic
          "exceed_context_size_error"); // llama.cpp

  /** A rate limit error that only mentions tokens must not match, because a retry can succeed. */
  private static final Pattern OVERFLOW_MESSAGE =
      compileAlternatives(
          "maximum (context|prompt) length", // OpenAI, DeepSeek, Mistral, OpenRouter, vLLM, xAI
          "(prompt|input) (is )?too long", // Anthropic, Ollama, Bedrock
          "input token count.{0,40} exceeds the maximum", // Gemini
          "reduce the length of the messages", // Groq
          "request too large for", // OpenAI, Groq: one request exceeds the per-minute quota
          "(exceed(s|ed)?|(longer|greater) than)( \\S+){0,3} context (length|limit|size|window)",
          "context[ _](length|size|window)[ _](has been )?exceeded", // llama.cpp, as a 500
          "longer than the maximum model length", // vLLM
          "when context (the )?overflows"); // LM Studio

  /** Servers report these with a status that would otherwise be TRANSIENT or ACCOUNT. */
  private static final Pattern CONTENT_ERROR_MESSAGE =
      compileAlternatives(
          "failed to process inputs", // Ollama, 500
          "missing data required for image input", // Ollama, 500
          "(failed|unable) to (load|decode|download|process)( the| input)? image", // llama.cpp, 500
          "image input is not supported", // llama.cpp, 500
          "cannot identify image file|image file is truncated", // Servers that use Pillow, 500
          "invalid string: surrogate|surrogates not allowed", // An unpaired surrogate, 500
          "support image input", // OpenRouter, 404
          "permission to access the file"); // Gemini, 403

  private static final Set<Integer> CONFIGURATION_STATUSES = Set.of(404, 405, 407, 410, 414, 431);

  private static final List<String> CONFIGURATION_NAMES =
      List.of(
          "model_not_found",
          "model_decommissioned",
          "invalid_model",
          "unknown_parameter",
          "unsupported_parameter",
          "invalid_json_schema",
          "OperationNotSupported");

  private static final String PARAMETER_NAMES =
      "(temperature|top_[pk]|max_(completion_|output_)?tokens|stop_sequences|thinking|reasoning_effort"
          + "|response_format|output_config|text\\.format|tools|tool_choice)\\b";

  private static final Pattern PARAMETER = compileAlternatives(PARAMETER_NAMES, "model$");

  /** Matched at the start of the message only, so that a quoted prompt cannot match. */
  private static final Pattern CONFIGURATION_ERROR_MESSAGE =
      compileAlternatives(
          "[`'\"]?" + PARAMETER_NAMES,
          "(unsupported|unknown|unrecognized) (parameter|request argument)",
          "invalid (model|schema|max_tokens)",
          "invalid json payload received\\. unknown name", // Gemini
          "\\* generatecontentrequest\\.(model|generation_config|tool)", // Gemini
          "function calling is not enabled", // Gemini
          "\\S+ does not support tools", // Ollama
          "\"auto\" tool choice requires", // vLLM
          "model not exist", // DeepSeek
          "\\S+ is not a valid model"); // OpenRouter

  private ErrorSignatures() {}

  /** Returns whether the prompt as a whole is too large. */
  static boolean isContextOverflow(ProviderError error) {
    return error.getStatus() == PAYLOAD_TOO_LARGE
        || OVERFLOW_NAMES.stream().anyMatch(error::hasName)
        || OVERFLOW_MESSAGE.matcher(error.getSearchText()).find();
  }

  /** Returns whether the server could not process one message or attachment. */
  static boolean isContentError(ProviderError error) {
    return !error.hasThrottlingStatus()
        && CONTENT_ERROR_MESSAGE.matcher(error.getSearchText()).find();
  }

  /** Returns true only if the request would certainly fail with any other messages too. */
  static boolean isConfigurationError(ProviderError error) {
    String parameter = ResponseParsing.getText(error.getDetails().path("param"));
    if (parameter.startsWith("messages")
        || parameter.startsWith("input")
        || isContentError(error)) {
      return false;
    }
    return error.getStatus() / 100 == 3
        || CONFIGURATION_STATUSES.contains(error.getStatus())
        || CONFIGURATION_NAMES.stream().anyMatch(error::hasName)
        || PARAMETER.matcher(parameter).lookingAt()
        || CONFIGURATION_ERROR_MESSAGE.matcher(error.getSearchText()).lookingAt();
  }

  private static Pattern compileAlternatives(String... alternatives) {
    return Pattern.compile(String.join("|", alternatives));
  }
}
