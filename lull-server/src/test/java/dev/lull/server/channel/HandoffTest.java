package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.connectors.testing.RecordedRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandoffTest extends AbstractChannelTest {

  @Override
  void addBots() {
    String notify = ", notify: [{to: team, events: [conversation.paused, message.received]}]";
    environment.addBot("watched", "own", environment.telegram.formatChannelConfig(""), notify);
    environment.addBot(
        "forgetful", "own", environment.telegram.formatChannelConfig(""), ", resume_after: 200ms");
  }

  @ForEachService
  void discardsTurnAndRejectsPinAfterStaffReply(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    Runnable release = environment.model.holdAnswers(conversation.id);
    conversation.sendText(1, "refund, please");
    conversation.awaitModelCall();

    assertThat(
            conversation
                .postAction("replies", formatJson("{'id':'s1','text':'Grace here'}"))
                .getStatus())
        .isEqualTo(202);
    String pinPath =
        "/v1/turns/"
            + environment.model.getLastRequest(conversation.id).path("id").asText()
            + "/pin";
    assertThat(
            environment
                .sendRequest(
                    environment
                        .createRequest("POST", pinPath)
                        .setBearerToken(TestEnvironment.TOKEN)
                        .setJsonBody(formatJson("{'attempt':1}")))
                .getStatus())
        .isEqualTo(409);
    release.run();
    waitUntil("the person's reply", () -> !service.getVisibleTexts(conversation.id).isEmpty());
    assertThat(conversation.awaitReplies()).containsExactly("Grace here");
    assertThat(conversation.isPaused()).isTrue();
  }

  @Test
  void notifiesDestinationWhilePaused() {
    TestConversation conversation = environment.createConversation(environment.telegram, "watched");
    environment.model.setNextAnswer(
        conversation.id, formatJson("{'output':'One moment','pause':true}"));
    conversation.sendText(1, "a human, please");
    waitUntil("the pause", conversation::isPaused);
    conversation.sendText(2, "hello?");

    waitUntil("three events", () -> environment.model.server.getRequests("/team").size() == 3);
    List<JsonNode> events =
        environment.model.server.getRequests("/team").stream()
            .map(RecordedRequest::parseJson)
            .collect(toList());
    assertThat(events)
        .map(event -> event.path("type").asText())
        .containsExactly("message.received", "conversation.paused", "message.received");
    assertThat(events.get(1).at("/data/by").asText()).isEqualTo("bot");
    assertThat(events.get(2).at("/data/paused").asBoolean()).isTrue();
    assertThat(events.get(2).at("/data/message/text").asText()).isEqualTo("hello?");
    assertThat(listPausedConversations("watched")).containsExactly(conversation.id);

    conversation.postAction("resume", formatJson("{}"));
    conversation.sendText(3, "thanks");
    assertThat(conversation.awaitReplies()).containsExactly("One moment", "re: thanks");
    assertThat(listPausedConversations("watched")).isEmpty();
  }

  @Test
  void resumesAfterConfiguredDuration() {
    TestConversation conversation =
        environment.createConversation(environment.telegram, "forgetful");
    conversation.sendText(1, "hi");
    conversation.awaitReplies();
    assertThat(conversation.postAction("pause", formatJson("{}")).getStatus()).isEqualTo(200);

    waitUntil("the resume", () -> !conversation.isPaused());
    conversation.sendText(2, "anyone?");
    assertThat(conversation.awaitReplies()).containsExactly("re: hi", "re: anyone?");
  }

  private List<String> listPausedConversations(String bot) {
    String path = "/v1/bots/" + bot + "/conversations?paused=true";
    return environment
        .sendRequest(environment.createRequest("GET", path).setBearerToken(TestEnvironment.TOKEN))
        .parseJson()
        .findValuesAsText("conversation");
  }
}
