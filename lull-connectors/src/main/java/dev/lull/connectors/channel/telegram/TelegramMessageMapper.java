package dev.lull.connectors.channel.telegram;

import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.connectors.internal.channel.CompositeConversationId;
import dev.lull.connectors.internal.channel.MessageContent;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import dev.lull.internal.util.JsonNodes;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Converts Telegram messages to Lull messages. */
final class TelegramMessageMapper {

  /** The fields of service messages, which report an event in the chat and need no reply. */
  private static final Pattern SERVICE_FIELD =
      Pattern.compile(
          "(new_chat|left_chat|delete_chat|chat_owner|chat_background|migrate|pinned|video_chat"
              + "|(general_)?forum_topic|community_chat|checklist_tasks|poll_option|paid_messages?"
              + "|proximity_alert|boost|write_access|connected|refunded)_.*"
              + "|suggested_post_(?!info).*|.*_(created|changed|completed)");

  /** The fields that describe a message. They do not name the type of its content. */
  private static final Pattern METADATA_FIELD =
      Pattern.compile(
          ".*(_id|date)|(is|has|sender|forward|reply_to)_.*"
              + "|from|chat|origin|via_bot|quote|external_reply|author_signature");

  private TelegramMessageMapper() {}

  static boolean isServiceMessage(JsonNode message) {
    return streamItems(JsonNodes.getKeys(message)).anyMatch(SERVICE_FIELD.asMatchPredicate())
        && TelegramContent.readContent(message).isEmpty();
  }

  /** Each forum topic is a conversation. A reply thread also has a thread id, which is ignored. */
  static String getConversationId(JsonNode message) {
    boolean isInTopic = message.path("is_topic_message").asBoolean();
    String topic = isInTopic ? readTextOrNull(message, "message_thread_id") : null;
    return CompositeConversationId.formatId(readText(message.path("chat"), "id"), topic);
  }

  /**
   * Ignores the implicit reply of each message in a topic to the message that created the topic.
   */
  static JsonNode getRepliedMessage(JsonNode message) {
    JsonNode replied = message.path("reply_to_message");
    return replied.has("forum_topic_created") ? MissingNode.getInstance() : replied;
  }

  /** Reads {@code json}, and attaches {@code earlierFiles} of its album before its own file. */
  static Message readMessage(JsonNode json, String botId, List<Attachment> earlierFiles) {
    MessageContent content = new MessageContent();
    addReplyHeader(content, json, botId);
    earlierFiles.forEach(content::addAttachment);
    if (json.has("forward_origin")) {
      String origin = getOriginName(json.path("forward_origin"));
      content.addQuote("Forwarded from " + origin, readBody(json));
    } else {
      content.addContent(readBody(json));
    }
    JsonNode sender = getSender(json);
    String name = TelegramContent.getName(sender);
    Person person = Person.of(readTextOrNull(sender, "id"), name.isEmpty() ? null : name);
    Message message = content.toMessage(readText(json, "message_id")).from(person);
    return WebhookPayloads.withSentAt(message, json.path("date"));
  }

  private static void addReplyHeader(MessageContent content, JsonNode message, String botId) {
    JsonNode replied = getRepliedMessage(message);
    JsonNode external = message.path("external_reply");
    if (replied.isObject()) {
      JsonNode sender = getSender(replied);
      boolean isBot = botId.equals(readTextOrNull(sender, "id"));
      String author = isBot ? "the assistant" : TelegramContent.getName(sender);
      addReply(content, author, replied, message.path("quote"));
    } else if (external.isObject()) {
      addReply(content, getOriginName(external.path("origin")), external, message.path("quote"));
    } else if (message.has("reply_to_story")) {
      content.addLabel("Reply to a story");
    }
  }

  /** A {@code quote} is the excerpt that Telegram displays instead of the whole text. */
  private static void addReply(
      MessageContent content, String author, JsonNode replied, JsonNode quote) {
    MessageContent quoted = new MessageContent();
    if (quote.isObject()) {
      quoted.addText(readText(quote, "text"));
      TelegramContent.findAttachment(replied).ifPresent(quoted::addAttachment);
    } else {
      quoted.addContent(TelegramContent.readContent(replied));
    }
    content.addQuote("Reply to " + (author.isEmpty() ? "an earlier message" : author), quoted);
  }

  private static MessageContent readBody(JsonNode message) {
    MessageContent body = TelegramContent.readContent(message);
    if (body.isEmpty()) {
      body.addPlaceholder(
          streamItems(JsonNodes.getKeys(message))
              .filter(METADATA_FIELD.asMatchPredicate().negate())
              .collect(joining(", ")));
    }
    return body;
  }

  private static JsonNode getSender(JsonNode message) {
    return message.path(message.has("sender_chat") ? "sender_chat" : "from");
  }

  /** Each type of origin has exactly one of these fields. */
  private static String getOriginName(JsonNode origin) {
    return readText(origin, "sender_user_name")
        + Stream.of("sender_user", "sender_chat", "chat")
            .map(field -> TelegramContent.getName(origin.path(field)))
            .collect(joining());
  }
}
