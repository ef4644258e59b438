package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static dev.lull.server.channel.FakeWhatsAppServer.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Message;
import dev.lull.connectors.internal.http.HttpResult;
import java.util.List;
import org.junit.jupiter.api.Test;

class WhatsAppTest extends AbstractChannelTest {
  private final FakeWhatsAppServer whatsApp = environment.whatsApp;

  @Test
  void requiresVerifyTokenInHandshake() {
    assertThat(sendHandshake(FakeWhatsAppServer.VERIFY_TOKEN).getText()).isEqualTo("1158201444");
    assertThat(sendHandshake("guess").getStatus()).isEqualTo(401);
  }

  @Test
  void storesValidMessagesOfBatchWithInvalidOne() {
    TestConversation ada = environment.createConversation(whatsApp);
    TestConversation bob = environment.createConversation(whatsApp);
    Runnable release = environment.model.holdAnswers(ada.id);
    JsonNode invalid = whatsApp.createTextMessage(ada.id, 9, "no id").without("id");
    JsonNode earlier = whatsApp.createTextMessage(ada.id, 1, "one").put("timestamp", "1700000000");
    ada.deliverEvent(
        whatsApp.createBatch(
            whatsApp.createEntry(
                NUMBER, "messages", whatsApp.createTextMessage(ada.id, 2, "two"), invalid),
            whatsApp.createEntry(
                NUMBER, "messages", whatsApp.createTextMessage(bob.id, 1, "hi"), earlier)));
    release.run();

    assertThat(ada.awaitReplies()).containsExactly("re: one|two");
    assertThat(bob.awaitReplies()).containsExactly("re: hi");
  }

  @Test
  void answersUserWithoutPhoneNumber() {
    TestConversation conversation =
        environment.createConversation(whatsApp).withId("KE.1349120865");
    conversation.deliverEvent(
        whatsApp.createSingleMessageBatch(whatsApp.createTextMessage(conversation.id, 1, "hi")));

    assertThat(conversation.awaitReplies()).containsExactly("re: hi");
  }

  @Test
  void convertsButtonLocationAndContactToText() {
    TestConversation conversation = environment.createConversation(whatsApp);
    Runnable release = environment.model.holdAnswers(conversation.id);
    JsonNode button = formatJson("{'type':'button_reply','button_reply':{'title':'Yes'}}");
    JsonNode location = formatJson("{'latitude':52.52,'longitude':13.4}");
    JsonNode cards =
        formatJson("{'a':[{'name':{'formatted_name':'Bob'},'phones':[{'phone':'+1 5'}]}]}");
    conversation.deliverEvent(
        whatsApp.createSingleMessageBatch(
            whatsApp.createMessage(conversation.id, 1, "interactive", button)));
    conversation.deliverEvent(
        whatsApp.createSingleMessageBatch(
            whatsApp.createMessage(conversation.id, 2, "location", location)));
    conversation.deliverEvent(
        whatsApp.createSingleMessageBatch(
            whatsApp.createMessage(conversation.id, 3, "contacts", cards.get("a"))));
    release.run();

    assertThat(conversation.awaitReplies())
        .containsExactly("re: Yes|[Location: 52.52, 13.4]|[Contact: Bob +1 5]");
  }

  @Test
  void createsDeadLetterOutsideServiceWindow() {
    TestConversation conversation = environment.createConversation(whatsApp);
    conversation.postAction("replies", formatJson("{'id':'s1','text':'Still there?'}"));

    waitUntil("a dead letter", () -> !conversation.getDeadLetters().isEmpty());
    assertThat(conversation.getDeadLetters().get(0).reason()).contains("131047");
  }

  @Test
  void includesQuotedMessageOfUserOrBot() {
    TestConversation conversation = environment.createConversation(whatsApp);
    conversation.sendText(1, "hi");
    FakeChatServer.Post reply = conversation.getLastPost();
    conversation.deliverEvent(whatsApp.createEchoEvent(conversation.userId, reply));

    List<String> quotedIds =
        List.of("wamid." + conversation.id + ".1", "wamid.out" + reply.messageId, "unknown");
    for (int index = 0; index < quotedIds.size(); index++) {
      JsonNode context = formatJson("{'id':'%s'}", quotedIds.get(index));
      conversation.deliverEvent(
          whatsApp.createSingleMessageBatch(
              whatsApp
                  .createTextMessage(conversation.id, 2 + index, "why?")
                  .set("context", context)));
    }

    assertThat(conversation.getStoredTexts())
        .contains(
            "[Reply to an earlier message]\n> hi\nwhy?",
            "[Reply to the assistant]\n> re: hi\nwhy?",
            "[Reply to an earlier message]\nwhy?");
  }

  @Test
  void pausesBotWhenStaffReplyInBusinessApp() {
    TestConversation conversation = environment.createConversation(whatsApp);
    JsonNode echo =
        whatsApp.createTextMessage("15550000", 1, "Grace here").put("to", conversation.id);

    conversation.deliverEvent(
        whatsApp.createBatch(whatsApp.createEntry(NUMBER, "message_echoes", echo)));

    assertThat(conversation.isPaused()).isTrue();
    assertThat(conversation.getView().messages())
        .map(Message::role)
        .containsExactly(Message.Role.STAFF);
    assertThat(conversation.awaitReplies()).isEmpty();
  }

  @Test
  void ignoresStatusOfMessageThatLullDidNotSend() {
    TestConversation conversation = environment.createConversation(whatsApp);
    for (String correlationId : List.of("campaign-7", "reply_unknown.0")) {
      JsonNode request = formatJson("{'biz_opaque_callback_data':'%s'}", correlationId);
      conversation.deliverEvent(
          whatsApp.createStatus(new FakeChatServer.Post(conversation.id, "", request), "failed"));
    }

    assertThat(conversation.getDeadLetters()).isEmpty();
  }

  private HttpResult sendHandshake(String token) {
    String query = "?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token=" + token;
    return environment.sendRequest(environment.createRequest("GET", "/channels/whatsapp" + query));
  }
}
