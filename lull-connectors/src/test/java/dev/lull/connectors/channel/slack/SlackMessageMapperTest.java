package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.Attachment;
import dev.lull.Message;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SlackMessageMapperTest {
  static Stream<Arguments> listMessages() {
    String richText =
        "{'type':'rich_text','elements':[{'type':'rich_text_section','elements':[{'type':'text','text':'a '},{'type':'link','url':'u','text':'b'}]}]}";
    return Stream.of(
        arguments(
            "'text':'see','attachments':[{'is_share':true,'author_name':'Amir','text':'a &amp; b'}]",
            "see\n[Forwarded from Amir]\n> a & b"),
        arguments(
            "'attachments':[{'is_msg_unfurl':true,'message_blocks':[{'message':{'blocks':["
                + richText
                + "]}}]}]",
            "[Forwarded]\n> a b (u)"),
        arguments(
            "'attachments':[{'from_url':'u','title':'T','text':'D','fields':[{'title':'K','value':'V'}]}]",
            "[Preview of u]\n> T\n> D\n> K: V"),
        arguments("'attachments':[{'fallback':'F'}]", "[Attachment]\n> F"),
        arguments("'text':'a <u|b>','blocks':[" + richText + "]", "a b (u)"),
        arguments(
            "'text':'t','blocks':[{'type':'table','rows':[[{'type':'raw_text','text':'c'},"
                + richText
                + "]]}]",
            "t\nc | a b (u)"),
        arguments(
            "'blocks':[{'type':'section','text':{'type':'mrkdwn','text':'<@UBOT> hi'}}]",
            "@assistant hi"),
        arguments(
            "'files':[{'id':'F','transcription':{'preview':{'content':'Hello'}}}]",
            "[Transcript: Hello]"),
        arguments(
            "'files':[{'id':'F','mode':'snippet','preview':'x = 1'}]", "[File preview: x = 1]"),
        arguments("'files':[{'id':'F','mode':'hidden_by_limit'}]", "[Unavailable file]"),
        arguments("'text':''", "[Unsupported message]"));
  }

  @ParameterizedTest
  @MethodSource("listMessages")
  void readsVisibleContent(String fields, String expectedText) {
    assertThat(readMessage(fields).text()).isEqualTo(expectedText);
  }

  @Test
  void attachesFileOfForwardedMessage() {
    Message message = readMessage("'attachments':[{'is_share':true,'files':[{'id':'F'}]}]");

    assertThat(message.attachments()).map(Attachment::url).containsExactly("slack:F");
  }

  private static Message readMessage(String fields) {
    return new SlackMessageMapper("UBOT").readMessage(parseObject(fields), "1.0");
  }
}
