package dev.lull.internal.config;

import static dev.lull.fixtures.LullAssertions.assertRejected;
import static dev.lull.internal.util.JsonFixtures.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ChatMessage.Role;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenAiMessageParserTest {
  @Test
  void parsesEveryRole() {
    JsonNode request =
        parseJson(
            "{'messages':[{'role':'system','content':'a'},{'role':'developer','content':'b'},"
                + "{'role':'user','content':'c'},{'role':'assistant','content':null},"
                + "{'role':'tool','content':'d'},{'role':'function'}]}");

    assertThat(OpenAiMessageParser.parseMessages(request))
        .containsExactly(
            ChatMessage.of(Role.SYSTEM, "a"),
            ChatMessage.of(Role.SYSTEM, "b"),
            ChatMessage.of(Role.USER, "c"),
            ChatMessage.of(Role.ASSISTANT, ""),
            ChatMessage.of(Role.USER, "d"),
            ChatMessage.of(Role.USER, ""));
  }

  @Test
  void parsesTextAndImageParts() {
    JsonNode request =
        parseJson(
            "{'messages':[{'role':'user','content':[{'type':'text','text':'a'},"
                + "{'type':'image_url','image_url':{'url':'data:image/png;base64,AA'}},"
                + "{'type':'image_url','image_url':'https://example.com/a'},"
                + "{'type':'text','text':'b'}]}]}");
    List<Attachment> images =
        List.of(
            Attachment.of("image", "image/png", "data:image/png;base64,AA", null),
            Attachment.of("image", null, "https://example.com/a", null));

    assertThat(OpenAiMessageParser.parseMessages(request))
        .containsExactly(ChatMessage.of(Role.USER, "a\nb", images));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{}|messages must",
        "{'messages':[]}|messages must",
        "{'messages':['a']}|messages[0] must be an object",
        "{'messages':[{}]}|messages[0].role must",
        "{'messages':[{'role':'robot'}]}|robot",
        "{'messages':[{'role':'user','content':1}]}|messages[0].content must",
        "{'messages':[{'role':'user','content':[{'type':'text'}]}]}|content[0].text must",
        "{'messages':[{'role':'user','content':[{'type':'image_url'}]}]}|content[0].image_url must",
        "{'messages':[{'role':'user','content':[{'type':'input_audio'}]}]}|input_audio"
      })
  void reportsPathOfMalformedField(String request, String expectedMessage) {
    assertRejected(() -> OpenAiMessageParser.parseMessages(parseJson(request)))
        .hasMessageContaining(expectedMessage);
  }
}
