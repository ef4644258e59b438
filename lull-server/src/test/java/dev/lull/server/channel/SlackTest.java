package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Message;
import dev.lull.connectors.testing.StubHttpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlackTest extends AbstractChannelTest {
  private final FakeSlackServer slack = environment.slack;

  @Override
  void addBots() {
    environment.addBot(
        "chatty", "own", slack.formatChannelConfig(", groups: all, threads: false"), "");
  }

  @Test
  void returnsChallengeInHandshake() {
    ObjectNode verification = formatJson("{'type':'url_verification','challenge':'3eZbrw1a'}");

    assertThat(environment.deliverEvent(slack, "slack", verification).getText())
        .isEqualTo("3eZbrw1a");
  }

  @Test
  void deduplicatesMessageAndAppMentionEvents() {
    TestConversation thread =
        environment.createConversation(slack).withId("C1:" + slack.formatTs(1));
    ObjectNode mention = slack.createMessage("C1", 1, "<@UBOT> hi");
    thread.deliverEvent(slack.createEnvelope(mention));
    thread.awaitReplies();
    thread.deliverEvent(
        slack.createEnvelope(mention.put("type", "app_mention").without("channel_type")));

    assertThat(thread.awaitReplies()).containsExactly("re: @assistant hi");
  }

  @Test
  void storesOnlyAddressedMessagesInChannel() {
    TestConversation thread =
        environment.createConversation(slack).withId("C2:" + slack.formatTs(1));
    thread.deliverEvent(slack.createEnvelope(slack.createMessage("C2", 1, "<@UBOTANIST> lunch?")));
    thread.deliverEvent(
        slack.createEnvelope(
            slack.createMessage("C2", 2, "sure").put("thread_ts", slack.formatTs(1))));
    assertThat(thread.getStoredTexts()).isEmpty();

    thread.deliverEvent(
        slack.createEnvelope(
            slack.createMessage("C2", 3, "<@UBOT> where?").put("thread_ts", slack.formatTs(1))));
    assertThat(thread.awaitReplies()).containsExactly("re: @assistant where?");
  }

  @Test
  void answersAllMessagesAtTopLevelWhenConfigured() {
    TestConversation channel = environment.createConversation(slack, "chatty").withId("C3");
    Runnable release = environment.model.holdAnswers(channel.id);
    channel.deliverEvent(slack.createEnvelope(slack.createMessage("C3", 2, "anyone?")));
    channel.deliverEvent(
        slack.createEnvelope(slack.createMessage("C3", 1, "hello").put("user", "U2")));
    release.run();

    assertThat(channel.awaitReplies()).containsExactly("re: hello|anyone?");
  }

  @Test
  void doesNotAnswerAgainWhenMessageGainsThread() {
    TestConversation conversation = environment.createConversation(slack);
    conversation.sendText(1, "see <https://a.example>");
    conversation.awaitReplies();
    ObjectNode parent = slack.createMessage(conversation.id, 1, "see <https://a.example>");
    conversation.deliverEvent(
        slack.createChangedEvent(conversation.id, parent.put("thread_ts", slack.formatTs(1))));

    assertThat(conversation.awaitReplies()).containsExactly("re: see https://a.example");
    assertThat(conversation.withId(conversation.id + ":" + slack.formatTs(1)).getStoredTexts())
        .isEmpty();
  }

  @Test
  void answersOnceWhenEditAddsMention() {
    TestConversation thread =
        environment.createConversation(slack).withId("C4:" + slack.formatTs(1));
    thread.deliverEvent(slack.createEnvelope(slack.createMessage("C4", 1, "help")));
    ObjectNode edited =
        slack.createMessage("C4", 1, "<@UBOT> help").set("edited", formatJson("{}"));
    thread.deliverEvent(slack.createChangedEvent("C4", edited.deepCopy()));
    thread.deliverEvent(slack.createEnvelope(edited.put("type", "app_mention")));

    assertThat(thread.awaitReplies()).containsExactly("re: @assistant help");
  }

  @Test
  void answersFollowUpWithoutMentionUnlessItAddressesAnotherUser() {
    TestConversation thread =
        environment.createConversation(slack).withId("C5:" + slack.formatTs(1));
    thread.deliverEvent(slack.createEnvelope(slack.createMessage("C5", 1, "<@UBOT> hi")));
    thread.awaitReplies();

    thread.deliverEvent(
        slack.createEnvelope(
            slack.createMessage("C5", 2, "<@U2> look").put("thread_ts", slack.formatTs(1))));
    thread.deliverEvent(
        slack.createEnvelope(
            slack.createMessage("C5", 3, "and then?").put("thread_ts", slack.formatTs(1))));

    assertThat(thread.awaitReplies()).containsExactly("re: @assistant hi", "re: and then?");
  }

  @Test
  void startsNewThreadForAnotherUserAndAfterReply() {
    TestConversation first =
        environment.createConversation(slack).withId("C6:" + slack.formatTs(1));
    Runnable release = environment.model.holdAnswers(first.id);
    first.deliverEvent(slack.createEnvelope(slack.createMessage("C6", 1, "<@UBOT> a")));
    first.deliverEvent(
        slack.createEnvelope(slack.createMessage("C6", 2, "<@UBOT> b").put("user", "U2")));
    release.run();
    first.awaitReplies();
    first.deliverEvent(slack.createEnvelope(slack.createMessage("C6", 3, "<@UBOT> c")));

    assertThat(first.awaitReplies()).containsExactly("re: @assistant a");
    assertThat(first.withId("C6:" + slack.formatTs(2)).awaitReplies())
        .containsExactly("re: @assistant b");
    assertThat(first.withId("C6:" + slack.formatTs(3)).awaitReplies())
        .containsExactly("re: @assistant c");
  }

  @Test
  void appliesEditAndDeletionToMergedMentions() {
    TestConversation root = environment.createConversation(slack).withId("C7:" + slack.formatTs(1));
    Runnable release = environment.model.holdAnswers(root.id);
    ObjectNode first = slack.createMessage("C7", 1, "<@UBOT> a");
    root.deliverEvent(slack.createEnvelope(first));
    root.deliverEvent(slack.createEnvelope(slack.createMessage("C7", 2, "<@UBOT> b")));

    root.deliverEvent(
        slack.createChangedEvent(
            "C7", slack.createMessage("C7", 2, "c").set("edited", formatJson("{}"))));
    ObjectNode tombstone =
        slack.createChangedEvent("C7", formatJson("{'subtype':'tombstone','user':'USLACKBOT'}"));
    tombstone.with("event").set("previous_message", first);
    root.deliverEvent(tombstone);
    release.run();

    assertThat(root.awaitReplies()).isEmpty();
    assertThat(slack.getVisibleTexts("C7:" + slack.formatTs(2))).containsExactly("re: c");
  }

  @Test
  void mergesConcurrentMentionsAndTheirDuplicateEvents() {
    TestConversation conversation = environment.createConversation(slack);
    List<String> threadIds =
        IntStream.rangeClosed(1, 4).mapToObj(id -> "C8:" + slack.formatTs(id)).collect(toList());
    List<Runnable> releases =
        threadIds.stream().map(environment.model::holdAnswers).collect(toList());
    List<CompletableFuture<Void>> requests = new ArrayList<>();
    for (int id = 1; id <= 4; id++) {
      for (String type : List.of("message", "app_mention")) {
        ObjectNode event =
            slack.createEnvelope(slack.createMessage("C8", id, "<@UBOT> " + id).put("type", type));
        requests.add(
            CompletableFuture.runAsync(
                () -> conversation.deliverEvent(event), task -> new Thread(task).start()));
      }
    }
    requests.forEach(CompletableFuture::join);
    releases.forEach(Runnable::run);

    waitUntil("the reply", () -> !slack.getVisibleTexts(threadIds.get(0)).isEmpty());
    assertThat(threadIds)
        .flatMap(slack::getVisibleTexts)
        .containsExactly("re: @assistant 1|@assistant 2|@assistant 3|@assistant 4");
  }

  @Test
  void continuesThreadThatHasNoStoredRoot() {
    TestConversation thread =
        environment.createConversation(slack).withId("C9:" + slack.formatTs(1));
    StubHttpServer.awaitResult(
        environment
            .getLull()
            .conversation("slack", thread.id)
            .post(Message.of(slack.formatTs(1), "@assistant hi")));
    thread.awaitReplies();

    thread.deliverEvent(slack.createEnvelope(slack.createMessage("C9", 1, "<@UBOT> hi")));
    thread.deliverEvent(
        slack.createEnvelope(
            slack.createMessage("C9", 2, "more").put("thread_ts", slack.formatTs(1))));

    assertThat(thread.awaitReplies()).containsExactly("re: @assistant hi", "re: more");
  }

  @Test
  void addsLinkPreviewWithoutDiscardingTurn() {
    TestConversation conversation = environment.createConversation(slack);
    Runnable release = environment.model.holdAnswers(conversation.id);
    conversation.sendText(1, "see this");
    conversation.awaitModelCall();

    ObjectNode unfurled = slack.createMessage(conversation.id, 1, "see this");
    unfurled.putArray("attachments").add(formatJson("{'from_url':'u','title':'Docs'}"));
    conversation.deliverEvent(slack.createChangedEvent(conversation.id, unfurled));
    release.run();

    assertThat(conversation.awaitReplies()).containsExactly("re: see this");
    assertThat(conversation.getStoredTexts()).startsWith("see this\n[Preview of u]\n> Docs");
  }
}
