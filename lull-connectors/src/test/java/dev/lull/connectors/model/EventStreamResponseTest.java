package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A compatible server that responds with server-sent events to a non-streaming request. */
class EventStreamResponseTest extends AbstractProviderTest {
  private static final String DONE = "data: [DONE]\n\n";

  @Test
  void requestsNonStreamingResponse() {
    assertThat(captureRequest(OPENAI).parseJson().path("stream")).isEqualTo(parseJson("false"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void joinsChunksWithAnyLineSeparator(String lineSeparator) {
    String events =
        ": keep-alive\n\n"
            + formatDelta("'role':'assistant','content':null,'reasoning_content':'Hm'")
            + formatDelta("'content':'Ships '")
            + "event: message\ndata:{'choices':[{'delta':\ndata: {'content':"
            + "[{'type':'text','text':'today'}]},'finish_reason':'stop'}]}\n\n"
            + "data: {'choices':[],'usage':{'prompt_tokens':9,'completion_tokens':2}}\n\n"
            + DONE;

    assertThat(getAnswer(OPENAI, createResponse(events.replace("\n", lineSeparator))))
        .isEqualTo(Answer.of("Ships today").withUsage(Usage.of(9, 2)).withUpstreamModel("m-0613"));
  }

  @Test
  void joinsInterleavedToolCallDeltas() {
    request.chat(true).input(parseJson("{}"));
    String events =
        formatDelta("'tool_calls':[{'index':0,'id':'a','function':{'name':'f','arguments':'{'}}]")
            + formatDelta("'tool_calls':[{'index':1,'id':'b','function':{'name':'g'}}]")
            + formatDelta("'tool_calls':[{'index':0,'id':null,'function':{'arguments':'}'}}]")
            + formatDelta("'tool_calls':[{'index':1,'id':'b','function':{'arguments':'{}'}}]")
            + formatDelta("'tool_calls':[{'id':'c','function':{'name':'h','arguments':'{}'}}]")
            + DONE;

    assertThat(getAnswer(OPENAI, createResponse(events)).toolCalls())
        .isEqualTo(
            parseJson(
                "[{'id':'a','type':'function','function':{'name':'f','arguments':'{}'}},"
                    + "{'id':'b','type':'function','function':{'name':'g','arguments':'{}'}},"
                    + "{'id':'c','type':'function','function':{'name':'h','arguments':'{}'}}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "``                                                               | TRANSIENT",
        "data: {'choices':[{'delta':{'content':'lo                        | TRANSIENT",
        "data: {'error':{'message':'Upstream failed'}}                    | TRANSIENT",
        "data: {'choices':[{'delta':{},'finish_reason':'length'}]}        | TRUNCATED",
        "data: {'choices':[{'delta':{'refusal':'No'},'finish_reason':'stop'}]} | REFUSED"
      })
  void rejectsIncompleteStream(String lastLine, Outcome expectedOutcome) {
    StubResponse response = createResponse(formatDelta("'content':'Hel'") + lastLine);

    assertThat(catchFailure(OPENAI, response).outcome()).isEqualTo(expectedOutcome);
  }

  @Test
  void rejectsStreamWithMalformedChunk() {
    StubResponse response = createResponse(formatDelta("'content':'Hel'") + "data: {\n\n" + DONE);

    assertThat(catchFailure(OPENAI, response).outcome()).isEqualTo(Outcome.TRANSIENT);
  }

  private static String formatDelta(String fields) {
    return "data: {'model':'m-0613','choices':[{'index':0,'delta':{" + fields + "}}]}\n\n";
  }

  private static StubResponse createResponse(String events) {
    return StubResponse.ofBytes(
        200, "text/event-stream", events.replace('\'', '"').getBytes(UTF_8));
  }
}
