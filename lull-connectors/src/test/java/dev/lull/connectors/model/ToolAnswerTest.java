package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderResponses.createAnthropicResponse;
import static dev.lull.connectors.model.ProviderResponses.createGeminiResponse;
import static dev.lull.connectors.model.ProviderResponses.createOpenAiError;
import static dev.lull.connectors.model.ProviderResponses.createOpenAiResponse;
import static dev.lull.connectors.model.ProviderResponses.createResponsesResponse;
import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.model.ProviderType.OPENAI_RESPONSES;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ModelException;
import dev.lull.spi.ToolDefinition;
import dev.lull.spi.ToolUse;
import dev.lull.view.Outcome;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Responses that request the tools of a bot or step. */
class ToolAnswerTest extends AbstractProviderTest {
  private static final String CHAT_CALL =
      "'tool_calls':[{'id':'c1','function':{'name':'f','arguments':%s}}]";
  private static final String RESPONSES_CALL =
      "{'type':'function_call','call_id':'c1','name':'f','arguments':%s}";
  private static final String ANTHROPIC_CALL =
      "{'type':'tool_use','id':'c1','name':'f','input':%s}";
  private static final String GEMINI_CALL = "{'functionCall':{'name':'f','args':%s}}";

  @BeforeEach
  void offerTool() {
    request.tools(List.of(ToolDefinition.of("f", "", parseJson("{}"))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'{\\'a\\':1.10}' | {'a':1.10}",
        "{'a':1} | {'a':1}",
        "'' | {}",
        "null | {}",
        "'{\\'a\\':' | '{\\'a\\':'",
        "'[1]' | '[1]'"
      })
  void parsesArgumentsAndKeepsMalformedText(String arguments, String expectedArguments) {
    for (ProviderType type : ProviderType.values()) {
      assertThat(getAnswer(type, createCall(type, arguments)).toolUses())
          .as(type.name())
          .containsExactly(ToolUse.of("f", parseJson(expectedArguments)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void redactsApiKeyInArguments(ProviderType type) {
    String escapedKey = KEY.replace("k", "\\\\u006b");

    Answer answer = getAnswer(type, createCall(type, "'{\\'a\\':\\'" + escapedKey + "\\'}'"));

    assertThat(answer.toolUses()).containsExactly(ToolUse.of("f", parseJson("{'a':'[redacted]'}")));
  }

  @Test
  void dropsStateThatContainsApiKey() {
    String thinking = "{'type':'thinking','thinking':'" + KEY + "','signature':'s'},";

    Answer answer =
        getAnswer(
            ANTHROPIC,
            createAnthropicResponse(thinking + String.format(ANTHROPIC_CALL, "{}"), "tool_use"));

    assertThat(answer.toolUses()).hasSize(1);
    assertThat(answer.providerState()).isNull();
  }

  static Stream<Arguments> listTruncatedCalls() {
    return Stream.of(
        arguments(OPENAI, createOpenAiResponse(String.format(CHAT_CALL, "'{}'"), "length")),
        arguments(
            OPENAI_RESPONSES,
            createResponsesResponse(
                String.format(RESPONSES_CALL, "'{}'"),
                "'incomplete','incomplete_details':{'reason':'max_output_tokens'}")),
        arguments(
            ANTHROPIC, createAnthropicResponse(String.format(ANTHROPIC_CALL, "{}"), "max_tokens")),
        arguments(GEMINI, createGeminiResponse(String.format(GEMINI_CALL, "{}"), "MAX_TOKENS")));
  }

  @ParameterizedTest
  @MethodSource("listTruncatedCalls")
  void rejectsCallsInTruncatedAnswer(ProviderType type, StubResponse response) {
    assertThat(catchFailure(type, response).outcome()).isEqualTo(Outcome.TRUNCATED);
  }

  @Test
  void classifiesMalformedFunctionCallAsRetryable() {
    ModelException failure =
        catchFailure(GEMINI, createGeminiResponse("", "MALFORMED_FUNCTION_CALL"));

    assertThat(failure.outcome()).isEqualTo(Outcome.TRANSIENT);
    assertThat(failure).hasMessageContaining("MALFORMED_FUNCTION_CALL");
  }

  @Test
  void keepsSignaturesOfStreamedCall() {
    String events =
        Stream.of(
                "'reasoning_details':[{'type':'reasoning.text','index':0,'text':'H'}]",
                "'reasoning_details':[{'type':'reasoning.text','index':0,'text':'m','signature':'s1'}]",
                "'tool_calls':[{'id':'c1','extra_content':{'x':'s2'},'function':{'name':'f','arguments':{'a':1}}}]")
            .map(delta -> "data: {'choices':[{'delta':{" + delta + "}}]}\n\n")
            .reduce("", String::concat);

    Answer answer = getAnswer(OPENAI, StubResponse.ofJson(200, events + "data: [DONE]"));

    assertThat(answer.toolUses()).containsExactly(ToolUse.of("f", parseJson("{'a':1}")));
    assertThat(answer.providerState().path("reasoning_details"))
        .isEqualTo(parseJson("[{'type':'reasoning.text','index':0,'text':'Hm','signature':'s1'}]"));
    assertThat(answer.providerState().path("extra_content")).isEqualTo(parseJson("[{'x':'s2'}]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'param':'reasoning_effort','message':'Function tools with reasoning_effort are not supported'",
        "'param':null,'message':'This model is only supported in v1/responses'"
      })
  void namesResponsesApiWhenChatCompletionsRefusesRequest(String errorFields) {
    ModelException failure =
        catchFailure(OPENAI, StubResponse.ofJson(400, "{'error':{" + errorFields + "}}"));

    assertThat(failure).hasMessageStartingWith("set \"api: responses\" on this model");
    assertThat(failure.reason()).isEqualTo(ModelException.Reason.CONFIGURATION);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "registry.ollama.ai/library/gemma:latest does not support tools",
        "\\'auto\\' tool choice requires --enable-auto-tool-choice",
        "Invalid schema for function f",
        "* GenerateContentRequest.tools[0].function_declarations[0].name: Invalid function name"
      })
  void classifiesRejectedToolsAsConfigurationError(String message) {
    assertThat(catchFailure(OPENAI, createOpenAiError(400, "", "", message)).reason())
        .isEqualTo(ModelException.Reason.CONFIGURATION);
  }

  private static StubResponse createCall(ProviderType type, String arguments) {
    switch (type) {
      case OPENAI:
        return createOpenAiResponse(String.format(CHAT_CALL, arguments), "stop");
      case OPENAI_RESPONSES:
        return createResponsesResponse(String.format(RESPONSES_CALL, arguments), "'completed'");
      case ANTHROPIC:
        return createAnthropicResponse(String.format(ANTHROPIC_CALL, arguments), "end_turn");
      case GEMINI:
        return createGeminiResponse(String.format(GEMINI_CALL, arguments), "STOP");
      default:
        return StubResponse.ofJson(
            200, "{'tool_calls':[{'name':'f','arguments':" + arguments + "}]}");
    }
  }
}
