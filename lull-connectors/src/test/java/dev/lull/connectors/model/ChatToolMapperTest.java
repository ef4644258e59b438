package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderResponses.createGeminiResponse;
import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.config.OpenAiMessageParser;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A caller's own {@code tools}, on providers with another format than OpenAI's chat. */
class ChatToolMapperTest extends AbstractProviderTest {
  private static final String TOOLS = "'tools':[{'type':'function','function':{'name':'refund'}}]";
  private static final String CALLS =
      "{'role':'assistant','content':null,'tool_calls':["
          + "{'id':'f.a:0','function':{'name':'refund','arguments':'{\\'order\\':1}'}},"
          + "{'id':'f.b:0','function':{'name':'notify','arguments':'{'}}]}";
  private static final String FIRST_RESULT =
      "{'role':'tool','tool_call_id':'f.a:0','content':[{'type':'text','text':'"
          + StrictModelStub.REFUND_RESULT
          + "'}]}";
  private static final String SECOND_RESULT =
      "{'role':'tool','tool_call_id':'f.b:0','content':'sent'}";
  private static final String HISTORY =
      "'messages':[{'role':'user','content':'Hi'},"
          + CALLS
          + ","
          + SECOND_RESULT
          + ","
          + FIRST_RESULT
          + ",{'role':'user','content':'And?'}]";

  @ParameterizedTest
  @EnumSource(names = {"RESPONSES", "ANTHROPIC", "GEMINI"})
  void convertsHistoryAndReturnsCallsToCaller(StubProvider provider) {
    setChatRequest(TOOLS + "," + HISTORY);
    StrictModelStub stub = provider.createStub();
    server.setHandler(recorded -> stub.createResponse(recorded.parseJson()));

    Answer answer = awaitResult(callProvider(provider.type));

    assertThat(server.awaitRequest(0).getText())
        .containsSubsequence("order", "notify", StrictModelStub.REFUND_RESULT, "sent", "And?")
        .contains("Be brief.");
    assertThat(answer.toolUses()).isEmpty();
    assertThat(answer.toolCalls().findValues("function"))
        .containsExactly(
            parseJson(
                "{'name':'get_order','arguments':" + StrictModelStub.formatArguments() + "}"));
  }

  @Test
  void assignsDistinctIdsToCallsWithoutId() {
    setChatRequest(TOOLS + "," + HISTORY);
    String call = "{'functionCall':{'name':'refund'}}";

    Answer answer = getAnswer(GEMINI, createGeminiResponse(call + "," + call, "STOP"));

    assertThat(answer.toolCalls().findValuesAsText("id"))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("\\w{9,40}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "OPENAI_RESPONSES | 'tool_choice':'required' | 'tool_choice':'required'",
        "OPENAI_RESPONSES | 'tool_choice':{'function':{'name':'refund'}} | 'tool_choice':{'type':'function','name':'refund'}",
        "OPENAI_RESPONSES | 'parallel_tool_calls':false | 'parallel_tool_calls':false",
        "ANTHROPIC | 'tool_choice':'none','parallel_tool_calls':false | 'tool_choice':{'type':'none'}",
        "ANTHROPIC | 'tool_choice':'required' | 'tool_choice':{'type':'any'}",
        "ANTHROPIC | 'tool_choice':{'function':{'name':'refund'}} | 'tool_choice':{'type':'tool','name':'refund'}",
        "ANTHROPIC | 'parallel_tool_calls':false | {'type':'auto','disable_parallel_tool_use':true}",
        "GEMINI | 'tool_choice':'required' | {'mode':'ANY'}",
        "GEMINI | 'tool_choice':{'function':{'name':'refund'}} | {'mode':'ANY','allowedFunctionNames':['refund']}"
      })
  void mapsToolChoice(ProviderType type, String fields, String expectedJson) {
    setChatRequest(TOOLS + "," + HISTORY + "," + fields);

    assertThat(captureRequest(type).getText().replace('"', '\'')).contains(expectedJson);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'tools':[{'type':'custom','custom':{'name':'f'}}] | tools[0] without function.name",
        "'tools':'f' | tools",
        "'tool_choice':'required' | tool_choice",
        "'tool_choice':{'type':'allowed_tools'} | tool_choice",
        "'messages':[" + SECOND_RESULT + "] | messages[0].tool_call_id without its tool call",
        "'messages':["
            + CALLS
            + ","
            + FIRST_RESULT
            + "] | messages[0].tool_calls without a name and a result for each",
        "'messages':["
            + CALLS
            + ","
            + FIRST_RESULT
            + ","
            + SECOND_RESULT
            + ","
            + SECOND_RESULT
            + "]"
            + " | messages[3].tool_call_id without its tool call"
      })
  void namesFieldThatCannotBeConverted(String fields, String expectedField) {
    assertThat(ANTHROPIC.findUnsupportedChatFields(parseJson("{" + fields + "}")))
        .containsExactly(expectedField);
  }

  private void setChatRequest(String fields) {
    JsonNode input = parseJson("{" + fields + "}");
    List<ChatMessage> messages = new ArrayList<>(OpenAiMessageParser.parseMessages(input));
    messages.add(0, ChatMessage.of(Role.SYSTEM, "Be brief."));
    request.chat(true).input(input).system("Be brief.").messages(messages);
  }
}
