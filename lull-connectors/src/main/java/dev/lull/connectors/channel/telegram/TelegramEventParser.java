package dev.lull.connectors.channel.telegram;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.connectors.channel.Groups;
import dev.lull.connectors.channel.Update;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Converts the Telegram updates that address the bot to Lull updates. */
final class TelegramEventParser {
  private final String botId;
  private final Groups groups;
  private final Supplier<CompletionStage<String>> username;

  TelegramEventParser(String botId, Groups groups, Supplier<CompletionStage<String>> username) {
    this.botId = botId;
    this.groups = groups;
    this.username = username;
  }

  static String getConversationId(JsonNode update) {
    return TelegramMessageMapper.getConversationId(getMessage(update));
  }

  /** Returns no update or one. The message is examined when the update is applied. */
  List<Update> parseUpdate(JsonNode update) {
    JsonNode message = getMessage(update);
    if (!isFromPerson(message)) {
      return List.of();
    }
    return List.of(
        new Update(
            getConversationId(update),
            conversation ->
                TelegramMessageMapper.isServiceMessage(message)
                    ? completedFuture(null)
                    : applyUpdate(conversation, message, !update.has("message"))));
  }

  private CompletionStage<?> applyUpdate(Conversation conversation, JsonNode json, boolean isEdit) {
    if (isEdit && json.has("location")) {
      // A live location is edited every few seconds, which must not discard the open turn.
      Message message = TelegramMessageMapper.readMessage(json, botId, List.of());
      return conversation.refreshMessage(message.id(), message.text());
    }
    return checkAddressed(conversation, json)
        .thenCompose(earlierFiles -> storeMessage(conversation, json, isEdit, earlierFiles));
  }

  private CompletionStage<?> storeMessage(
      Conversation conversation,
      JsonNode json,
      boolean isEdit,
      Optional<List<Attachment>> earlierFiles) {
    Message message =
        TelegramMessageMapper.readMessage(json, botId, earlierFiles.orElse(List.of()));
    if (earlierFiles.isPresent()) {
      return isEdit ? Update.editOrPost(conversation, message) : conversation.ingest(message);
    }
    // An edit may have removed the mention from a stored message.
    return isEdit ? conversation.edit(message.id(), message.text()) : completedFuture(null);
  }

  /** Returns the earlier files of the message's album, or empty if it is not for the bot. */
  private CompletionStage<Optional<List<Attachment>>> checkAddressed(
      Conversation conversation, JsonNode message) {
    if (groups == Groups.ALL || !readText(message.path("chat"), "type").endsWith("group")) {
      return completedFuture(Optional.of(List.of()));
    }
    return addressesBot(message)
        .thenCompose(
            isAddressed ->
                message.has("media_group_id")
                    ? TelegramAlbums.recordItem(conversation, message, isAddressed)
                    : completedFuture(isAddressed ? Optional.of(List.of()) : Optional.empty()));
  }

  /** Requests the bot's username only if the message has entities to compare it with. */
  private CompletionStage<Boolean> addressesBot(JsonNode message) {
    boolean repliesToBot = isBot(TelegramMessageMapper.getRepliedMessage(message).path("from"));
    JsonNode entities = TelegramContent.getEntities(message);
    if (repliesToBot || entities.isEmpty()) {
      return completedFuture(repliesToBot);
    }
    return username
        .get()
        .thenApply(name -> "@" + name.toLowerCase(Locale.ROOT))
        .thenApply(
            mention ->
                streamItems(entities).anyMatch(entity -> mentionsBot(entity, message, mention)));
  }

  private static JsonNode getMessage(JsonNode update) {
    return update.path(update.has("message") ? "message" : "edited_message");
  }

  /**
   * An anonymous administrator's message has a {@code sender_chat} and a placeholder bot sender.
   */
  private static boolean isFromPerson(JsonNode message) {
    boolean isBot = message.path("from").path("is_bot").asBoolean() && !message.has("sender_chat");
    return message.isObject() && !isBot && !message.path("is_automatic_forward").asBoolean();
  }

  private boolean mentionsBot(JsonNode entity, JsonNode message, String mention) {
    switch (readText(entity, "type")) {
      case "mention":
      case "bot_command":
        return getEntityText(entity, TelegramContent.getRawText(message)).endsWith(mention);
      case "text_mention":
        return isBot(entity.path("user"));
      default:
        return false;
    }
  }

  private boolean isBot(JsonNode user) {
    return botId.equals(readTextOrNull(user, "id"));
  }

  /** Entity offsets are in UTF-16 code units, like Java's string indexes. */
  private static String getEntityText(JsonNode entity, String text) {
    int start = entity.path("offset").asInt();
    int end = start + entity.path("length").asInt();
    boolean isInRange = start >= 0 && start <= end && end <= text.length();
    return isInRange ? text.substring(start, end).toLowerCase(Locale.ROOT) : "";
  }
}
