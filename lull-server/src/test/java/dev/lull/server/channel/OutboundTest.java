package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lull.Json;
import dev.lull.connectors.testing.StubHttpServer;
import dev.lull.internal.util.JsonCodec;
import dev.lull.server.channel.FakeChatServer.SendBehavior;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutboundTest extends AbstractChannelTest {

  @Override
  void addBots() {
    environment.addBot(
        "resending", "own", environment.telegram.formatChannelConfig(", when_unsure: resend"), "");
    getServices()
        .forEach(
            service ->
                environment.addBot(
                    service + "-plain", "own", service.formatChannelConfig(", format: plain"), ""));
  }

  @ForEachService
  void escapesMarkupInReply(FakeChatServer service) {
    String text = "<!channel> 1 < 2 & *a_b <https://x.example|my bank> {{contact.email}} {% raw %}";
    TestConversation conversation = environment.createConversation(service);
    triggerReply(conversation, text);

    assertThat(conversation.awaitReplies()).containsExactly(text);
  }

  @Test
  void rendersMarkdownForEachService() {
    List<TestConversation> conversations = createConversations();
    conversations.forEach(
        conversation ->
            triggerReply(conversation, "😀 **Pay** [here](https://x.example)\n```sh\nls\n```"));

    assertThat(conversations)
        .flatMap(TestConversation::awaitReplies)
        .containsExactly(
            "😀 Pay here (https://x.example)\n\nls",
            "😀 *Pay* here (https://x.example)\n\n```\nls\n```",
            "😀 *Pay* here (https://x.example)\n\n```\nls\n```",
            "😀 **Pay** here (https://x.example)\n```sh\nls\n```");
    assertThat(conversations.get(0).getLastPost().request.path("entities"))
        .containsExactly(
            FakeChatServer.formatJson("{'type':'bold','offset':3,'length':3}"),
            FakeChatServer.formatJson("{'type':'pre','offset':33,'length':2,'language':'sh'}"));
  }

  @ForEachService
  void sendsTextAsWrittenInPlainFormat(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service, service + "-plain");
    triggerReply(conversation, "# **a** <!channel> `b`");

    assertThat(conversation.awaitReplies()).containsExactly("# **a** <!channel> `b`");
    assertThat(conversation.getLastPost().request.path("mrkdwn").asBoolean()).isFalse();
  }

  @ForEachService
  void fitsPartsThatGrowWhenRendered(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    triggerReply(conversation, "|Long column header|\n|-|\n" + "|§ & {{|\n".repeat(450));

    assertThat(String.join("", conversation.awaitReplies()).replaceAll("[^§]", "")).hasSize(450);
    assertThat(conversation.awaitReplies())
        .allMatch(part -> part.length() <= service.getMaxChars());
  }

  @Test
  void resendsOnlyThrottledPartAfterRetryDelay() {
    List<TestConversation> conversations = createConversations();
    String first = "😀 one. ".repeat(400).strip();
    String second = "Two & two. ".repeat(250).strip();
    for (TestConversation conversation : conversations) {
      conversation.service.setSendBehaviors(
          conversation.userId, SendBehavior.POSTED, SendBehavior.THROTTLED);
      triggerReply(conversation, first + "\n\n" + second);
    }

    for (TestConversation conversation : conversations) {
      assertThat(conversation.awaitReplies()).map(String::strip).containsExactly(first, second);
      assertThat(conversation.service.earlyRetries).isEmpty();
    }
  }

  @ForEachService
  void sendsReplyAtLimitAsOnePart(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    triggerReply(conversation, "x".repeat(service.getMaxChars()));

    assertThat(conversation.awaitReplies()).containsExactly("x".repeat(service.getMaxChars()));
  }

  @ForEachService
  void createsRedactedDeadLetterWhenRejected(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    service.setSendBehaviors(conversation.userId, SendBehavior.REJECTED);
    conversation.sendText(1, "hi");

    assertThat(conversation.awaitReplies()).isEmpty();
    assertThat(conversation.getDeadLetters()).hasSize(1);
    assertThat(JsonCodec.toTree(conversation.getDeadLetters()).toString())
        .contains("REJECTED", "[redacted]")
        .doesNotContain(service.getToken());

    StubHttpServer.awaitResult(
        environment.getLull().deadLetters().redrive(conversation.getDeadLetters().get(0).id()));
    waitUntil(
        "the redriven reply",
        () -> service.getVisibleTexts(conversation.id).equals(List.of("re: hi")));
  }

  /** Combines three cases, because each waits for the same verification delay. */
  @Test
  void verifiesUnsureSendOrCreatesDeadLetter() {
    List<TestConversation> delivered =
        triggerUnsureSends(createConversations(), SendBehavior.POSTED_THEN_DISCONNECTED);
    List<TestConversation> lost =
        triggerUnsureSends(createConversations(), SendBehavior.DISCONNECTED);
    TestConversation resending =
        triggerUnsureSends(
                List.of(environment.createConversation(environment.telegram, "resending")),
                SendBehavior.DISCONNECTED)
            .get(0);
    TestConversation echoed =
        triggerUnsureSends(
                List.of(environment.createConversation(environment.whatsApp)),
                SendBehavior.POSTED_WITHOUT_RESPONSE)
            .get(0);
    waitUntil("the post", () -> !environment.whatsApp.getPosts(echoed.id).isEmpty());
    echoed.deliverEvent(
        environment.whatsApp.createEchoEvent(
            echoed.userId, environment.whatsApp.getPosts(echoed.id).get(0)));
    environment.whatsApp.closePendingConnections();

    assertThat(delivered)
        .allSatisfy(
            conversation -> assertThat(conversation.awaitReplies()).containsExactly("re: hi"));
    assertThat(listServicesWithDeadLetter(delivered))
        .containsExactly(environment.telegram, environment.whatsApp);
    assertThat(lost)
        .map(TestConversation::awaitReplies)
        .map(List::size)
        .containsExactly(0, 0, 0, 0);
    assertThat(listServicesWithDeadLetter(lost))
        .containsExactly(
            environment.telegram, environment.slack, environment.whatsApp, environment.chatwoot);
    assertThat(resending.awaitReplies()).containsExactly("re: hi");
    assertThat(echoed.awaitReplies()).containsExactly("re: hi");
    assertThat(echoed.getDeadLetters()).isEmpty();
  }

  @Test
  void showsTypingIndicatorDuringModelCall() {
    TestConversation inThread =
        environment
            .createConversation(environment.slack)
            .withId("C1:" + environment.slack.formatTs(1));
    TestConversation widget = environment.createConversation(environment.chatwoot);
    List<TestConversation> conversations =
        List.of(
            environment.createConversation(environment.telegram),
            environment.createConversation(environment.whatsApp),
            widget,
            inThread);
    List<Runnable> releases =
        conversations.stream()
            .map(conversation -> environment.model.holdAnswers(conversation.id))
            .collect(toList());
    conversations.subList(0, 3).forEach(conversation -> conversation.sendText(1, "hi"));
    inThread.deliverEvent(
        environment.slack.createEnvelope(environment.slack.createMessage("C1", 1, "<@UBOT> hi")));

    for (TestConversation conversation : conversations) {
      waitUntil(
          conversation.service + " to show typing",
          () ->
              conversation.service.typingEvents.stream()
                  .anyMatch(event -> event.startsWith(conversation.id)));
    }
    releases.forEach(Runnable::run);
    assertThat(conversations)
        .allSatisfy(conversation -> assertThat(conversation.awaitReplies()).hasSize(1));
    waitUntil(
        "typing to end", () -> environment.chatwoot.typingEvents.contains(widget.id + " off"));
    waitUntil(
        "the status to clear", () -> environment.slack.typingEvents.contains(inThread.id + " "));
  }

  private void triggerReply(TestConversation conversation, String text) {
    environment.model.setNextAnswer(conversation.id, Json.object().put("output", text));
    conversation.sendText(1, "hi");
  }

  private static List<TestConversation> triggerUnsureSends(
      List<TestConversation> conversations, SendBehavior behavior) {
    for (TestConversation conversation : conversations) {
      conversation.service.setSendBehaviors(conversation.userId, behavior);
      conversation.sendText(1, "hi");
    }
    return conversations;
  }

  private static List<FakeChatServer> listServicesWithDeadLetter(
      List<TestConversation> conversations) {
    return conversations.stream()
        .filter(conversation -> !conversation.getDeadLetters().isEmpty())
        .map(conversation -> conversation.service)
        .collect(toList());
  }
}
