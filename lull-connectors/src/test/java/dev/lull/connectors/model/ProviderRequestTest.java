package dev.lull.connectors.model;

import static dev.lull.connectors.model.ProviderType.ANTHROPIC;
import static dev.lull.connectors.model.ProviderType.GEMINI;
import static dev.lull.connectors.model.ProviderType.OPENAI;
import static dev.lull.connectors.testing.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Attachment;
import dev.lull.connectors.testing.RecordedRequest;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ProviderRequestTest extends AbstractProviderTest {
  private static final List<Attachment> ATTACHMENTS =
      List.of(
          Attachment.of("image", null, "https://a.example/cat.png?size=2", null),
          Attachment.of("file", null, "data:image/jpg;base64,QUJD", null),
          Attachment.of("image", "image/svg+xml", "https://a.example/logo", null),
          Attachment.of("image", "image/png", "telegram:file/1", null),
          Attachment.of("audio", null, "https://a.example/note", null));

  @ParameterizedTest
  @CsvSource({
    "OPENAI, /v1/, /v1/chat/completions, Authorization, 'Bearer '",
    "OPENAI, /api/v1/chat/completions, /api/v1/chat/completions, Authorization, 'Bearer '",
    "OPENAI, /openai/deployments/d?api-version=1, /openai/deployments/d/chat/completions?api-version=1, api-key, ''",
    "ANTHROPIC, '', /v1/messages, x-api-key, ''",
    "ANTHROPIC, /v1, /v1/messages, x-api-key, ''",
    "ANTHROPIC, /proxy/v1/messages, /proxy/v1/messages, x-api-key, ''",
    "GEMINI, '', /v1beta/models/m:generateContent, x-goog-api-key, ''",
    "GEMINI, /v1, /v1/models/m:generateContent, x-goog-api-key, ''",
    "HTTP, /bot?a=b, /bot?a=b, Authorization, 'Bearer '"
  })
  void sendsToEndpointWithApiAndIdempotencyKeys(
      ProviderType type, String base, String uri, String header, String scheme) {
    settings.url(server.getUrl() + base);
    request.idempotencyKey("run_1_0");

    RecordedRequest recorded = captureRequest(type);

    assertThat(recorded.getMethod() + " " + recorded.getUri()).isEqualTo("POST " + uri);
    assertThat(recorded.getHeader(header)).isEqualTo(scheme + KEY);
    assertThat(recorded.getHeader("Idempotency-Key")).isEqualTo("run_1_0");
  }

  @Test
  void omitsEmptyApiKey() {
    settings.apiKey("");

    assertThat(captureRequest(OPENAI).getHeader("Authorization")).isNull();
  }

  @Test
  void mergesAdjacentMessagesAndSeparatesSystemText() {
    request.messages(
        List.of(
            ChatMessage.of(Role.SYSTEM, "Be brief."),
            createUserMessage("a"),
            ChatMessage.of(Role.ASSISTANT, " "),
            createUserMessage("b"),
            ChatMessage.of(Role.ASSISTANT, "c"),
            createUserMessage("d")));
    String turns =
        "{'role':'user','content':'a\\n\\nb'},{'role':'assistant','content':'c'},"
            + "{'role':'user','content':'d'}]}";

    assertThat(captureRequest(OPENAI).parseJson())
        .isEqualTo(
            parseJson(
                "{'model':'m','stream':false,'messages':[{'role':'system','content':'Be brief.'},"
                    + turns));
    RecordedRequest anthropic = captureRequest(ANTHROPIC);
    assertThat(anthropic.getHeader("anthropic-version")).isEqualTo("2023-06-01");
    assertThat(anthropic.parseJson())
        .isEqualTo(
            parseJson("{'model':'m','max_tokens':16000,'system':'Be brief.','messages':[" + turns));
    assertThat(captureRequest(GEMINI).parseJson())
        .isEqualTo(
            parseJson(
                "{'systemInstruction':{'parts':[{'text':'Be brief.'}]},'generationConfig':{},"
                    + "'contents':[{'role':'user','parts':[{'text':'a\\n\\nb'}]},"
                    + "{'role':'model','parts':[{'text':'c'}]},"
                    + "{'role':'user','parts':[{'text':'d'}]}]}"));
  }

  @Test
  void startsAndEndsWithUserMessage() {
    request.messages(List.of(ChatMessage.of(Role.ASSISTANT, "Welcome")));

    assertThat(captureRequest(ANTHROPIC).parseJson().findValuesAsText("role"))
        .containsExactly("user", "assistant", "user");
  }

  @Test
  void convertsImagesAndOmitsOtherAttachments() {
    request.messages(List.of(ChatMessage.of(Role.USER, "See", ATTACHMENTS)));
    String imageUrl = "'https://a.example/cat.png?size=2'";

    assertThat(captureRequest(OPENAI).parseJson().at("/messages/0/content"))
        .isEqualTo(
            parseJson(
                ("[{'type':'text','text':'See'},{'type':'image_url','image_url':{'url':" + imageUrl)
                    + "}},{'type':'image_url','image_url':{'url':'data:image/jpg;base64,QUJD'}}]"));
    assertThat(captureRequest(ANTHROPIC).parseJson().at("/messages/0/content"))
        .isEqualTo(
            parseJson(
                ("[{'type':'image','source':{'type':'url','url':"
                        + imageUrl
                        + "}},{'type':'image',")
                    + "'source':{'type':'base64','media_type':'image/jpeg','data':'QUJD'}},"
                    + "{'type':'text','text':'See'}]"));
    assertThat(captureRequest(GEMINI).parseJson().at("/contents/0/parts"))
        .isEqualTo(
            parseJson(
                ("[{'fileData':{'mimeType':'image/png','fileUri':" + imageUrl + "}},")
                    + "{'inlineData':{'mimeType':'image/jpeg','data':'QUJD'}},{'text':'See'}]"));
  }

  /** A backtracking pattern would need hours for this URL. */
  @Test
  void omitsLargeDataUrlWithoutPayload() {
    Attachment malformed = Attachment.of("image", null, "data:" + "a".repeat(1_500_000), null);
    request.messages(List.of(ChatMessage.of(Role.USER, "See", List.of(malformed))));

    assertThat(captureRequest(OPENAI).parseJson().at("/messages/0/content").asText())
        .isEqualTo("See");
  }

  @ParameterizedTest
  @EnumSource
  void omitsImagesWhenDisabled(ProviderType type) {
    settings.images(false);
    request.messages(List.of(ChatMessage.of(Role.USER, "See", ATTACHMENTS)));

    assertThat(captureRequest(type).getText()).contains("See").doesNotContain("cat.png", "QUJD");
  }

  @Test
  void appliesParamsAsMergePatch() {
    request.schema(parseJson("{'type':'string'}"));
    settings.params(
        parseJson("{'generationConfig':{'topK':3,'responseJsonSchema':null},'labels':[1]}"));

    RecordedRequest recorded = captureRequest(GEMINI);

    assertThat(recorded.parseJson().path("generationConfig"))
        .isEqualTo(parseJson("{'responseMimeType':'application/json','topK':3}"));
    assertThat(recorded.parseJson().path("labels")).isEqualTo(parseJson("[1]"));
  }
}
