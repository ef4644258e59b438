package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.connectors.channel.Update;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.connectors.internal.channel.DeliveryReceipts;
import dev.lull.connectors.internal.channel.MessageContent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Converts Chatwoot's webhook events to updates. */
final class ChatwootEventParser {
  private final ChatwootStatusSynchronizer synchronizer;

  ChatwootEventParser(ChatwootStatusSynchronizer synchronizer) {
    this.synchronizer = synchronizer;
  }

  List<Update> parseEvent(JsonNode event) {
    switch (readText(event, "event")) {
      case "message_created":
        return isPublic(event) ? parseMessageCreated(event) : List.of();
      case "message_updated":
        return isPublic(event) ? parseMessageUpdated(event) : List.of();
      case "conversation_opened":
      case "conversation_resolved":
      case "conversation_status_changed":
        return parseStatusChange(event);
      case "conversation_updated":
        return isStillPending(event) ? List.of() : parseStatusChange(event);
      default:
        return List.of();
    }
  }

  /** A message in an open conversation is stored too, as history for when the bot resumes. */
  private List<Update> parseMessageCreated(JsonNode json) {
    String conversationId = getConversationId(json);
    ChatwootStatus status = ChatwootStatus.parseStatus(json.path("conversation"));
    Update recordInbox = InboxType.recordType(conversationId, json.path("conversation"));
    if (isFromCustomer(json)) {
      return List.of(
          recordInbox,
          synchronizer.onCustomerMessage(
              conversationId,
              status,
              () -> ChatwootMessageMapper.readMessage(json, new MessageContent())),
          createUpdate(json, Conversation::ingest));
    }
    if (isFromAgent(json)) {
      return List.of(
          recordInbox,
          createUpdate(json, (conversation, message) -> conversation.replyAsStaff(message, false)),
          synchronizer.onAgentMessage(conversationId, status));
    }
    return parseReceipt(json);
  }

  private static List<Update> parseMessageUpdated(JsonNode json) {
    if (json.at("/content_attributes/deleted").asBoolean()) {
      return List.of(Update.deleteMessage(getConversationId(json), readText(json, "id")));
    }
    return isFromCustomer(json)
        ? List.of(
            createUpdate(
                json, (conversation, message) -> conversation.edit(message.id(), message.text())))
        : parseReceipt(json);
  }

  /** Chatwoot echoes each of Lull's messages, and updates one that its inbox failed to deliver. */
  private static List<Update> parseReceipt(JsonNode json) {
    String correlationId = ChatwootMessageMapper.getCorrelationId(json);
    if (!CorrelationIds.isValid(correlationId)) {
      return List.of();
    }
    Optional<String> error =
        ChatwootMessageMapper.findDeliveryError(json).map(reason -> "Chatwoot: " + reason);
    return List.of(
        new Update(
            getConversationId(json),
            conversation ->
                new DeliveryReceipts(conversation)
                    .recordStatus(readText(json, "id"), correlationId, error)));
  }

  private static Update createUpdate(
      JsonNode json, BiFunction<Conversation, Message, CompletionStage<?>> action) {
    return new Update(
        getConversationId(json),
        conversation ->
            ChatwootMessageMapper.loadMessage(conversation, json)
                .thenCompose(message -> action.apply(conversation, message)));
  }

  /** Older versions name the account only inside the conversation's last message. */
  private List<Update> parseStatusChange(JsonNode event) {
    return Stream.of(
            readText(event.path("account"), "id"),
            readText(event, "account_id"),
            readText(event.path("messages").path(0), "account_id"))
        .filter(account -> !account.isEmpty() && event.hasNonNull("status"))
        .findFirst()
        .map(account -> CompositeConversationId.formatId(account, readText(event, "id")))
        .map(
            conversation ->
                List.of(
                    synchronizer.onStatusChange(conversation, ChatwootStatus.parseStatus(event))))
        .orElse(List.of());
  }

  /** A change of label or assignee also reports the status, and must not resume the bot. */
  private static boolean isStillPending(JsonNode update) {
    return ChatwootStatus.parseStatus(update) == ChatwootStatus.PENDING
        && update.path("changed_attributes").findValue("status") == null;
  }

  private static String getConversationId(JsonNode message) {
    return CompositeConversationId.formatId(
        readText(message.path("account"), "id"), readText(message.path("conversation"), "id"));
  }

  private static boolean isPublic(JsonNode message) {
    return !message.path("private").asBoolean();
  }

  /** Chatwoot also sends a bot the messages of blocked contacts and automatic e-mail replies. */
  private static boolean isFromCustomer(JsonNode message) {
    return readText(message, "message_type").equals("incoming")
        && !message.at("/sender/blocked").asBoolean()
        && !message.at("/conversation/meta/sender/blocked").asBoolean()
        && !message.at("/content_attributes/email/auto_reply").asBoolean();
  }

  /**
   * An {@code external_echo} was typed in the inbox's own app, and has no sender. Campaigns have an
   * agent as their sender, and so do Lull's replies under an agent's token.
   */
  private static boolean isFromAgent(JsonNode message) {
    JsonNode attributes = message.path("content_attributes");
    return readText(message, "message_type").equals("outgoing")
        && (readText(message.path("sender"), "type").equalsIgnoreCase("user")
            || attributes.path("external_echo").asBoolean())
        && ChatwootMessageMapper.getCorrelationId(message).isEmpty()
        && !attributes.hasNonNull("automation_rule_id")
        && readTextOrNull(message.path("additional_attributes"), "campaign_id") == null;
  }
}
