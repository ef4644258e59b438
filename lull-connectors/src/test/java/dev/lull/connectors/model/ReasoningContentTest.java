package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static dev.lull.connectors.testing.StubHttpServer.awaitResult;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** DeepSeek's {@code reasoning_content} in a tool conversation. */
class ReasoningContentTest extends AbstractProviderTest {
  private static final String TOOL_CALLS =
      "'tool_calls':[{'id':'c1','type':'function','function':{'name':'f'}}]";
  private static final String CHAT_REQUEST =
      "{'messages':[{'role':'user','content':'Hi'},"
          + ("{'role':'assistant','reasoning_content':'Hm'," + TOOL_CALLS + "},")
          + "{'role':'tool','tool_call_id':'c1','content':'1'},"
          + ("{'role':'assistant'," + TOOL_CALLS + "},")
          + "{'role':'tool','tool_call_id':'c1','content':'2'}]}";

  private final JsonNode input = parseJson(CHAT_REQUEST);

  @BeforeEach
  void setChatRequest() {
    request.chat(true).input(input);
  }

  @ParameterizedTest
  @CsvSource({"Call f, Call f", "'', ''", "Key " + KEY + ", Key [redacted]"})
  void returnsRedactedReasoningWithToolCalls(String reasoning, String expectedReasoning) {
    StubResponse response =
        ProviderResponses.createOpenAiResponse(
            "'reasoning_content':'" + reasoning + "'," + TOOL_CALLS, "tool_calls");

    assertThat(getAnswer(OPENAI, response).reasoning()).isEqualTo(expectedReasoning);
  }

  @Test
  void forwardsReasoningAndFillsMissingOnesForDeepSeek() {
    settings.model("deepseek-v4-flash");
    request.repair(List.of(ChatMessage.of(Role.ASSISTANT, "x"), createUserMessage("Fix")));
    server.setHandler(ReasoningContentTest::requireReasoning);

    awaitResult(callProvider(OPENAI));

    assertThat(server.awaitRequest(0).parseJson().findValuesAsText("reasoning_content"))
        .containsExactly("Hm", "", "");
    assertThat(input).isEqualTo(parseJson(CHAT_REQUEST));
  }

  @ParameterizedTest
  @CsvSource({
    "https://api.deepseek.com, alias, 2",
    "https://api.openai.com/v1, gpt-4o, 1",
    "https://api.groq.com/openai/v1, deepseek-r1-distill-llama-70b, 0"
  })
  void adaptsReasoningFieldsToServer(String url, String model, int expectedFieldCount) {
    JsonNode body =
        new OpenAiAdapter(settings.url(url).model(model).build()).buildBody(request.build());

    assertThat(body.findValues("reasoning_content")).hasSize(expectedFieldCount);
    assertThat(input).isEqualTo(parseJson(CHAT_REQUEST));
  }

  private static StubResponse requireReasoning(RecordedRequest recorded) {
    boolean isComplete =
        recorded.parseJson().findParents("tool_calls").stream()
            .allMatch(message -> message.hasNonNull("reasoning_content"));
    return isComplete
        ? ProviderResponses.createAnswer(OPENAI, "Hello")
        : ProviderResponses.createOpenAiError(
            400, "invalid_request_error", "", "reasoning_content is missing");
  }
}
