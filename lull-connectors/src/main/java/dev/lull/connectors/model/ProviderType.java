package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.http.HttpTransport;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Provider;
import dev.lull.view.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The supported model APIs. */
public enum ProviderType {
  /** OpenAI's Chat Completions API, and compatible servers: Azure, Ollama, vLLM, OpenRouter. */
  OPENAI,
  /** OpenAI's Responses API, which its recent models require for tools. */
  OPENAI_RESPONSES,
  /** Anthropic's Messages API. */
  ANTHROPIC,
  /** Google's generateContent API. */
  GEMINI,
  /** A custom bot or agent at an HTTP endpoint. */
  HTTP;

  /**
   * Creates a provider for {@link dev.lull.Model#async}, without network access.
   *
   * @throws dev.lull.LullException if a setting is missing or invalid for this type
   */
  public Provider create(HttpTransport transport, ProviderSettings settings) {
    settings.validateFor(this);
    Provider chat = new HttpProvider(this, createAdapter(settings), settings, transport);
    Provider transcription =
        supportsTranscription()
            ? new HttpProvider(this, new TranscriptionAdapter(settings), settings, transport)
            : this::rejectTranscription;
    return request -> (request.audio() == null ? chat : transcription).call(request);
  }

  /** Returns whether this type's provider accepts a request with {@link ModelRequest#audio()}. */
  public boolean supportsTranscription() {
    return this == OPENAI || this == OPENAI_RESPONSES;
  }

  private CompletionStage<Answer> rejectTranscription(ModelRequest request) {
    String message =
        "transcription requires provider openai, not " + name().toLowerCase(Locale.ROOT);
    return CompletableFuture.failedFuture(
        new ModelException(Outcome.PERMANENT, message)
            .code("unsupported_audio")
            .reason(ModelException.Reason.CONFIGURATION));
  }

  /**
   * Returns the fields of an OpenAI {@code chatRequest} that this API does not support, such as
   * {@code seed} or {@code messages[2].role}. A call with any of them fails as {@code PERMANENT}
   * and is not sent.
   */
  public List<String> findUnsupportedChatFields(JsonNode chatRequest) {
    switch (this) {
      case OPENAI:
        return OpenAiFieldMapper.findUnsupportedFields(chatRequest);
      case OPENAI_RESPONSES:
        return OpenAiFieldMapper.findUnmappedFieldsWithTools(
            chatRequest, ResponsesRequestBuilder.CHAT_FIELDS);
      case GEMINI:
        return OpenAiFieldMapper.findUnmappedFieldsWithTools(
            chatRequest, GeminiAdapter.CHAT_FIELDS);
      case ANTHROPIC:
        return OpenAiFieldMapper.findUnmappedFieldsWithTools(
            chatRequest, AnthropicAdapter.CHAT_FIELDS);
      default:
        return OpenAiFieldMapper.findUnmappedFields(chatRequest, CustomHttpAdapter.CHAT_FIELDS);
    }
  }

  ProviderAdapter createAdapter(ProviderSettings settings) {
    switch (this) {
      case OPENAI:
        return new OpenAiAdapter(settings);
      case OPENAI_RESPONSES:
        return new ResponsesAdapter(settings);
      case GEMINI:
        return new GeminiAdapter(settings);
      case ANTHROPIC:
        return new AnthropicAdapter(settings);
      default:
        return new CustomHttpAdapter(settings);
    }
  }
}
