package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.Message;
import dev.lull.connectors.internal.channel.MessageContent;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ChatwootMessageMapperTest {
  static Stream<Arguments> listMessages() {
    return Stream.of(
        arguments(
            "'content':'hi','content_attributes':{'email':{'subject':'Order 7'}}",
            "[Subject: Order 7]\nhi"),
        arguments(
            "'content':'hi','content_attributes':{'referral':{'headline':'Sale'}}",
            "[Opened from an ad: Sale]\nhi"),
        arguments(
            "'content':'hi','content_attributes':{'image_type':'ig_story_reply'}",
            "[Reply to a story]\nhi"),
        arguments(
            "'content_attributes':{'whatsapp_flow_response':{'response_json':{'day':2}}}",
            "[Form response: {\"day\":2}]"),
        arguments(
            "'attachments':[{'file_type':'location','coordinates_lat':1,'coordinates_long':2,'fallback_title':'Shop'}]",
            "[Location: 1, 2, Shop]"),
        arguments(
            "'attachments':[{'file_type':'contact','fallback_title':'+1','meta':{'firstName':'Bob'}}]",
            "[Contact: Bob +1]"),
        arguments(
            "'attachments':[{'file_type':'fallback','fallback_title':'Post','data_url':'u'}]",
            "[Shared content: Post, u]"),
        arguments(
            "'attachments':[{'file_type':'audio','data_url':'u','transcribed_text':'Hello'}]",
            "[Transcript: Hello]"),
        arguments("'content':null", "[Unsupported message]"));
  }

  @ParameterizedTest
  @MethodSource("listMessages")
  void readsVisibleContent(String fields, String expectedText) {
    Message message =
        ChatwootMessageMapper.readMessage(parseObject("'id':1," + fields), new MessageContent());

    assertThat(message.text()).isEqualTo(expectedText);
  }
}
