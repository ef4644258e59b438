package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.HTTP;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import dev.lull.spi.ModelException;
import dev.lull.view.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs whose input is a caller's complete OpenAI chat request. */
class ChatRequestsTest extends AbstractProviderTest {
  private static final String TOOL_CALLS =
      "[{'id':'c1','type':'function','function':{'name':'f'}}]";
  private static final String HISTORY =
      "{'role':'user','name':'Ann','content':'Hi'},"
          + ("{'role':'assistant','content':null,'tool_calls':" + TOOL_CALLS + "},")
          + "{'role':'tool','tool_call_id':'c1','content':'42'}";
  private static final String TOOLS = "'tools':[{'type':'function','function':{'name':'f'}}]";

  @Test
  void forwardsRequestToOpenAiWithSystemPromptAndRepair() {
    String commonFields = TOOLS + ",'seed':7,'messages':[";
    setChatRequest(
        "{'model':'step','stream':true,'stream_options':{}," + commonFields + HISTORY + "]}");
    request
        .system("Be brief.")
        .repair(List.of(ChatMessage.of(Role.ASSISTANT, "x"), createUserMessage("Fix")));

    assertThat(captureRequest(OPENAI).parseJson())
        .isEqualTo(
            parseJson(
                ("{'model':'m','stream':false," + commonFields)
                    + ("{'role':'system','content':'Be brief.'}," + HISTORY)
                    + ",{'role':'assistant','content':'x'},{'role':'user','content':'Fix'}]}"));
  }

  @Test
  void returnsToolCalls() {
    setChatRequest("{" + TOOLS + "}");

    Answer answer =
        getAnswer(
            OPENAI,
            ProviderResponses.createOpenAiResponse(
                "'content':null,'tool_calls':" + TOOL_CALLS, "tool_calls"));

    assertThat(answer.toolCalls()).isEqualTo(parseJson(TOOL_CALLS));
  }

  @Test
  void rejectsTruncatedToolCalls() {
    setChatRequest("{" + TOOLS + "}");

    assertThat(
            catchFailure(
                    OPENAI,
                    ProviderResponses.createOpenAiResponse("'tool_calls':" + TOOL_CALLS, "length"))
                .outcome())
        .isEqualTo(Outcome.TRUNCATED);
  }

  @Test
  void appliesParamsWithoutMutatingInput() {
    String original =
        "{'metadata':{'a':'caller','b':'caller'},"
            + "'messages':[{'role':'user','content':[{'type':'image_url','image_url':'x.png'}]}]}";
    JsonNode input = setChatRequest(original);
    settings.params(parseJson("{'metadata':{'a':'operator'}}")).images(false);

    JsonNode body = captureRequest(OPENAI).parseJson();

    assertThat(body.path("metadata")).isEqualTo(parseJson("{'a':'operator','b':'caller'}"));
    assertThat(body.at("/messages/0/content/0/text").asText()).contains("image");
    assertThat(input).isEqualTo(parseJson(original));
  }

  @Test
  void keepsNameOfResponseFormat() {
    setChatRequest(
        "{'response_format':{'type':'json_schema','json_schema':{'name':'reply','schema':"
            + "{'type':'object','properties':{'a':{'type':'string'}}}}}}");

    assertThat(captureRequest(OPENAI).parseJson().at("/response_format/json_schema/name").asText())
        .isEqualTo("reply");
    assertThat(
            captureRequest(ANTHROPIC)
                .parseJson()
                .at("/output_config/format/schema/properties")
                .has("a"))
        .isTrue();
  }

  @Test
  void mapsSamplingAndLimitFields() {
    setChatRequest("{'temperature':0.2,'top_p':0.9,'max_completion_tokens':50,'stop':'END'}");

    assertThat(captureRequest(ANTHROPIC).getText().replace('"', '\''))
        .contains("'max_tokens':50", "'stop_sequences':['END']");
    assertThat(captureRequest(GEMINI).parseJson().path("generationConfig"))
        .isEqualTo(
            parseJson(
                "{'temperature':0.2,'topP':0.9,'maxOutputTokens':50,'stopSequences':['END']}"));
    assertThat(captureRequest(HTTP).parseJson().path("max_tokens").asInt()).isEqualTo(50);
  }

  @Test
  void listsUnsupportedFieldsPerProvider() {
    JsonNode chat = parseJson("{" + TOOLS + ",'n':2,'seed':7,'messages':[" + HISTORY + "]}");

    assertThat(OPENAI.findUnsupportedChatFields(chat)).containsExactly("n");
    assertThat(GEMINI.findUnsupportedChatFields(chat)).containsExactly("n");
    assertThat(ANTHROPIC.findUnsupportedChatFields(chat)).containsExactly("n", "seed");
    assertThat(HTTP.findUnsupportedChatFields(chat))
        .containsExactly("tools", "n", "seed", "messages[1].tool_calls", "messages[2].role");
  }

  @Test
  void acceptsExplicitDefaultValues() {
    JsonNode chat = parseJson("{'n':1,'presence_penalty':0.0,'tools':[],'seed':null,'user':'u'}");

    assertThat(ProviderType.values())
        .allMatch(type -> type.findUnsupportedChatFields(chat).isEmpty());
  }

  @Test
  void rejectsUnsupportedFieldWithoutSending() {
    setChatRequest("{" + TOOLS + "}");

    ModelException failure = catchFailure(HTTP, StubResponse.ofStatus(200));

    assertThat(failure.outcome()).isEqualTo(Outcome.PERMANENT);
    assertThat(failure).hasMessage("this provider does not support tools");
    assertThat(failure.reason()).isEqualTo(ModelException.Reason.CONFIGURATION);
    assertThat(server.getRequests()).isEmpty();
  }

  private JsonNode setChatRequest(String body) {
    JsonNode input = parseJson(body);
    request.chat(true).input(input);
    return input;
  }
}
