package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderResponses.createOpenAiError;
import static dev.lull.connectors.model.ProviderResponses.createResponsesResponse;
import static dev.lull.connectors.model.ProviderType.OPENAI_RESPONSES;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Attachment;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import dev.lull.spi.ModelException;
import dev.lull.spi.ToolDefinition;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponsesAdapterTest extends AbstractProviderTest {
  private static final String CALL =
      "{'type':'function_call','id':'fc_1','call_id':'c1','name':'f','arguments':'{}'}";

  @Test
  void sendsStatelessRequestWithImageAndSchema() {
    request
        .messages(
            List.of(
                ChatMessage.of(Role.SYSTEM, "Be brief."),
                ChatMessage.of(
                    Role.USER,
                    "See",
                    List.of(Attachment.of("image", null, "https://a.example/a.png", null)))))
        .schema(parseJson("{'properties':{'a':{'type':'string'}},'required':['a']}"));

    RecordedRequest recorded = captureRequest(OPENAI_RESPONSES);

    assertThat(recorded.getPath()).isEqualTo("/responses");
    assertThat(recorded.getHeader("Authorization")).isEqualTo("Bearer " + KEY);
    assertThat(recorded.parseJson())
        .isEqualTo(
            parseJson(
                "{'model':'m','store':false,'stream':false,'input':[{'role':'system','content':'Be brief.'},"
                    + "{'role':'user','content':[{'type':'input_text','text':'See'},"
                    + "{'type':'input_image','image_url':'https://a.example/a.png','detail':'auto'}]}],"
                    + "'text':{'format':{'type':'json_schema','name':'output','strict':true,'schema':"
                    + "{'type':'object','properties':{'a':{'type':'string'}},'required':['a'],"
                    + "'additionalProperties':false}}}}"));
  }

  @Test
  void mapsFieldsOfChatRequest() {
    request
        .chat(true)
        .input(
            parseJson(
                "{'max_tokens':50,'reasoning_effort':'low','response_format':{'type':'json_object'}}"));

    assertThat(captureRequest(OPENAI_RESPONSES).getText().replace('"', '\''))
        .contains(
            "'max_output_tokens':50",
            "'reasoning':{'effort':'low'}",
            "'format':{'type':'json_object'}")
        .doesNotContain("reasoning_effort");
  }

  @ParameterizedTest
  @CsvSource({"gpt-5.6, true", "o4-mini, true", "gpt-4.1-mini, false", "ft:gpt-4o:acme::1, false"})
  void requestsEncryptedReasoningOnlyFromReasoningModel(String model, boolean expectsInclude) {
    settings.model(model);
    request.tools(List.of(ToolDefinition.of("f", "", parseJson("{}"))));

    assertThat(captureRequest(OPENAI_RESPONSES).parseJson().has("include"))
        .isEqualTo(expectsInclude);
  }

  @Test
  void storesNoReasoningItemWithoutEncryptedContent() {
    request.tools(List.of(ToolDefinition.of("f", "", parseJson("{}"))));

    Answer answer =
        getAnswer(
            OPENAI_RESPONSES,
            createResponsesResponse("{'type':'reasoning','id':'rs_1'}," + CALL, "'completed'"));

    assertThat(answer.toolUses()).hasSize(1);
    assertThat(answer.providerState()).isNull();
  }

  @Test
  void omitsReasoningAndCommentaryFromAnswer() {
    String items =
        "{'type':'reasoning','content':[{'type':'text','text':'Hm'}]},"
            + "{'type':'message','phase':'commentary','content':[{'type':'output_text','text':'Wait'}]},"
            + "{'type':'message','content':[{'type':'output_text','text':'Hel'},{'type':'output_text','text':'lo'}]}";

    assertThat(getAnswer(OPENAI_RESPONSES, createResponsesResponse(items, "'completed'")))
        .isEqualTo(Answer.of("Hello").withUsage(Usage.of(9, 2)).withUpstreamModel("m-0613"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "`` | 'incomplete','incomplete_details':{'reason':'max_output_tokens'} | TRUNCATED",
        "`` | 'incomplete','incomplete_details':{'reason':'content_filter'} | REFUSED",
        "{'type':'message','content':[{'type':'refusal','refusal':'No'}]} | 'completed' | REFUSED",
        "{'type':'message','content':'Hel'} | 'in_progress' | TRANSIENT",
        "{'type':'reasoning'} | 'completed' | TRANSIENT",
        CALL + " | 'completed' | INVALID"
      })
  void classifiesResponseWithoutAnswer(String items, String status, Outcome expectedOutcome) {
    ModelException failure = catchFailure(OPENAI_RESPONSES, createResponsesResponse(items, status));

    assertThat(failure.outcome()).isEqualTo(expectedOutcome);
    assertThat(failure.usage()).isEqualTo(Usage.of(9, 2));
  }

  @ParameterizedTest
  @CsvSource({
    "200, server_error, TRANSIENT",
    "429, insufficient_quota, ACCOUNT",
    "400, context_length_exceeded, PERMANENT"
  })
  void classifiesError(int status, String code, Outcome expectedOutcome) {
    assertThat(
            catchFailure(OPENAI_RESPONSES, createOpenAiError(status, "", code, "Failed")).outcome())
        .isEqualTo(expectedOutcome);
  }

  @Test
  void readsOnlyFinalEventOfStream() {
    String delta = "data: {'type':'response.output_text.delta','delta':'Hel'}\n\n";
    String completed =
        "data: {'type':'response.completed','response':{'output':[{'type':'message','content':'Hello'}]}}";
    String error = "data: {'type':'error','code':'insufficient_quota','message':'No credit'}";

    assertThat(getAnswer(OPENAI_RESPONSES, StubResponse.ofJson(200, delta + completed)).output())
        .isEqualTo(parseJson("'Hello'"));
    assertThat(catchFailure(OPENAI_RESPONSES, StubResponse.ofJson(200, delta)).outcome())
        .isEqualTo(Outcome.TRANSIENT);
    assertThat(catchFailure(OPENAI_RESPONSES, StubResponse.ofJson(200, delta + error)).outcome())
        .isEqualTo(Outcome.ACCOUNT);
  }
}
