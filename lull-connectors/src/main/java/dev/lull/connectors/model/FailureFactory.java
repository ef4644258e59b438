package dev.lull.connectors.model;

import dev.lull.connectors.internal.http.HttpResult;
import dev.lull.connectors.internal.http.Redactor;
import dev.lull.connectors.internal.http.TransportException;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelException.Reason;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** Converts each failure of one model's calls to a classified, redacted {@link ModelException}. */
final class FailureFactory {
  /** Error codes are kept after an erasure, so they must not contain digits, addresses or text. */
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z][A-Za-z_]{0,63}");

  private final ProviderAdapter adapter;
  private final List<ErrorRule> rules;
  private final Redactor redactor;

  FailureFactory(ProviderAdapter adapter, List<ErrorRule> rules, Redactor redactor) {
    this.adapter = adapter;
    this.rules = rules;
    this.redactor = redactor;
  }

  /** Creates the failure for a chat request that is not sent because of {@code fields}. */
  ModelException createForUnsupportedFields(List<String> fields) {
    ModelException failure =
        createException(
                Outcome.PERMANENT, "this provider does not support " + String.join(", ", fields))
            .code("unsupported_field");
    boolean affectsOnlyMessages = fields.stream().allMatch(field -> field.startsWith("messages["));
    return affectsOnlyMessages ? failure : failure.reason(Reason.CONFIGURATION);
  }

  ModelException createForTransportError(TransportException error) {
    // A retry would be billed again, for a response of the same size.
    boolean isTooLarge = error.getCode() == TransportException.Code.RESPONSE_TOO_LARGE;
    return createException(isTooLarge ? Outcome.PERMANENT : Outcome.TRANSIENT, error.getMessage())
        .code(error.getCode().name().toLowerCase(Locale.ROOT));
  }

  /** Creates the failure for a 2xx that reports no error and contains no complete answer. */
  ModelException createForUnusableAnswer(HttpResult response, UnusableAnswerException error) {
    return createException(error.getOutcome(), error.getMessage())
        .code(formatCode(response, Optional.of(error.getIdentifier())))
        .retryAfter(response.getRetryAfter());
  }

  ModelException createForApiError(HttpResult response, ProviderError error) {
    Outcome outcome =
        rules.stream()
            .filter(rule -> rule.matches(response))
            .map(ErrorRule::getOutcome)
            .findFirst()
            .orElseGet(() -> classifyError(error));
    String hint = outcome == Outcome.PERMANENT ? adapter.getConfigurationHint(error) : "";
    // The hint comes first, because a long message is truncated.
    ModelException failure =
        createException(outcome, (hint.isEmpty() ? "" : hint + ": ") + error.formatMessage())
            .code(formatCode(response, error.findName()));
    if (outcome == Outcome.PERMANENT && ErrorSignatures.isContextOverflow(error)) {
      // Any Retry-After applies to this prompt, not to a shorter one.
      return failure.reason(Reason.CONTEXT_OVERFLOW);
    }
    if (!hint.isEmpty()
        || (outcome == Outcome.PERMANENT && ErrorSignatures.isConfigurationError(error))) {
      failure.reason(Reason.CONFIGURATION);
    } else if (outcome == Outcome.TRANSIENT && error.hasThrottlingStatus()) {
      failure.reason(Reason.THROTTLED);
    } else if (outcome == Outcome.INVALID) {
      failure.invalidOutput(redactor.redactOutput(adapter.getInvalidOutput(error)));
    }
    return failure.retryAfter(findLongestDelay(response, error));
  }

  /** An error that the messages caused recurs on every retry, regardless of its status. */
  private Outcome classifyError(ProviderError error) {
    Outcome outcome = adapter.classifyError(error);
    boolean isOverflow = outcome == Outcome.TRANSIENT && ErrorSignatures.isContextOverflow(error);
    boolean isContentError = outcome != Outcome.REFUSED && ErrorSignatures.isContentError(error);
    return isOverflow || isContentError ? Outcome.PERMANENT : outcome;
  }

  private @Nullable Duration findLongestDelay(HttpResult response, ProviderError error) {
    return Stream.of(response.getRetryAfter(), adapter.findRetryAfter(error))
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  private String formatCode(HttpResult response, Optional<String> identifier) {
    String suffix =
        identifier
            .filter(name -> IDENTIFIER.matcher(name).matches())
            .filter(name -> redactor.formatReason(name).equals(name))
            .map(name -> " " + name)
            .orElse("");
    return "HTTP " + response.getStatus() + suffix;
  }

  private ModelException createException(Outcome outcome, @Nullable String message) {
    return new ModelException(outcome, redactor.formatReason(String.valueOf(message)));
  }
}
