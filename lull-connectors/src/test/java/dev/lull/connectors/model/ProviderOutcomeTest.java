package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that equivalent responses of all providers have the same outcome. */
class ProviderOutcomeTest extends AbstractProviderTest {

  static Stream<Arguments> listErrorCases() {
    return Stream.of(ProviderErrorCase.values())
        .flatMap(
            errorCase ->
                Stream.of(OPENAI, ANTHROPIC, GEMINI).map(type -> arguments(errorCase, type)));
  }

  static Stream<Arguments> listResponsesWithReasoning() {
    String blocks =
        "{'type':'thinking','text':'Hm'},{'type':'text','text':'Hel'},{'type':'text','text':'lo'}";
    return Stream.of(
        arguments(
            OPENAI,
            ProviderResponses.createOpenAiResponse(
                "'reasoning':'Hm','content':'Hello','tool_calls':[]", "stop")),
        arguments(
            OPENAI, ProviderResponses.createOpenAiResponse("'content':[" + blocks + "]", "eos")),
        arguments(
            OPENAI,
            ProviderResponses.createOpenAiResponse(
                "'content':[{'type':'output_text','text':'Hello'}]", "stop")),
        arguments(ANTHROPIC, ProviderResponses.createAnthropicResponse(blocks, "stop_sequence")),
        arguments(
            GEMINI,
            ProviderResponses.createGeminiResponse(
                "{'text':'Hm','thought':true},{'text':'Hel'},{'text':'lo'}", "STOP")));
  }

  @ParameterizedTest
  @MethodSource("listErrorCases")
  void classifiesFailureAfterOneRequest(ProviderErrorCase errorCase, ProviderType type) {
    ModelException failure = catchFailure(type, errorCase.responses.get(type));

    assertThat(failure.outcome()).isEqualTo(errorCase.outcome);
    assertThat(failure)
        .hasMessageContaining(errorCase.expectedMessage)
        .hasMessageNotContaining(KEY);
    assertThat(failure.code()).matches("HTTP \\d{3}( \\w+)?|[a-z_]+");
    assertThat(server.getRequests()).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource("listResponsesWithReasoning")
  void returnsTextUsageAndModel(ProviderType type, StubResponse response) {
    assertThat(getAnswer(type, response))
        .isEqualTo(Answer.of("Hello").withUsage(Usage.of(9, 2)).withUpstreamModel("m-0613"));
  }

  @ParameterizedTest
  @EnumSource(names = {"TRUNCATED", "REFUSED", "BLANK"})
  void reportsUsageOfBilledFailure(ProviderErrorCase errorCase) {
    errorCase.responses.forEach(
        (type, response) ->
            assertThat(catchFailure(type, response).usage()).isEqualTo(Usage.of(9, 2)));
  }

  @ParameterizedTest
  @EnumSource
  void reportsRetryAfterOfEachResponse(ProviderType type) {
    StubResponse throttled = StubResponse.ofStatus(429);

    assertThat(catchFailure(type, throttled.withHeader("Retry-After", "1")).retryAfter())
        .hasSeconds(1);
    assertThat(catchFailure(type, throttled.withHeader("Retry-After", "3")).retryAfter())
        .hasSeconds(3);
    assertThat(catchFailure(type, throttled.withHeader("Retry-After", "?")).retryAfter()).isNull();
  }

  @Test
  void readsGeminiRetryDelayFromBody() {
    StubResponse response =
        ProviderResponses.createGeminiError(
            429, "RESOURCE_EXHAUSTED", "Wait", "{'retryDelay':'12.5s'}");

    assertThat(catchFailure(GEMINI, response).retryAfter()).hasMillis(12_500);
    assertThat(catchFailure(GEMINI, response.withHeader("Retry-After", "20")).retryAfter())
        .hasSeconds(20);
  }

  @ParameterizedTest
  @EnumSource
  void closesConnectionWhenCancelledDuringBody(ProviderType type) {
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    request.cancelled(cancelled);
    server.respondWith(StubResponse.stallBody());
    CompletionStage<Answer> answer = callProvider(type);
    RecordedRequest recorded = server.awaitRequest(0);

    cancelled.complete(null);

    awaitResult(recorded.getCloseFuture());
    assertThatThrownBy(() -> awaitResult(answer)).isInstanceOf(ModelException.class);
  }

  @ParameterizedTest
  @EnumSource
  void redactsApiKeyInAnswer(ProviderType type) {
    assertThat(getAnswer(type, ProviderResponses.createAnswer(type, "It is " + KEY)).output())
        .isEqualTo(parseJson("'It is [redacted]'"));
  }

  @Test
  void overridesOutcomeWithErrorRule() {
    settings.errors(
        List.of(
            ErrorRule.of(429, "(?i)per minute", Outcome.TRANSIENT),
            ErrorRule.of(null, "model is loading", Outcome.TRANSIENT),
            ErrorRule.of(400, null, Outcome.ACCOUNT)));
    StubResponse throttle =
        ProviderResponses.createOpenAiError(429, "insufficient_quota", "", "Tokens Per Minute");

    assertThat(catchFailure(OPENAI, throttle).outcome()).isEqualTo(Outcome.TRANSIENT);
    assertThat(
            catchFailure(OPENAI, ProviderErrorCase.QUOTA_EXHAUSTED.responses.get(OPENAI)).outcome())
        .isEqualTo(Outcome.ACCOUNT);
    assertThat(catchFailure(OPENAI, StubResponse.ofText(400, "model is loading")).outcome())
        .isEqualTo(Outcome.TRANSIENT);
    assertThat(catchFailure(OPENAI, StubResponse.ofStatus(400)).outcome())
        .isEqualTo(Outcome.ACCOUNT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "404 | {'error':'Why'} | PERMANENT",
        "400 | {'object':'error','message':'Why','code':400} | PERMANENT",
        "400 | [{'error':{'message':'Why'}}] | PERMANENT",
        "422 | {'detail':'Why'} | PERMANENT",
        "400 | {'error':{'code':'content_filter','message':'Why'}} | REFUSED",
        "403 | {'error':{'code':403,'message':'Why','metadata':{'flagged_input':''}}} | PERMANENT",
        "200 | {'choices':[{'message':{'content':[{'type':'refusal','refusal':'Why'}]}}]} | REFUSED",
        "200 | {'choices':[{'error':{'message':'Why'},'message':{'content':'Hel'}}]} | TRANSIENT"
      })
  void classifiesErrorsOfCompatibleServers(int status, String body, Outcome outcome) {
    ModelException failure = catchFailure(OPENAI, StubResponse.ofJson(status, body));

    assertThat(failure.outcome()).isEqualTo(outcome);
    assertThat(failure).hasMessageContaining("Why");
  }
}
