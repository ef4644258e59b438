package dev.lull.server.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.internal.util.JsonCodec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InboundTest extends AbstractChannelTest {

  @ForEachService
  void sendsOneReplyPerBurst(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    Runnable release = environment.model.holdAnswers(conversation.id);
    conversation.sendText(1, "hi");
    conversation.awaitModelCall();
    conversation.sendText(2, "my order");
    conversation.sendText(3, "is late");
    release.run();

    assertThat(conversation.awaitReplies()).containsExactly("re: hi|my order|is late");
  }

  @ForEachService
  void deduplicatesRedelivery(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    JsonNode event = service.createTextEvent(conversation.userId, 1, "hi");
    conversation.deliverEvent(event);
    conversation.awaitReplies();
    conversation.deliverEvent(event);

    assertThat(conversation.awaitReplies()).containsExactly("re: hi");
  }

  @ForEachService
  void answersEditedTextOfUnansweredMessage(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    Runnable release = environment.model.holdAnswers(conversation.id);
    conversation.sendText(1, "order 12");
    conversation.awaitModelCall();
    conversation.deliverEvent(service.createEditEvent(conversation.userId, 1, "order 21"));
    conversation.sendText(1, "order 12");
    release.run();

    assertThat(conversation.awaitReplies()).containsExactly("re: order 21");
  }

  @ForEachService
  void updatesOnlyHistoryWhenAnsweredMessageIsEdited(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    conversation.sendText(1, "helo");
    conversation.awaitReplies();
    conversation.deliverEvent(service.createEditEvent(conversation.userId, 1, "hello"));

    assertThat(conversation.awaitReplies()).containsExactly("re: helo");
    assertThat(conversation.getStoredTexts()).containsExactly("hello", "re: helo");
  }

  @ForEachService
  void ignoresEchoOfReply(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    conversation.sendText(1, "hi");
    conversation.awaitReplies();
    conversation.deliverEvent(
        service.createEchoEvent(conversation.userId, service.getPosts(conversation.id).get(0)));

    assertThat(conversation.getStoredTexts()).containsExactly("hi", "re: hi");
    assertThat(conversation.isPaused()).isFalse();
  }

  @ForEachService
  void acknowledgesAndIgnoresOtherEvents(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    service.createIgnoredEvents(conversation.userId).forEach(conversation::deliverEvent);
    List.of("{}", "[]", "7", "null").forEach(json -> conversation.deliverEvent(Json.parse(json)));

    assertThat(conversation.getStoredTexts()).isEmpty();
  }

  @ForEachService
  void rejectsMissingOrInvalidSignature(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    byte[] body = JsonCodec.toBytes(service.createTextEvent(conversation.userId, 1, "hi"));
    Map<String, String> forged =
        service.createSignatureHeaders(body, "another-secret", Instant.now());

    assertThat(environment.postBody("/channels/" + conversation.bot, body, Map.of()).getStatus())
        .isEqualTo(401);
    assertThat(environment.postBody("/channels/" + conversation.bot, body, forged).getStatus())
        .isEqualTo(401);
    assertThat(conversation.getStoredTexts()).isEmpty();
  }

  @ForEachService
  void verifiesSignatureOverRawBody(FakeChatServer service) {
    TestConversation conversation = environment.createConversation(service);
    String prettyJson =
        service
            .createTextEvent(conversation.userId, 1, "café 😀")
            .toPrettyString()
            .replace("é", "\\u00e9");

    assertThat(postSigned(service, prettyJson, Instant.now())).isEqualTo(200);
    assertThat(conversation.awaitReplies()).containsExactly("re: café 😀");
  }

  @ForEachService
  void returns400ForMalformedJson(FakeChatServer service) {
    assertThat(postSigned(service, "{\"a\":", Instant.now())).isEqualTo(400);
  }

  @Test
  void rejectsExpiredSignature() {
    Instant expiredTime = Instant.now().minusSeconds(600);

    assertThat(postSigned(environment.slack, "{}", expiredTime)).isEqualTo(401);
    assertThat(postSigned(environment.chatwoot, "{}", expiredTime)).isEqualTo(401);
  }

  @Test
  void truncatesOversizedMessage() {
    TestConversation conversation = environment.createConversation(environment.chatwoot);
    environment.model.setNextAnswer(conversation.id, FakeChatServer.formatJson("{'output':'ok'}"));
    conversation.sendText(1, "x".repeat(Limits.MESSAGE_CHARS + 1));

    assertThat(conversation.awaitReplies()).containsExactly("ok");
    assertThat(conversation.getStoredTexts().get(0))
        .hasSize(Limits.MESSAGE_CHARS)
        .endsWith("too long to keep.]");
  }

  @Test
  void returns404ForBotWithoutChannel() {
    assertThat(environment.postBody("/channels/unknown", new byte[0], Map.of()).getStatus())
        .isEqualTo(404);
  }

  @Test
  void omitsDeletedMessageFromReply() {
    TestConversation slack = environment.createConversation(environment.slack);
    TestConversation whatsApp = environment.createConversation(environment.whatsApp);
    TestConversation chatwoot = environment.createConversation(environment.chatwoot);
    JsonNode revoke =
        FakeChatServer.formatJson("{'original_message_id':'wamid.%s.1'}", whatsApp.id);
    Map<TestConversation, JsonNode> deletions =
        Map.of(
            slack,
                environment.slack.createDeletion(
                    environment.slack.createMessage(slack.id, 1, "my password")),
            whatsApp,
                environment.whatsApp.createSingleMessageBatch(
                    environment.whatsApp.createMessage(whatsApp.id, 3, "revoke", revoke)),
            chatwoot,
                environment
                    .chatwoot
                    .createEditEvent(chatwoot.userId, 1, "This message was deleted")
                    .set("content_attributes", FakeChatServer.formatJson("{'deleted':true}")));

    deletions.forEach(
        (conversation, deletion) -> {
          Runnable release = environment.model.holdAnswers(conversation.id);
          conversation.sendText(1, "my password");
          conversation.sendText(2, "hi");
          conversation.deliverEvent(deletion);
          release.run();

          assertThat(conversation.awaitReplies()).as(conversation.bot).containsExactly("re: hi");
          assertThat(conversation.getLastPrompt()).doesNotContain("password");
        });
  }

  private int postSigned(FakeChatServer service, String json, Instant time) {
    byte[] body = json.getBytes(UTF_8);
    return environment
        .postBody(
            "/channels/" + service.getType(),
            body,
            service.createSignatureHeaders(body, FakeChatServer.SECRET, time))
        .getStatus();
  }
}
