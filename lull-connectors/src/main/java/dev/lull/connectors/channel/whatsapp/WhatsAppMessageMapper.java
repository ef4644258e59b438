package dev.lull.connectors.channel.whatsapp;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.internal.channel.QuotedMessages;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import javax.annotation.Nullable;

/** Converts the messages of users, and of staff in the WhatsApp Business app, to updates. */
final class WhatsAppMessageMapper {
  /** These message types need no reply. */
  private static final Set<String> IGNORED_TYPES =
      Set.of("", "reaction", "system", "request_welcome");

  private WhatsAppMessageMapper() {}

  /** Reads an item of {@code messages}. A user with a username may hide their number. */
  static Optional<Update> readUserMessage(JsonNode json, JsonNode contacts) {
    String userId = readText(json, json.has("from") ? "from" : "from_user_id");
    return createUpdate(userId, json, Person.of(userId, findName(userId, contacts)), false);
  }

  /** Reads an item of {@code message_echoes}. */
  static Optional<Update> readStaffMessage(JsonNode json) {
    String userId = readText(json, json.has("to") ? "to" : "to_user_id");
    return createUpdate(userId, json, Person.of(null, "WhatsApp Business app"), true);
  }

  private static Optional<Update> createUpdate(
      String userId, JsonNode json, Person sender, boolean isStaff) {
    String type = readText(json, "type");
    if (json.has("group_id") || IGNORED_TYPES.contains(type)) {
      return Optional.empty();
    }
    String originalId = readText(json.path(type), "original_message_id");
    if (type.equals("revoke")) {
      return Optional.of(Update.deleteMessage(userId, originalId));
    }
    boolean isEdit = type.equals("edit");
    JsonNode body = isEdit ? json.at("/edit/message") : json;
    String messageId = isEdit ? originalId : readText(json, "id");
    return Optional.of(
        new Update(
            userId,
            conversation ->
                loadMessage(conversation, body, messageId)
                    .thenApply(
                        message -> WebhookPayloads.withSentAt(message, json.path("timestamp")))
                    .thenApply(message -> message.from(sender))
                    .thenCompose(message -> storeMessage(conversation, message, isEdit, isStaff))));
  }

  private static CompletionStage<Message> loadMessage(
      Conversation conversation, JsonNode body, String messageId) {
    return QuotedMessages.loadQuote(conversation, WhatsAppContent.getQuotedId(body))
        .thenApply(
            content -> {
              content.addContent(WhatsAppContent.readContent(body));
              return content.toMessage(messageId);
            });
  }

  private static CompletionStage<?> storeMessage(
      Conversation conversation, Message message, boolean isEdit, boolean isStaff) {
    if (isStaff) {
      return isEdit
          ? conversation.edit(message.id(), message.text())
          : conversation.replyAsStaff(message, false);
    }
    return isEdit ? Update.editOrPost(conversation, message) : conversation.ingest(message);
  }

  private static @Nullable String findName(String userId, JsonNode contacts) {
    for (JsonNode contact : contacts) {
      if (readText(contact, "wa_id").equals(userId)
          || readText(contact, "user_id").equals(userId)) {
        return readTextOrNull(contact.path("profile"), "name");
      }
    }
    return null;
  }
}
