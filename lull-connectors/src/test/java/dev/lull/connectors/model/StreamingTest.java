package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderEvents.createResponse;
import static dev.lull.connectors.model.ProviderEvents.encodeEvents;
import static dev.lull.connectors.model.ProviderEvents.formatAnswer;
import static dev.lull.connectors.model.ProviderEvents.formatAnthropicBlock;
import static dev.lull.connectors.model.ProviderEvents.formatAnthropicDelta;
import static dev.lull.connectors.model.ProviderEvents.formatChatDelta;
import static dev.lull.connectors.model.ProviderEvents.formatEnd;
import static dev.lull.connectors.model.ProviderEvents.formatEvents;
import static dev.lull.connectors.model.ProviderEvents.formatGeminiPart;
import static dev.lull.connectors.model.ProviderEvents.formatReasoning;
import static dev.lull.connectors.model.ProviderEvents.formatStart;
import static dev.lull.connectors.model.ProviderEvents.formatText;
import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.model.ProviderType.OPENAI_RESPONSES;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.StreamListener;
import dev.lull.spi.ToolDefinition;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import io.vertx.core.buffer.Buffer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Calls that have a {@link StreamListener}. */
class StreamingTest extends AbstractProviderTest {
  private static final Answer HELLO =
      Answer.of("Hello").withUsage(Usage.of(9, 2)).withUpstreamModel("m-0613");

  private final RecordingListener listener = new RecordingListener();

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(value = ProviderType.class, names = "HTTP", mode = EnumSource.Mode.EXCLUDE)
  @interface ForEachApi {}

  StreamingTest() {
    request.streamListener(listener);
  }

  @Test
  void requestsStreamFromEachApi() {
    JsonNode chat = captureRequest(OPENAI).parseJson();

    assertThat(chat.path("stream").booleanValue()).isTrue();
    assertThat(chat.path("stream_options")).isEqualTo(parseJson("{'include_usage':true}"));
    assertThat(captureRequest(OPENAI_RESPONSES).parseJson().path("stream").booleanValue()).isTrue();
    assertThat(captureRequest(ANTHROPIC).parseJson().path("stream").booleanValue()).isTrue();
    assertThat(captureRequest(GEMINI).getUri()).endsWith("/m:streamGenerateContent?alt=sse");
  }

  @Test
  void omitsStreamOptionsWhenParamsDisableStream() {
    settings.params(parseJson("{'stream':false}"));

    assertThat(captureRequest(OPENAI).getText())
        .contains("\"stream\":false")
        .doesNotContain("stream_options");
  }

  @ForEachApi
  void reportsTextBeforeResponseEnds(ProviderType type) {
    CompletableFuture<Void> release = new CompletableFuture<>();
    StubResponse end =
        http -> http.response().end(toBuffer(formatText(type, "lo") + formatEnd(type, "Hello")));
    server.respondWith(
        http -> {
          createOpenResponse(formatStart(type) + formatReasoning(type) + formatText(type, "Hel"))
              .respond(http);
          end.delayUntil(release).respond(http);
        });

    CompletionStage<Answer> answer = callProvider(type);
    waitUntil("the first fragment", () -> listener.getText().equals("Hel"));
    release.complete(null);

    assertThat(awaitResult(answer)).isEqualTo(HELLO);
    assertThat(listener.fragments).containsExactly("Hel", "lo");
    assertThat(listener.activityCount).as("reasoning, but no keep-alive").hasValue(1);
  }

  @ForEachApi
  void acceptsJsonWhenServerIgnoresStream(ProviderType type) {
    assertThat(getAnswer(type, ProviderResponses.createAnswer(type, "Hello"))).isEqualTo(HELLO);
    assertThat(listener.fragments).isEmpty();
  }

