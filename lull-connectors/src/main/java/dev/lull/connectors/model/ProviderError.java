package dev.lull.connectors.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.internal.util.JsonCodec;
import dev.lull.view.Outcome;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An error in a provider's response. Most APIs nest it under "error". */
final class ProviderError {
  /** Groq responds with 498 when its flex tier has no capacity. */
  private static final Set<Integer> THROTTLING_STATUSES = Set.of(429, 498);

  /** The status with which an error is sent when it occurs before the stream starts. */
  private static final Map<String, Integer> STATUSES_BY_NAME =
      Map.of(
          "invalid_request_error", 400,
          "invalid_prompt", 400,
          "authentication_error", 401,
          "invalid_api_key", 401,
          "billing_error", 402,
          "permission_error", 403,
          "not_found_error", 404,
          "rate_limit_error", 429,
          "rate_limit_exceeded", 429,
          "overloaded_error", 529);

  /** The identifying text comes first in a message. The rest may quote the prompt. */
  private static final int MAX_SEARCHED_CHARS = 1000;

  private final HttpResult response;
  private final JsonNode details;

  ProviderError(HttpResult response, JsonNode body) {
    this.response = response;
    // Google wraps some errors in an array, and older vLLM does not nest them at all.
    JsonNode root = body.isArray() ? body.path(0) : body;
    this.details = findErrorField(root).orElse(root);
  }

  /** Returns whether {@code body} reports an error, which is possible with status 200. */
  static boolean isReportedIn(JsonNode body) {
    return findErrorField(body).isPresent();
  }

  /** Returns the error that an event of a stream reports. The event itself may be the error. */
  static Optional<JsonNode> findInEvent(JsonNode event) {
    boolean isError =
        event.path("type").asText().equals("error")
            || event.path("object").asText().equals("error");
    return findErrorField(event).or(() -> isError ? Optional.of(event) : Optional.empty());
  }

  /** Returns the HTTP response that is equivalent to this error, which ended a stream. */
  HttpResult toHttpError() {
    int status =
        streamNames()
            .map(STATUSES_BY_NAME::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(response.getStatus());
    return response.withContent(
        getStatus() == response.getStatus() ? status : getStatus(),
        JsonCodec.toBytes(Json.object().set("error", details)));
  }

  private static Optional<JsonNode> findErrorField(JsonNode body) {
    return Stream.of(body.path("error"), body.at("/choices/0/error"))
        .filter(
            error ->
                error.size() > 0
                    || error.booleanValue()
                    || !ResponseParsing.getText(error).isBlank())
        .findFirst();
  }

  /** Returns the HTTP status or, for an error in a 2xx, any status in the error's {@code code}. */
  int getStatus() {
    int code = details.path("code").intValue();
    return response.isSuccess() && code >= 400 && code <= 599 ? code : response.getStatus();
  }

  boolean isInSuccessResponse() {
    return response.isSuccess();
  }

  boolean hasThrottlingStatus() {
    return THROTTLING_STATUSES.contains(getStatus());
  }

  /** Returns the JSON object that describes the error. */
  JsonNode getDetails() {
    return details;
  }

  /**
   * Returns whether the error's {@code code}, {@code status} or {@code type} equals {@code name}.
   */
  boolean hasName(String name) {
    return streamNames().anyMatch(name::equals);
  }

  /** Returns the error's most specific name. It is neither validated nor redacted. */
  Optional<String> findName() {
    return streamNames().findFirst();
  }

  /**
   * Returns the start of the message, in lower case, followed by the upstream error that OpenRouter
   * nests. Other JSON fields are excluded, because they can quote the prompt or the model's output.
   */
  String getSearchText() {
    String message =
        findMessage().orElseGet(() -> details.isMissingNode() ? response.getText() : "");
    String text = message + " " + ResponseParsing.getText(details.at("/metadata/raw"));
    return text.substring(0, Math.min(text.length(), MAX_SEARCHED_CHARS)).toLowerCase(Locale.ROOT);
  }

  Outcome classifyByStatus() {
    int status = getStatus();
    if (status == 401 || status == 402 || status == 403) {
      return Outcome.ACCOUNT;
    }
    boolean isRetryable =
        status < 300 || status == 408 || status == 409 || hasThrottlingStatus() || status >= 500;
    return isRetryable ? Outcome.TRANSIENT : Outcome.PERMANENT;
  }

  /** Returns a human-readable message, which is not redacted. */
  String formatMessage() {
    String name = findName().map(found -> " " + found).orElse("");
    String message =
        response.getStatus() / 100 == 3
            ? "redirects are not followed; check the model's url"
            : findMessage().orElseGet(response::getText);
    return "HTTP " + response.getStatus() + name + (message.isBlank() ? "" : ": " + message);
  }

  private Stream<String> streamNames() {
    return Stream.of("code", "status", "type")
        .map(field -> ResponseParsing.getText(details.path(field)))
        .filter(name -> !name.isEmpty());
  }

  private Optional<String> findMessage() {
    return Stream.of(details, details.path("message"), details.path("detail"))
        .map(ResponseParsing::getText)
        .filter(text -> !text.isBlank())
        .findFirst();
  }
}
