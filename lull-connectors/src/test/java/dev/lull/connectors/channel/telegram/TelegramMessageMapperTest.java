package dev.lull.connectors.channel.telegram;

import static dev.lull.connectors.testing.JsonFixtures.parseObject;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lull.Attachment;
import dev.lull.Message;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TelegramMessageMapperTest {
  static Stream<Arguments> listMessages() {
    return Stream.of(
        arguments(
            "'text':'ok?','reply_to_message':{'from':{'id':2,'first_name':'Amir'},'text':'a\\nb'}",
            "[Reply to Amir]\n> a\n> b\nok?"),
        arguments(
            "'text':'why?','quote':{'text':'b'},'reply_to_message':{'from':{'id':7},'text':'a b'}",
            "[Reply to the assistant]\n> b\nwhy?"),
        arguments("'text':'hi','reply_to_message':{'forum_topic_created':{}}", "hi"),
        arguments(
            "'text':'true?','quote':{'text':'q'},'external_reply':{'origin':{'chat':{'title':'News'}}}",
            "[Reply to News]\n> q\ntrue?"),
        arguments("'text':'nice','reply_to_story':{}", "[Reply to a story]\nnice"),
        arguments(
            "'text':'a','forward_origin':{'sender_user_name':'Lan'}", "[Forwarded from Lan]\n> a"),
        arguments(
            "'text':'😀 this page!','entities':[{'type':'text_link','offset':3,'length':9,'url':'https://a.example'}]",
            "😀 this page (https://a.example)!"),
        arguments(
            "'location':{'latitude':1,'longitude':2},'venue':{'title':'Shop','address':'Main St'}",
            "[Location: 1, 2, Shop, Main St]"),
        arguments(
            "'location':{'latitude':1,'longitude':2,'live_period':60}", "[Location: 1, 2, live]"),
        arguments("'contact':{'first_name':'Bob','phone_number':'+1'}", "[Contact: Bob +1]"),
        arguments("'poll':{'question':'When?','options':[{'text':'Now'}]}", "[Poll: When?]\n- Now"),
        arguments(
            "'checklist':{'title':'T','tasks':[{'text':'a','completion_date':5},{'text':'b'}]}",
            "[Checklist: T]\n- [x] a\n- [ ] b"),
        arguments("'dice':{'emoji':'🎲','value':6}", "[Dice: 🎲, 6]"),
        arguments("'game':{'title':'Go'}", "[Game: Go]"),
        arguments(
            "'invoice':{'title':'Tea','currency':'USD','total_amount':145}",
            "[Invoice: Tea, 1.45 USD]"),
        arguments("'successful_payment':{'currency':'XTR','total_amount':50}", "[Payment: 50 XTR]"),
        arguments(
            "'web_app_data':{'button_text':'Book','data':'day=2'}", "[Form response: Book, day=2]"),
        arguments(
            "'users_shared':{'users':[{'user_id':3,'first_name':'Eve'}]}",
            "[Shared user: Eve, id 3]"),
        arguments("'chat_shared':{'chat_id':4,'title':'Team'}", "[Shared chat: Team, id 4]"),
        arguments("'audio':{'file_id':'A','performer':'P','title':'T'}", "[Audio: P, T]"),
        arguments("'sticker':{'file_id':'S','emoji':'👍'}", "👍"),
        arguments(
            "'text':'a','reply_markup':{'inline_keyboard':[[{'text':'Yes'},{'text':'No'}]]}",
            "a\n[Buttons: Yes, No]"),
        arguments(
            "'rich_message':{'blocks':[{'text':['a ',{'text':'b','url':'u'}]},{'items':[{'label':'1.','blocks':[{'text':'c'}]}]},{'cells':[[{'text':'d'},{'text':'e'}]]}]}",
            "a b (u)\n1. c\nd | e"),
        arguments("'caption':'a','paid_media':{}", "a\n[Unsupported message: paid_media]"),
        arguments("'date':1,'story':{}", "[Unsupported message: story]"),
        arguments("'date':1", "[Unsupported message]"));
  }

  @ParameterizedTest
  @MethodSource("listMessages")
  void readsVisibleContent(String fields, String expectedText) {
    assertThat(readMessage(fields).text()).isEqualTo(expectedText);
    assertThat(TelegramMessageMapper.isServiceMessage(parseObject(fields))).isFalse();
  }

  @Test
  void attachesPhotoOfRepliedMessage() {
    Message message =
        readMessage("'text':'what is this?','reply_to_message':{'photo':[{'file_id':'P'}]}");

    assertThat(message.attachments()).map(Attachment::url).containsExactly("telegram:P");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new_chat_members",
        "left_chat_member",
        "pinned_message",
        "group_chat_created",
        "forum_topic_closed",
        "video_chat_started",
        "migrate_to_chat_id",
        "message_auto_delete_timer_changed",
        "write_access_allowed"
      })
  void recognizesServiceMessage(String field) {
    assertThat(TelegramMessageMapper.isServiceMessage(parseObject("'" + field + "':{}"))).isTrue();
  }

  private static Message readMessage(String fields) {
    return TelegramMessageMapper.readMessage(
        parseObject("'message_id':1," + fields), "7", List.of());
  }
}