  @ForEachApi
  void redactsSecretThatSpansFragments(ProviderType type) {
    String events = formatAnswer(type, "Use " + KEY.substring(0, 5), KEY.substring(5) + " or sk-");

    assertThat(getAnswer(type, createResponse(events)).output().asText())
        .isEqualTo("Use [redacted] or sk-");
    assertThat(listener.fragments).containsExactly("Use ", "[redacted] or ", "sk-");
  }

  @ForEachApi
  void failsWhenStreamIsCutBeforeFinishReason(ProviderType type) {
    String events = formatStart(type) + formatText(type, "Use sk-test");

    for (StubResponse response : List.of(createResponse(events), createCutResponse(events))) {
      ModelException failure = catchFailure(type, response);
      assertThat(failure.outcome()).isEqualTo(Outcome.TRANSIENT);
      assertThat(failure.code()).isEqualTo("HTTP 200 incomplete_stream");
    }
    assertThat(listener.fragments).containsExactly("Use ", "Use ");
  }

  @ForEachApi
  void succeedsWhenStreamIsCutAfterFinishReason(ProviderType type) {
    String events = formatAnswer(type, "Hello") + "data: {'usa";

    assertThat(getAnswer(type, createCutResponse(events))).isEqualTo(HELLO);
  }

  @Test
  void closesConnectionThatStaysOpenAfterLastEvent() {
    String events = formatAnswer(OPENAI, "Hello") + formatEvents("[DONE]");

    assertThat(getAnswer(OPENAI, createOpenResponse(events))).isEqualTo(HELLO);
    awaitResult(server.awaitRequest(0).getCloseFuture());
  }

  @Test
  void failsWhenCancelledAfterFinishReason() {
    CompletableFuture<Void> cancelled = new CompletableFuture<>();
    request.cancelled(cancelled);
    server.respondWith(createOpenResponse(formatAnswer(OPENAI, "Hello")));
    CompletionStage<Answer> answer = callProvider(OPENAI);
    waitUntil("the text", () -> !listener.fragments.isEmpty());

    cancelled.complete(null);

    assertThatThrownBy(() -> awaitResult(answer)).hasMessageContaining("cancelled");
  }

  @ForEachApi
  void skipsDataThatCannotBeAnEvent(ProviderType type) {
    String events =
        formatStart(type)
            + formatEvents("ping")
            + formatText(type, "Hello")
            + formatEnd(type, "Hello");

    assertThat(getAnswer(type, createResponse(events))).isEqualTo(HELLO);
  }

