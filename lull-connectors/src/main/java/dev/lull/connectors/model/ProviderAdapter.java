package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelRequest;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Duration;
import javax.annotation.Nullable;

/** Builds the requests and parses the responses of one provider's API. It performs no I/O. */
interface ProviderAdapter {

  /** Returns the configured URL, or the provider's default. */
  HttpUrl getBaseUrl();

  /** Returns the request body, before the configured {@code params} are merged into it. */
  ObjectNode buildBody(ModelRequest request);

  /**
   * Returns the HTTP request for {@code body}, with its credentials.
   *
   * @throws dev.lull.spi.ModelException if the request's input cannot be sent
   */
  HttpRequestSpec buildRequest(ModelRequest request, ObjectNode body);

  /**
   * Reads a 2xx response that reports no error.
   *
   * @throws UnusableAnswerException if it contains no complete answer
   */
  Answer parseAnswer(ModelRequest request, int status, JsonNode body);

  /** Returns an accumulator for one response, or null if the API has no event streams. */
  default @Nullable StreamAccumulator createAccumulator() {
    return null;
  }

  @Nullable
  Usage parseUsage(JsonNode body);

  /** Returns the outcome of {@code error}, before {@link ErrorSignatures} are applied. */
  default Outcome classifyError(ProviderError error) {
    return error.classifyByStatus();
  }

  /** Returns the model's output that an {@code INVALID} error quotes, or an empty string. */
  default String getInvalidOutput(ProviderError error) {
    return "";
  }

  /** Returns the change to the model's settings that prevents {@code error}, or an empty string. */
  default String getConfigurationHint(ProviderError error) {
    return "";
  }

  /** Returns the retry delay in the body of {@code error}, or null. */
  default @Nullable Duration findRetryAfter(ProviderError error) {
    return null;
  }
}
