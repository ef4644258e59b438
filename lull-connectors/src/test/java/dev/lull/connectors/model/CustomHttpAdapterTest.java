package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.HTTP;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Message;
import dev.lull.Person;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.connectors.testing.Signatures;
import dev.lull.connectors.testing.StubResponse;
import dev.lull.spi.Answer;
import dev.lull.view.Outcome;
import dev.lull.view.Usage;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomHttpAdapterTest extends AbstractProviderTest {

  @BeforeEach
  void clearModelName() {
    settings.model(null);
  }

  @Test
  void sendsSignedTurn() {
    Message message = Message.of("m1", "b").from(Person.of("u1", null)).sentAt(Instant.EPOCH);
    request.attempt(2).bot("support").conversation("c1");
    request
        .messages(List.of(createUserMessage("a"), createUserMessage("b")))
        .unanswered(List.of(message));
    settings.secret("whsec_b3BlbiBzZXNhbWU=");

    RecordedRequest recorded = captureRequest(HTTP);

    Signatures.assertSigned(recorded, "open sesame".getBytes(UTF_8));
    assertThat(recorded.parseJson())
        .isEqualTo(
            parseJson(
                "{'id':'run_1','attempt':2,'bot':'support','conversation':'c1','messages':"
                    + "[{'role':'user','content':'a'},{'role':'user','content':'b'}],"
                    + "'unanswered':[{'id':'m1','role':'user','text':'b','sender':{'id':'u1'},"
                    + "'sent_at':'1970-01-01T00:00:00Z','attachments':[]}]}"));
  }

  @Test
  void sendsRunWithInputAndSchema() {
    request.input(parseJson("{'price':1.50}")).schema(parseJson("{'type':'object'}"));

    assertThat(captureRequest(HTTP).getText().replace('"', '\''))
        .isEqualTo(
            "{'id':'run_1','attempt':1,'messages':[{'role':'user','content':'Hi'}],"
                + "'input':{'price':1.50},'schema':{'type':'object'}}");
  }

  @Test
  void parsesJsonOutputAndPause() {
    String body = "{'output':{'a':1},'pause':true,'usage':{'input_tokens':9,'output_tokens':2}}";

    assertThat(getAnswer(HTTP, StubResponse.ofJson(200, body)))
        .isEqualTo(Answer.json(parseJson("{'a':1}")).thenPause().withUsage(Usage.of(9, 2)));
  }

  @Test
  void parsesSilentAnswer() {
    assertThat(getAnswer(HTTP, StubResponse.ofStatus(204))).isEqualTo(Answer.silence());
    assertThat(getAnswer(HTTP, StubResponse.ofJson(200, "{'pause':true}")))
        .isEqualTo(Answer.silence().thenPause());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{}",
        "{'output':null}",
        "{'output':' '}",
        "Hello",
        "{'output':'a','error':'b'}"
      })
  void failsOn200WithoutOutputOrWithError(String body) {
    assertThat(catchFailure(HTTP, StubResponse.ofJson(200, body)).outcome())
        .isEqualTo(Outcome.TRANSIENT);
  }

  @Test
  void redactsUrlAndSecret() {
    settings
        .url(server.getUrl() + "/hook/7c9e6679-7425-40de-944b-e07fc1f90ae7")
        .secret("open sesame");
    String echo = "7c9e6679-7425-40de-944b-e07fc1f90ae7, open sesame";

    assertThat(catchFailure(HTTP, StubResponse.ofText(404, echo)))
        .hasMessage("HTTP 404: [redacted], [redacted]");
    assertThat(getAnswer(HTTP, StubResponse.ofJson(200, "{'output':['" + echo + "']}")).output())
        .isEqualTo(parseJson("['[redacted], [redacted]']"));
  }
}