  @ForEachApi
  void skipsMalformedEventOnlyIfLastEventRepeatsAnswer(ProviderType type) {
    StubResponse response =
        createResponse(
            formatStart(type)
                + formatText(type, "He")
                + formatEvents("{'delta':'l")
                + formatText(type, "lo")
                + formatEnd(type, "Hello"));

    if (type == OPENAI_RESPONSES) {
      assertThat(getAnswer(type, response)).isEqualTo(HELLO);
    } else {
      assertThat(catchFailure(type, response).code()).isEqualTo("HTTP 200 invalid_json");
    }
    assertThat(listener.fragments).containsExactly("He");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "OPENAI | data: {'error':{'code':'insufficient_quota'}} | ACCOUNT |",
        "OPENAI | data: {'choices':[{'error':{'code':429}}]} | TRANSIENT | THROTTLED",
        "OPENAI | data: {'object':'error','code':400,'message':'maximum context length'} | PERMANENT | CONTEXT_OVERFLOW",
        "OPENAI | error: {'code':403,'message':'No'} | ACCOUNT |",
        "OPENAI | data: upstream reset | TRANSIENT |",
        "OPENAI | data: {'detail':'upstream reset'} | TRANSIENT |",
        "OPENAI_RESPONSES | data: {'type':'error','code':'rate_limit_exceeded'} | TRANSIENT | THROTTLED",
        "OPENAI_RESPONSES | data: {'type':'response.failed','response':{'error':{'code':'invalid_prompt'}}} | PERMANENT |",
        "OPENAI_RESPONSES | data: {'type':'response.incomplete','response':{}} | TRANSIENT |",
        "ANTHROPIC | data: {'type':'error','error':{'type':'overloaded_error'}} | TRANSIENT |",
        "ANTHROPIC | data: {'type':'error','error':{'type':'authentication_error'}} | ACCOUNT |",
        "ANTHROPIC | data: {'type':'message_delta','delta':{'stop_reason':'refusal'}} | REFUSED |",
        "ANTHROPIC | data: {'type':'message_stop'} | TRANSIENT |",
        "ANTHROPIC | data: {'type':'content_block_delta','index':1} | TRANSIENT |",
        "GEMINI | data: {'error':{'code':429,'status':'RESOURCE_EXHAUSTED'}} | TRANSIENT | THROTTLED",
        "GEMINI | data: {'candidates':[{'finishReason':'SAFETY'}]} | REFUSED |",
        "GEMINI | data: {'candidates':[{'finishReason':'MAX_TOKENS'}]} | TRUNCATED |",
        "GEMINI | data: {'promptFeedback':{'blockReason':'SAFETY'}} | REFUSED |"
      })
  void classifiesFailureAfterText(
      ProviderType type,
      String line,
      Outcome expectedOutcome,
      ModelException.Reason expectedReason) {
    String events =
        formatStart(type) + formatText(type, "Hel") + line + "\n\n" + formatEvents("[DONE]");

    ModelException failure = catchFailure(type, createOpenResponse(events));

    assertThat(failure.outcome()).isEqualTo(expectedOutcome);
    assertThat(failure.reason()).isEqualTo(expectedReason);
  }

  @Test
  void appliesErrorRulesAndKeepsUsageOfFailedStream() {
    settings.errors(List.of(ErrorRule.of(529, "busy", Outcome.PERMANENT)));
    String error =
        "{'type':'error','error':{'type':'overloaded_error','message':'busy " + KEY + "'}}";

    ModelException failure =
        catchFailure(ANTHROPIC, createResponse(formatStart(ANTHROPIC) + formatEvents(error)));

    assertThat(failure.outcome()).isEqualTo(Outcome.PERMANENT);
    assertThat(failure).hasMessage("HTTP 529 overloaded_error: busy [redacted]");
    assertThat(failure.usage()).isEqualTo(Usage.of(9, 1));
  }

  @Test
  void reportsCommentaryAsActivity() {
    String events =
        formatEvents("{'type':'response.output_item.added','item':{'phase':'commentary'}}")
            + formatText(OPENAI_RESPONSES, "Checking")
            + formatEvents("{'type':'response.output_item.added','item':{'phase':'final_answer'}}")
            + formatAnswer(OPENAI_RESPONSES, "Hello");

    getAnswer(OPENAI_RESPONSES, createResponse(events));

    assertThat(listener.fragments).containsExactly("Hello");
  }

  @Test
  void joinsAnthropicThinkingAndToolInputAsInJsonResponse() {
    String events =
        formatStart(ANTHROPIC)
            + formatAnthropicBlock(1, "'type':'thinking','thinking':''")
            + formatAnthropicDelta(1, "'thinking':'H'")
            + formatAnthropicDelta(1, "'thinking':'m'")
            + formatAnthropicDelta(1, "'signature':'sig'")
            + formatAnthropicBlock(2, "'type':'tool_use','id':'a','name':'f','input':{}")
            + formatAnthropicDelta(2, "'partial_json':'{\\'n\\':'")
            + formatAnthropicDelta(2, "'partial_json':'1}'")
            + formatAnthropicBlock(3, "'type':'tool_use','id':'b','name':'f','input':{}")
            + formatAnthropicDelta(3, "'partial_json':''")
            + formatEnd(ANTHROPIC, "");
    String blocks =
        "{'type':'text','text':''},{'type':'thinking','thinking':'Hm','signature':'sig'},"
            + "{'type':'tool_use','id':'a','name':'f','input':{'n':1}},"
            + "{'type':'tool_use','id':'b','name':'f','input':{}}";

    assertSameToolAnswer(
        ANTHROPIC, events, ProviderResponses.createAnthropicResponse(blocks, "tool_use"));
  }

  @Test
  void joinsGeminiPartsAsInJsonResponse() {
    String call = "{'functionCall':{'name':'f','args':{'n':1}},'thoughtSignature':'sig'}";
    String signedText = "{'text':'','thoughtSignature':'sig2'}";
    String events =
        formatReasoning(GEMINI)
            + formatText(GEMINI, "Wa")
            + formatText(GEMINI, "it")
            + formatGeminiPart(signedText)
            + formatGeminiPart(call)
            + formatText(GEMINI, "")
            + formatEnd(GEMINI, "");
    String parts = "{'text':'Hm','thought':true},{'text':'Wait'}," + signedText + "," + call;

    assertSameToolAnswer(GEMINI, events, ProviderResponses.createGeminiResponse(parts, "STOP"));
  }

  @Test
  void reportsToolArgumentsAsActivity() {
    request.tools(List.of(ToolDefinition.of("f", "", Json.object())));
    String call = "'tool_calls':[{'index':0,'id':'a','function':{'name':'f','arguments':'{}'}}]";

    Answer answer =
        getAnswer(OPENAI, createResponse(formatChatDelta(call) + formatEnd(OPENAI, "")));

    assertThat(answer.toolUses()).hasSize(1);
    assertThat(listener.activityCount).hasValue(1);
    assertThat(listener.fragments).isEmpty();
  }

  @ForEachApi
  void limitsSizeOfAnswerRatherThanOfStream(ProviderType type) {
    String padding = ": " + "x".repeat(1000) + "\n";
    int eventCount = Limits.RESPONSE_BYTES / 1000;
    String longStream =
        formatStart(type)
            + (padding + formatText(type, "a")).repeat(eventCount)
            + formatEnd(type, "a".repeat(eventCount));
    String longAnswer = formatStart(type) + formatText(type, "a".repeat(1100)).repeat(eventCount);

    assertThat(getAnswer(type, createResponse(longStream)).output().asText()).hasSize(eventCount);
    assertThat(catchFailure(type, createOpenResponse(longAnswer)).code())
        .isEqualTo("response_too_large");
  }

  @Test
  void limitsSizeOfReasoningAndOfOneEvent() {
    String reasoning =
        formatChatDelta("'reasoning_content':'" + "a".repeat(Limits.RESPONSE_BYTES / 8) + "'");
    String endlessEvent = formatStart(OPENAI) + "data: " + "a".repeat(Limits.RESPONSE_BYTES + 1);

    for (String events : List.of(reasoning.repeat(17), endlessEvent)) {
      assertThat(catchFailure(OPENAI, createOpenResponse(events)).code())
          .isEqualTo("response_too_large");
    }
  }

  private void assertSameToolAnswer(ProviderType type, String events, StubResponse jsonResponse) {
    request.tools(List.of(ToolDefinition.of("f", "", Json.object())));

    Answer streamed = getAnswer(type, createResponse(events));

    assertThat(streamed.providerState()).isNotNull();
    assertThat(streamed).isEqualTo(getAnswer(type, jsonResponse));
  }

  /** Sends {@code events} without a content type, and never ends the body. */
  private static StubResponse createOpenResponse(String events) {
    return http -> http.response().setChunked(true).write(toBuffer(events));
  }

  private static StubResponse createCutResponse(String events) {
    return http ->
        http.response()
            .setChunked(true)
            .write(toBuffer(events))
            .onComplete(written -> http.connection().close());
  }

  private static Buffer toBuffer(String events) {
    return Buffer.buffer(encodeEvents(events));
  }
}
