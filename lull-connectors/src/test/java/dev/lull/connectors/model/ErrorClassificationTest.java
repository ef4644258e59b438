package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.HTTP;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Limits;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.ModelException;
import dev.lull.spi.ModelException.Reason;
import dev.lull.view.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorClassificationTest extends AbstractProviderTest {
  @ParameterizedTest(name = "{0} {2} {4}")
  @CsvFileSource(resources = "/provider-errors.csv", delimiter = '|', numLinesToSkip = 1)
  void classifiesProviderError(
      String server,
      ProviderType type,
      int status,
      Outcome expectedOutcome,
      Reason expectedReason,
      String body) {
    ModelException failure = catchFailure(type, StubResponse.ofJson(status, body));

    assertThat(failure.outcome()).as(server).isEqualTo(expectedOutcome);
    assertThat(failure.reason()).as(server).isEqualTo(expectedReason);
  }

  @Test
  void ignoresRetryAfterOfContextOverflow() {
    assertThat(
            catchFailure(OPENAI, StubResponse.ofStatus(413).withHeader("Retry-After", "60"))
                .retryAfter())
        .isNull();
  }

  @Test
  void derivesReasonFromOutcomeOfErrorRule() {
    settings.errors(
        List.of(
            ErrorRule.of(429, "per minute", Outcome.TRANSIENT),
            ErrorRule.of(429, "banned", Outcome.ACCOUNT),
            ErrorRule.of(404, null, Outcome.TRANSIENT)));
    StubResponse quotaError =
        ProviderResponses.createOpenAiError(429, "insufficient_quota", "", "Tokens per minute");

    assertThat(catchFailure(OPENAI, quotaError).reason()).isEqualTo(Reason.THROTTLED);
    assertThat(catchFailure(OPENAI, StubResponse.ofText(429, "banned")).reason()).isNull();
    assertThat(catchFailure(OPENAI, StubResponse.ofStatus(404)).reason()).isNull();
  }

  @Test
  void returnsGroqsFailedGenerationAsRedactedInvalidOutput() {
    String body = "{'error':{'code':'json_validate_failed','failed_generation':'Key " + KEY + "'}}";

    ModelException failure = catchFailure(OPENAI, StubResponse.ofJson(400, body));

    assertThat(failure.outcome()).isEqualTo(Outcome.INVALID);
    assertThat(failure.invalidOutput()).isEqualTo("Key [redacted]");
  }

  @ParameterizedTest
  @CsvSource({
    "invalid_request, HTTP 400 invalid_request",
    "DeploymentNotFound, HTTP 400 DeploymentNotFound",
    "my card is lost, HTTP 400",
    "ann@mail.example, HTTP 400",
    "order_4711, HTTP 400",
    "bad_key_lettersonly, HTTP 400"
  })
  void includesOnlyValidNonSecretIdentifierInCode(String identifier, String expectedCode) {
    settings.apiKey("lettersonly");

    StubResponse response =
        ProviderResponses.createOpenAiError(400, "", identifier, "The user wrote: my card is lost");

    assertThat(catchFailure(OPENAI, response).code()).isEqualTo(expectedCode);
  }

  @Test
  void setsCodeOfFailureWithoutErrorBody() {
    StubResponse oversized = StubResponse.ofText(200, " ".repeat(Limits.RESPONSE_BYTES + 1));
    StubResponse refusal =
        ProviderResponses.createOpenAiResponse("'refusal':'Not for Ann'", "stop");

    assertThat(catchFailure(HTTP, StubResponse.closeConnection()).code())
        .isEqualTo("incomplete_response");
    assertThat(catchFailure(HTTP, oversized).code()).isEqualTo("response_too_large");
    assertThat(catchFailure(HTTP, StubResponse.ofText(200, "Hi Ann")).code())
        .isEqualTo("HTTP 200 invalid_json");
    assertThat(catchFailure(OPENAI, refusal).code()).isEqualTo("HTTP 200 refusal");
  }
}
