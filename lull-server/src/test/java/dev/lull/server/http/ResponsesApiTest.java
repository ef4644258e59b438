package dev.lull.server.http;

import static dev.lull.server.auth.Role.CLIENT;
import static dev.lull.server.http.TestHttpClient.toJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import dev.lull.Step;
import dev.lull.spi.Answer;
import dev.lull.view.Usage;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponsesApiTest {
  private static final String PATH = "/v1/responses";
  private static TestNode node;

  private final TestHttpClient client = node.createClient(CLIENT);

  @BeforeAll
  static void startNode(@TempDir Path directory) {
    Answer answer =
        Answer.of(toJson("{'n':1}")).withUsage(Usage.of(9, 2)).withUpstreamModel("gpt-x");
    List<Step<?, ?>> steps =
        List.of(
            Step.named("plain").model(StubModels.createSucceeding("plain", answer)),
            Step.named("failing").model(StubModels.createFailing()));
    node = new TestNode(directory, List.of(), steps);
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void returnsMessageWithUsageAndEchoedFields() {
    TestResponse response =
        postResponse(client, "'input':'Hi','metadata':{'a':'b'}").assertStatus(200);

    assertThat(response.getTextAt("/id")).isEqualTo(response.getHeader("x-request-id"));
    assertThat(response.getTextAt("/model")).isEqualTo("gpt-x");
    assertThat(response.getTextAt("/output/0/content/0/text")).isEqualTo(toJson("{'n':1}"));
    assertThat(response.getTextAt("/usage/total_tokens")).isEqualTo("11");
    assertThat(response.getTextAt("/metadata/a")).isEqualTo("b");
    assertThat(response.getTextAt("/tool_choice")).isEqualTo("auto");
  }

  @Test
  void convertsOptionsToChatRequest() {
    assertRunInput(
        "'input':'Hi','instructions':'Be brief.','max_output_tokens':20,'temperature':0,"
            + "'reasoning':{'effort':'low','summary':'auto'},'store':true,'include':[],"
            + "'previous_response_id':null,'background':false,"
            + "'text':{'format':{'type':'json_schema','name':'s','schema':{'required':['n']}}},"
            + "'tools':[{'type':'function','name':'f','parameters':{},'strict':null}],"
            + "'tool_choice':{'type':'function','name':'f'},'parallel_tool_calls':false",
        "'messages':[{'role':'system','content':'Be brief.'},{'role':'user','content':'Hi'}],"
            + "'max_completion_tokens':20,'temperature':0,'reasoning_effort':'low',"
            + "'response_format':{'type':'json_schema','json_schema':{'name':'s','schema':{'required':['n']}}},"
            + "'tools':[{'type':'function','function':{'name':'f','parameters':{}}}],"
            + "'tool_choice':{'type':'function','function':{'name':'f'}},'parallel_tool_calls':false");
  }

  @Test
  void omitsToolOptionsWithoutTools() {
    assertRunInput(
        "'input':'Hi','tools':[],'tool_choice':'auto','parallel_tool_calls':true",
        "'messages':[{'role':'user','content':'Hi'}]");
  }

  @Test
  void convertsItemsToChatMessages() {
    String item = "{'type':'function_call','call_id':'%s','name':'f','arguments':'{}'},";
    String call = "{'id':'%s','type':'function','function':{'name':'f','arguments':'{}'}}";

    assertRunInput(
        "'input':[{'role':'developer','content':[{'type':'input_text','text':'Be brief.'}]},"
            + "{'role':'user','content':[{'type':'input_text','text':'Look'},"
            + "{'type':'input_image','image_url':'data:image/png;base64,AA==','detail':'low'}]},"
            + "{'type':'reasoning','summary':[]},"
            + String.format(item, "a")
            + "{'type':'message','role':'assistant','content':[{'type':'output_text','text':'Wait'}]},"
            + String.format(item, "b")
            + "{'type':'function_call_output','call_id':'a','output':'1'},"
            + "{'type':'function_call_output','call_id':'b','output':[{'type':'input_text','text':'2'}]}]",
        "'messages':[{'role':'system','content':'Be brief.'},"
            + "{'role':'user','content':[{'type':'text','text':'Look'},"
            + "{'type':'image_url','image_url':{'url':'data:image/png;base64,AA==','detail':'low'}}]},"
            + String.format(
                "{'role':'assistant','content':'Wait','tool_calls':[" + call + "," + call + "]},",
                "a",
                "b")
            + "{'role':'tool','tool_call_id':'a','content':'1'},"
            + "{'role':'tool','tool_call_id':'b','content':'2'}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'input':'Hi','previous_response_id':'r' | previous_response_id is not supported",
        "'input':'Hi','conversation':{'id':'c'} | conversation is not supported",
        "'input':'Hi','background':true | background is not supported",
        "'input':'Hi','top_logprobs':2 | top_logprobs is not supported",
        "'input':'Hi','messages':[] | messages",
        "'input':'Hi','tools':[{'type':'web_search'}] | tools[0].type must be one of [function]",
        "'input':'Hi','tool_choice':'required' | tools is empty",
        "'input':'Hi','text':{'format':{'type':'json_schema'}} | text.format.schema is required",
        "'stream':true | input is required",
        "'input':[] | input must contain at least one message",
        "'input':7 | input must be an array",
        "'input':[{'type':'item_reference','id':'m'}] | set store to false",
        "'input':[{'type':'computer_call'}] | input[0].type must be message",
        "'input':[{'role':'user','content':[{'type':'input_file'}]}] | input[0].content[0].type",
        "'input':[{'role':'user','content':[{'type':'input_image','file_id':'f'}]}] | image_url is required"
      })
  void rejectsRequestByFieldName(String fields, String expectedMessage) {
    TestResponse response = postResponse(client, fields).assertStatus(400);

    assertThat(response.getTextAt("/error/message")).contains(expectedMessage);
    assertThat(response.getHeader("x-should-retry")).isEqualTo("false");
  }

  @Test
  void joinsRunOnlyOnSdkRetry() {
    String fields = "'input':'Retried'";
    String firstId = postResponse(client, fields).getTextAt("/id");

    assertThat(
            postResponse(client.withHeader("x-stainless-retry-count", "1"), fields)
                .getTextAt("/id"))
        .isEqualTo(firstId);
    assertThat(postResponse(client, fields).getTextAt("/id")).isNotEqualTo(firstId);
  }

  @Test
  void keepsErrorStatusWhenStreaming() {
    TestResponse response = client.post(PATH, "{'model':'failing','input':'Hi','stream':true}");

    assertThat(response.assertStatus(424).getTextAt("/error/code")).isEqualTo("no_output");
  }

  private void assertRunInput(String fields, String expectedFields) {
    String runId = postResponse(client, fields).assertStatus(200).getTextAt("/id");

    assertThat(client.get("/v1/runs/" + runId).parseJson().path("input"))
        .isEqualTo(Json.parse(toJson("{'model':'plain'," + expectedFields + "}")));
  }

  private static TestResponse postResponse(TestHttpClient sender, String fields) {
    return sender.post(PATH, "{'model':'plain'," + fields + "}");
  }
}
