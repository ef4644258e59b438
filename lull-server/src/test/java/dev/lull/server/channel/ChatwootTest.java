package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Message;
import dev.lull.internal.util.JsonCodec;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChatwootTest extends AbstractChannelTest {
  private final FakeChatwootServer chatwoot = environment.chatwoot;

  @ParameterizedTest(name = "on an old version: {0}")
  @ValueSource(booleans = {false, true})
  void pausesBotWhenOpenAndResumesItWhenPending(boolean isLegacy) {
    TestConversation conversation = createConversation(isLegacy);
    Runnable release = environment.model.holdAnswers(conversation.id);
    conversation.sendText(1, "hi");
    conversation.awaitModelCall();
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "open"));
    release.run();
    conversation.sendText(2, "is that a person?");
    conversation.deliverEvent(
        chatwoot.createOutgoingEvent(conversation.userId, 3, "user", "Yes, Grace here"));
    assertThat(conversation.isPaused()).isTrue();
    awaitLookups(conversation, 2);

    JsonNode pendingEvent = chatwoot.setStatus(conversation.userId, "pending");
    if (!isLegacy) {
      conversation.deliverEvent(pendingEvent);
      assertThat(conversation.isPaused()).isFalse();
    }
    conversation.sendText(4, "one more thing");
    assertThat(conversation.awaitReplies()).containsExactly("re: one more thing");
    assertThat(conversation.getView().messages().get(2).role()).isEqualTo(Message.Role.STAFF);
    assertThat(environment.model.getLastRequest(conversation.id).toString())
        .contains("Yes, Grace here");
  }

  @ParameterizedTest(name = "on an old version: {0}")
  @ValueSource(booleans = {false, true})
  void opensConversationWhenBotPauses(boolean isLegacy) {
    TestConversation conversation = createConversation(isLegacy);
    environment.model.setNextAnswer(
        conversation.id, formatJson("{'output':'One moment','pause':true}"));
    conversation.sendText(1, "a human, please");

    waitUntil("the handoff", () -> chatwoot.getStatus(conversation.userId).equals("open"));
    assertThat(conversation.awaitReplies()).containsExactly("One moment");
  }

  @ParameterizedTest(name = "on an old version: {0}")
  @ValueSource(booleans = {false, true})
  void resumesOnPendingOnlyAfterCompletedHandoff(boolean isLegacy) {
    TestConversation conversation = createConversation(isLegacy);
    chatwoot.failingActions.add(conversation.id + " POST/toggle_status");
    environment.model.setNextAnswer(
        conversation.id, formatJson("{'output':'One moment','pause':true}"));
    conversation.sendText(1, "a human, please");
    waitUntil("the pause", conversation::isPaused);
    conversation.sendText(2, "hello?");
    conversation.deliverEvent(
        chatwoot.setStatus(conversation.userId, "pending").put("event", "conversation_updated"));
    assertThat(conversation.isPaused()).isTrue();

    chatwoot.failingActions.remove(conversation.id + " POST/toggle_status");
    conversation.sendText(3, "anyone?");
    assertThat(chatwoot.getStatus(conversation.userId)).isEqualTo("open");
    assertThat(conversation.isPaused()).isTrue();

    chatwoot.setStatus(conversation.userId, "pending");
    conversation.sendText(4, "one more thing");
    assertThat(conversation.isPaused()).isFalse();
  }

  @Test
  void staysPausedWhenStatusLookupFails() {
    TestConversation conversation = createConversation(false);
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "open"));
    chatwoot.failingActions.add(conversation.id + " GET");
    ObjectNode stale = chatwoot.createTextEvent(conversation.userId, 1, "hi");
    stale.with("conversation").put("status", "pending");
    conversation.deliverEvent(stale);
    chatwoot.failingActions.remove(conversation.id + " GET");

    assertThat(conversation.isPaused()).isTrue();
  }

  @ParameterizedTest(name = "on an old version: {0}")
  @ValueSource(booleans = {false, true})
  void keepsConversationResolvedAfterAgentMessage(boolean isLegacy) {
    TestConversation conversation = createConversation(isLegacy);
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "resolved"));
    conversation.deliverEvent(
        chatwoot.createOutgoingEvent(conversation.userId, 1, "user", "Glad to help"));
    awaitLookups(conversation, 2);
    assertThat(conversation.isPaused()).isFalse();
    conversation.sendText(2, "thanks");

    assertThat(conversation.awaitReplies()).containsExactly("re: thanks");
    assertThat(chatwoot.getStatus(conversation.userId)).isEqualTo("resolved");
  }

  @Test
  void opensConversationWhenAgentReplies() {
    TestConversation conversation = createConversation(false);
    conversation.deliverEvent(
        chatwoot.createOutgoingEvent(conversation.userId, 1, "user", "Grace here"));

    waitUntil("the handoff", () -> chatwoot.getStatus(conversation.userId).equals("open"));
    assertThat(conversation.isPaused()).isTrue();
    assertThat(conversation.awaitReplies()).isEmpty();
  }

  @Test
  void opensConversationWhenPausedThroughApi() {
    TestConversation conversation = createConversation(false);
    conversation.sendText(1, "hi");
    conversation.postAction("pause", formatJson("{}"));

    waitUntil("the handoff", () -> chatwoot.getStatus(conversation.userId).equals("open"));
    assertThat(conversation.isPaused()).isTrue();
  }

  @ParameterizedTest(name = "on an old version: {0}")
  @ValueSource(booleans = {false, true})
  void staysPausedAfterStaleEvent(boolean isLegacy) {
    TestConversation conversation = createConversation(isLegacy);
    String earlier = Instant.now().minusSeconds(5).toString();
    JsonNode late =
        chatwoot
            .createTextEvent(conversation.userId, 1, "while it was pending")
            .put("created_at", earlier);
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "open"));
    conversation.deliverEvent(late);

    assertThat(conversation.isPaused()).isTrue();
    assertThat(conversation.awaitReplies()).isEmpty();
  }

  @Test
  void staysPausedAfterRedeliveryOnLegacyVersion() {
    TestConversation conversation = createConversation(true);
    JsonNode message = chatwoot.createTextEvent(conversation.userId, 1, "hi");
    conversation.deliverEvent(message);
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "open"));
    conversation.deliverEvent(message);

    assertThat(conversation.isPaused()).isTrue();
  }

  @Test
  void resumesBotWhenResolved() {
    TestConversation conversation = createConversation(false);
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "snoozed"));
    assertThat(conversation.isPaused()).isTrue();
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "resolved"));

    assertThat(conversation.isPaused()).isFalse();
    assertThat(chatwoot.getStatus(conversation.userId)).isEqualTo("resolved");
  }

  @Test
  void ignoresEchoWithAgentSender() {
    TestConversation conversation = createConversation(false);
    conversation.sendText(1, "hi");
    conversation.awaitReplies();
    ObjectNode echo =
        chatwoot.createEchoEvent(conversation.userId, chatwoot.getPosts(conversation.id).get(0));
    conversation.deliverEvent(echo.set("sender", formatJson("{'id':5,'type':'user'}")));

    assertThat(conversation.isPaused()).isFalse();
  }

  @Test
  void ordersMessagesByCreationTime() {
    TestConversation conversation = createConversation(false);
    Runnable release = environment.model.holdAnswers(conversation.id);
    String earlier = Instant.now().minusSeconds(1).toString();
    conversation.sendText(2, "second");
    conversation.deliverEvent(
        chatwoot.createTextEvent(conversation.userId, 1, "first").put("created_at", earlier));
    release.run();

    assertThat(conversation.awaitReplies()).containsExactly("re: first|second");
  }

  @Test
  void authenticatesBySecretQueryParameter() {
    TestConversation conversation = createConversation(true);
    byte[] body = JsonCodec.toBytes(chatwoot.createTextEvent(conversation.userId, 1, "hi"));

    assertThat(environment.postBody("/channels/chatwoot?secret=guess", body, Map.of()).getStatus())
        .isEqualTo(401);
    assertThat(
            environment
                .postBody("/channels/chatwoot?secret=" + FakeChatServer.SECRET, body, Map.of())
                .getStatus())
        .isEqualTo(200);
    assertThat(conversation.awaitReplies()).containsExactly("re: hi");
  }

  @Test
  void pausesBotWhenStaffReplyInInboxApp() {
    TestConversation conversation = createConversation(false);
    ObjectNode echo =
        chatwoot.createOutgoingEvent(conversation.userId, 1, "", "Grace here").putNull("sender");

    conversation.deliverEvent(echo.set("content_attributes", formatJson("{'external_echo':true}")));

    assertThat(conversation.isPaused()).isTrue();
    assertThat(conversation.getView().messages())
        .map(Message::role)
        .containsExactly(Message.Role.STAFF);
  }

  @ParameterizedTest
  @CsvSource({"Instagram, 7", "TwilioSms, 3", "FacebookPage, 2", "WebWidget, 1"})
  void splitsReplyAtLimitOfInbox(String inboxType, int expectedPartCount) {
    TestConversation conversation = createConversation(false);
    chatwoot.inboxTypes.put(conversation.id, inboxType);
    String text = "Заказ отправлен. ".repeat(200).strip();
    environment.model.setNextAnswer(conversation.id, Json.object().put("output", text));

    conversation.sendText(1, "hi");

    assertThat(String.join(" ", conversation.awaitReplies())).isEqualTo(text);
    assertThat(conversation.awaitReplies())
        .hasSizeBetween(expectedPartCount, expectedPartCount + 1);
  }

  @Test
  void includesQuotedReply() {
    TestConversation conversation = createConversation(false);
    conversation.sendText(1, "hi");
    FakeChatServer.Post reply = conversation.getLastPost();
    conversation.deliverEvent(chatwoot.createEchoEvent(conversation.userId, reply));

    conversation.deliverEvent(
        chatwoot
            .createTextEvent(conversation.userId, 2, "why?")
            .set("content_attributes", formatJson("{'in_reply_to':%d}", reply.messageId)));

    assertThat(conversation.getStoredTexts()).contains("[Reply to the assistant]\n> re: hi\nwhy?");
  }

  @Test
  void leavesConversationPendingWhenHandoffEventArrivesAfterResume() {
    TestConversation conversation = createConversation(false);
    chatwoot.failingActions.add(conversation.id + " POST/toggle_status");
    conversation.postAction("pause", formatJson("{}"));
    waitUntil(
        "the failed handoff",
        () -> !chatwoot.server.getRequests(conversation.userId + "/toggle_status").isEmpty());
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "open"));
    conversation.deliverEvent(chatwoot.setStatus(conversation.userId, "pending"));
    int lookupCount = chatwoot.server.getRequests("/conversations/" + conversation.userId).size();
    chatwoot.failingActions.remove(conversation.id + " POST/toggle_status");

    awaitLookups(conversation, lookupCount + 1);
    conversation.sendText(1, "hi");

    assertThat(conversation.awaitReplies()).containsExactly("re: hi");
    assertThat(chatwoot.getStatus(conversation.userId)).isEqualTo("pending");
  }

  private TestConversation createConversation(boolean isLegacy) {
    TestConversation conversation = environment.createConversation(chatwoot);
    if (isLegacy) {
      chatwoot.legacyConversations.add(conversation.id);
    }
    return conversation;
  }

  /**
   * Waits until Lull has processed the assignment, which precedes any further action by an agent.
   */
  private void awaitLookups(TestConversation conversation, int lookupCount) {
    waitUntil(
        "look-ups",
        () ->
            chatwoot.server.getRequests("/conversations/" + conversation.userId).size()
                >= lookupCount);
  }
}
