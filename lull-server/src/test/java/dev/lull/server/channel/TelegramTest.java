package dev.lull.server.channel;

import static dev.lull.connectors.testing.Polling.waitUntil;
import static dev.lull.server.channel.FakeChatServer.formatJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Limits;
import dev.lull.internal.util.JsonCodec;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TelegramTest extends AbstractChannelTest {
  private final FakeTelegramServer telegram = environment.telegram;

  @Override
  void addBots() {
    environment.addBot(
        "voice", "own", telegram.formatChannelConfig(""), ", transcription: [seeing]");
    environment.addBot("chatty", "own", telegram.formatChannelConfig(", groups: all"), "");
    environment.addBot(
        "laptop",
        "own",
        telegram.formatChannelConfig("").replace(", secret: " + FakeChatServer.SECRET, ""),
        "");
  }

  @Test
  void pollsAndRejectsWebhooksWithoutSecret() {
    TestConversation conversation = environment.createConversation(telegram, "laptop");
    byte[] forged = JsonCodec.toBytes(telegram.createTextEvent(conversation.userId, 2, "forged"));
    Map<String, String> noSecret = Map.of("X-Telegram-Bot-Api-Secret-Token", "");
    assertThat(environment.postBody("/channels/laptop", forged, noSecret).getStatus())
        .isEqualTo(401);

    telegram.unconfirmed.add(telegram.createTextEvent(conversation.userId, 1, "hi"));
    waitUntil("the offset to move", telegram.unconfirmed::isEmpty);
    assertThat(conversation.awaitReplies()).containsExactly("re: hi");
  }

  @Test
  void storesOnlyAddressedMessagesInGroup() {
    TestConversation group = environment.createConversation(telegram).withId("-1");
    Runnable release = environment.model.holdAnswers(group.id);
    deliverMessage(group, telegram.createMessage(-1, 1).put("text", "lunch?"));
    deliverMessage(group, createMessageWithEntity(2, "@lull_bot_fan lunch?", "mention", 0, 13));
    deliverMessage(group, createMessageWithEntity(3, "/help@other_bot", "bot_command", 0, 15));
    deliverMessage(group, createMessageWithEntity(4, "😀 @LULL_bot hi", "mention", 3, 9));
    deliverMessage(group, createMessageWithEntity(5, "/help@Lull_Bot", "bot_command", 0, 14));
    deliverMessage(
        group,
        telegram
            .createMessage(-1, 7)
            .put("text", "agreed")
            .set("reply_to_message", telegram.createMessage(-1, 1)));
    ObjectNode quote = formatJson("{'from':{'id':%d}}", FakeTelegramServer.BOT);
    deliverMessage(
        group,
        telegram.createMessage(-1, 6).put("text", "and you?").set("reply_to_message", quote));
    release.run();

    assertThat(group.awaitReplies())
        .containsExactly("re: 😀 @LULL_bot hi|/help@Lull_Bot|[Reply to the assistant]\nand you?");
  }

  @Test
  void storesWholeAlbumWhenCaptionMentionsBot() {
    TestConversation group = environment.createConversation(telegram).withId("-2");
    Runnable release = environment.model.holdAnswers(group.id);
    ObjectNode first = telegram.createPhotoEvent(-2, 1, "@lull_bot which?", "P1");
    first
        .with("message")
        .putArray("caption_entities")
        .add(formatJson("{'type':'mention','offset':0,'length':9}"));
    group.deliverEvent(first);
    group.deliverEvent(telegram.createPhotoEvent(-2, 2, "", "P2"));
    release.run();

    assertThat(group.awaitReplies()).containsExactly("re: @lull_bot which?|");
  }

  @Test
  void separatesTopicsButNotReplyThreads() {
    TestConversation group = environment.createConversation(telegram, "chatty").withId("-3");
    ObjectNode threaded = telegram.createMessage(-3, 1).put("message_thread_id", 77);
    deliverMessage(group, threaded.deepCopy().put("text", "in a thread"));
    deliverMessage(
        group,
        threaded.put("message_id", 2).put("text", "in a topic").put("is_topic_message", true));

    assertThat(group.awaitReplies()).containsExactly("re: in a thread");
    assertThat(group.withId("-3:77").awaitReplies()).containsExactly("re: in a topic");
  }

  @Test
  void sendsReplyToMigratedSupergroup() {
    TestConversation group =
        environment
            .createConversation(telegram, "chatty")
            .withId(telegram.getConversationId(FakeTelegramServer.UPGRADED_GROUP));
    group.deliverEvent(telegram.createTextEvent(FakeTelegramServer.UPGRADED_GROUP, 1, "hi"));
    group.awaitReplies();

    assertThat(telegram.getVisibleTexts(telegram.getConversationId(FakeTelegramServer.SUPERGROUP)))
        .containsExactly("re: hi");
  }

  @Test
  void ignoresEditOfOldUnknownMessage() {
    TestConversation conversation = environment.createConversation(telegram);
    ObjectNode old =
        telegram.createMessage(conversation.userId, 1).put("text", "hi").put("date", 1_600_000_000);
    conversation.deliverEvent(telegram.createUpdate("edited_message", old));

    assertThat(conversation.getStoredTexts()).isEmpty();
  }

  @Test
  void keepsOpenTurnWhileLiveLocationMoves() {
    TestConversation conversation = environment.createConversation(telegram);
    Runnable release = environment.model.holdAnswers(conversation.id);
    ObjectNode message = telegram.createMessage(conversation.userId, 1);
    deliverMessage(
        conversation,
        message.set("location", formatJson("{'latitude':1,'longitude':2,'live_period':60}")));
    conversation.awaitModelCall();

    conversation.deliverEvent(
        telegram.createUpdate(
            "edited_message", message.set("location", formatJson("{'latitude':3,'longitude':4}"))));
    release.run();

    assertThat(conversation.awaitReplies()).hasSize(1);
    assertThat(environment.model.getRequests(conversation.id)).hasSize(1);
    assertThat(conversation.getStoredTexts()).startsWith("[Location: 3, 4]");
  }

  @Test
  void pollsOtherChatsWhenOneExceedsUnansweredLimit() {
    TestConversation flooded = environment.createConversation(telegram, "laptop");
    TestConversation other = environment.createConversation(telegram, "laptop");
    Runnable release = environment.model.holdAnswers(flooded.id);
    for (int id = 1; id <= Limits.UNANSWERED_MESSAGES + 110; id++) {
      telegram.unconfirmed.add(telegram.createTextEvent(flooded.userId, id, "x"));
    }
    telegram.unconfirmed.add(telegram.createTextEvent(other.userId, 1, "hi"));

    waitUntil("all updates to be confirmed", telegram.unconfirmed::isEmpty);
    release.run();

    assertThat(other.awaitReplies()).containsExactly("re: hi");
  }

  private void deliverMessage(TestConversation conversation, ObjectNode message) {
    conversation.deliverEvent(telegram.createUpdate("message", message));
  }

  private ObjectNode createMessageWithEntity(
      int id, String text, String type, int offset, int length) {
    ObjectNode message = telegram.createMessage(-1, id).put("text", text);
    message
        .putArray("entities")
        .add(formatJson("{'type':'%s','offset':%d,'length':%d}", type, offset, length));
    return message;
  }

  @Test
  void downloadsVoiceNoteAndShowsTranscriptToModel() {
    TestConversation conversation = environment.createConversation(telegram, "voice");
    telegram.files.put("V1", "OggS-note".getBytes(StandardCharsets.US_ASCII));
    conversation.deliverEvent(telegram.createVoiceEvent(conversation.userId, 1, "V1"));
    conversation.awaitReplies();

    assertThat(environment.model.server.getRequests("/audio/transcriptions").get(0).getText())
        .contains("OggS-note");
    assertThat(conversation.getLastPrompt()).contains("Where is my parcel?");
  }
}
