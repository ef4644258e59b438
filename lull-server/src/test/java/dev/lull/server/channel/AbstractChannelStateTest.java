package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.view.DeadLetter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Related events reach different server instances, which share only the database. */
abstract class AbstractChannelStateTest extends AbstractChannelTest {

  /** Sends later requests to a server that did not handle the earlier ones. */
  abstract void changeServer();

  @Test
  void mergesSlackMentionsAndKeepsHistoryInEachThread() {
    FakeSlackServer slack = environment.slack;
    TestConversation root = environment.createConversation(slack).withId("C1:" + slack.formatTs(1));
    Runnable release = environment.model.holdAnswers(root.id);
    root.deliverEvent(slack.createEnvelope(slack.createMessage("C1", 1, "<@UBOT> hi")));
    changeServer();
    ObjectNode second = slack.createEnvelope(slack.createMessage("C1", 2, "<@UBOT> order 7"));
    root.deliverEvent(second);
    root.deliverEvent(slack.createEnvelope(slack.createMessage("C1", 3, "<@UBOT> is late")));
    release.run();
    root.awaitReplies();

    changeServer();
    root.deliverEvent(second);
    root.deliverEvent(
        slack.createEnvelope(
            slack.createMessage("C1", 4, "when?").put("thread_ts", slack.formatTs(3))));

    assertThat(root.awaitReplies())
        .containsExactly("re: @assistant hi|@assistant order 7|@assistant is late");
    assertThat(slack.getVisibleTexts("C1:" + slack.formatTs(2))).isEmpty();
    assertThat(slack.getVisibleTexts("C1:" + slack.formatTs(3))).containsExactly("re: when?");
    assertThat(root.getLastPrompt()).contains("order 7");
  }

  @Test
  void keepsTelegramAlbumItemsBeforeAndAfterCaption() {
    FakeTelegramServer telegram = environment.telegram;
    TestConversation group = environment.createConversation(telegram).withId("-1");
    ObjectNode captioned = telegram.createPhotoEvent(-1, 2, "@lull_bot which?", "P2");
    captioned
        .with("message")
        .putArray("caption_entities")
        .add(formatJson("{'type':'mention','offset':0,'length':9}"));
    ObjectNode first = telegram.createPhotoEvent(-1, 1, "", "P1");
    group.deliverEvent(first);
    assertThat(group.getStoredTexts()).isEmpty();
    group.deliverEvent(captioned);

    changeServer();
    group.deliverEvent(first);
    group.deliverEvent(telegram.createPhotoEvent(-1, 3, "", "P3"));

    assertThat(group.getView().messages())
        .flatMap(Message::attachments)
        .map(Attachment::url)
        .containsExactly("telegram:P1", "telegram:P2", "telegram:P3");
  }

  @Test
  void resumesBotAfterChatwootStatusReturnsToPending() {
    TestConversation conversation = environment.createConversation(environment.chatwoot);
    conversation.deliverEvent(environment.chatwoot.setStatus(conversation.userId, "open"));

    changeServer();
    environment.chatwoot.setStatus(conversation.userId, "pending");
    conversation.sendText(1, "hi");

    assertThat(conversation.awaitReplies()).containsExactly("re: hi");
    assertThat(environment.chatwoot.getStatus(conversation.userId)).isEqualTo("pending");
  }

  @Test
  void recordsLateFailureAsDeadLetterAndIgnoresItsRepeatAfterRedrive() {
    Map<TestConversation, JsonNode> failures = new HashMap<>();
    for (TestConversation conversation :
        List.of(
            environment.createConversation(environment.whatsApp),
            environment.createConversation(environment.chatwoot))) {
      conversation.sendText(1, "hi");
      FakeChatServer.Post post = conversation.getLastPost();
      failures.put(
          conversation,
          conversation.service == environment.whatsApp
              ? environment.whatsApp.createStatus(post, "failed")
              : environment.chatwoot.createFailure(conversation.userId, post));
    }

    changeServer();

    failures.forEach(
        (conversation, failure) -> {
          conversation.deliverEvent(failure);
          conversation.sendText(2, "hello?");
          conversation.awaitReplies();
          assertThat(conversation.getLastPrompt()).doesNotContain("re: hi");
          assertThat(conversation.getDeadLetters())
              .singleElement()
              .extracting(DeadLetter::reason)
              .asString()
              .containsAnyOf("131026", "551");

          StubHttpServer.awaitResult(
              environment
                  .getLull()
                  .deadLetters()
                  .redrive(conversation.getDeadLetters().get(0).id()));
          waitUntil(
              "the redriven reply",
              () -> conversation.service.getVisibleTexts(conversation.id).size() == 3);
          conversation.deliverEvent(failure);
          assertThat(conversation.getDeadLetters()).isEmpty();
        });
  }
}
