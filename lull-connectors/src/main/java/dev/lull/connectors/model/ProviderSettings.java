package dev.lull.connectors.model;

import static dev.lull.internal.util.Preconditions.checkSetting;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import dev.lull.Json;
import dev.lull.LullException;
import dev.lull.connectors.internal.http.HttpRequestSpec;
import dev.lull.connectors.internal.http.HttpUrl;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.annotation.Nullable;

/** The endpoint, credentials and request options of one model. Immutable. */
@AutoValue
public abstract class ProviderSettings {
  ProviderSettings() {}

  /** Returns a builder with the default values. */
  public static Builder builder() {
    return new AutoValue_ProviderSettings.Builder()
        .patch(Json.object())
        .rules(List.of())
        .images(true)
        .structuredOutput(true);
  }

  abstract @Nullable HttpUrl parsedUrl();

  abstract @Nullable String model();

  abstract @Nullable String key();

  abstract @Nullable String secret();

  abstract JsonNode patch();

  abstract List<ErrorRule> rules();

  abstract boolean images();

  abstract boolean structuredOutput();

  /** Contains only the model name, because the other values may be secret. */
  @Override
  public final String toString() {
    return "ProviderSettings{model=" + model() + "}";
  }

  final HttpUrl getUrlOrDefault(String defaultUrl) {
    return Objects.requireNonNullElse(parsedUrl(), HttpUrl.parse(defaultUrl));
  }

  final String requireModel() {
    String model = model();
    if (model == null || model.isBlank()) {
      throw LullException.invalid("model is required: set it to the provider's model id");
    }
    return model;
  }

  /** Returns {@code supportedTypes}, or an empty set if images are disabled. */
  final Set<String> filterImageMimeTypes(Set<String> supportedTypes) {
    return images() ? supportedTypes : Set.of();
  }

  /** Sets {@code header} to {@code scheme} followed by the API key, if there is a key. */
  final HttpRequestSpec addAuthorization(HttpRequestSpec request, String header, String scheme) {
    String key = key();
    return key == null || key.isEmpty() ? request : request.setHeader(header, scheme + key);
  }

  final void validateFor(ProviderType type) {
    checkSetting(
        secret() == null || type == ProviderType.HTTP,
        "secret",
        "secret is only for the http provider: did you mean api_key?");
    checkSetting(
        !patch().path("stream").asBoolean() || type == ProviderType.HTTP,
        "params",
        "params must not set stream to true, because Lull sets it for the calls that it streams");
  }

  /**
   * Builds settings. A setter throws {@link LullException} for an invalid value. {@link
   * ProviderType#create} validates the values that depend on the provider.
   */
  @AutoValue.Builder
  public abstract static class Builder {
    Builder() {}

    /**
     * Sets the API's base URL, or null for the provider's default. {@code HTTP} requires it, and
     * posts to exactly this URL.
     */
    public final Builder url(@Nullable String url) {
      return parsedUrl(url == null ? null : HttpUrl.parse(url));
    }

    /** Sets the provider's model id. Every provider except {@code HTTP} requires it. */
    public abstract Builder model(@Nullable String name);

    /** Sets the API key. Null, the default, or an empty key sends no credentials. */
    public final Builder apiKey(@Nullable String key) {
      checkSetting(
          key == null || HttpRequestSpec.requireHeaderValue("api_key", key).equals(key.strip()),
          "api_key",
          "api_key must not start or end with a space");
      return key(key);
    }

    /**
     * Sets the secret with which {@code HTTP} signs its calls as Standard Webhooks. Default: none.
     */
    public abstract Builder secret(@Nullable String secret);

    /**
     * Sets an object that is applied last to each request body, as a JSON merge patch. A null value
     * removes its field.
     */
    public final Builder params(JsonNode fields) {
      checkSetting(fields.isObject(), "params", "params must be an object of request fields");
      return patch(fields.deepCopy());
    }

    /** Sets rules that override the outcome of errors. The first matching rule applies. */
    public final Builder errors(List<ErrorRule> rules) {
      return rules(List.copyOf(rules));
    }

    /** Sets whether image attachments are sent to the model. Default: true. */
    public abstract Builder images(boolean enabled);

    /**
     * Sets whether a schema is sent in the API's native field rather than only in the prompt.
     * Default: true.
     */
    public abstract Builder structuredOutput(boolean enabled);

    /** Returns the settings. */
    public abstract ProviderSettings build();

    abstract Builder parsedUrl(@Nullable HttpUrl parsedUrl);

    abstract Builder key(@Nullable String key);

    abstract Builder patch(JsonNode fields);

    abstract Builder rules(List<ErrorRule> rules);
  }
}
