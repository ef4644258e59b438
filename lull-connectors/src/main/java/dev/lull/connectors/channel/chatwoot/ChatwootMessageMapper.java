package dev.lull.connectors.channel.chatwoot;

import static dev.lull.connectors.internal.channel.WebhookPayloads.joinNonBlank;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.Conversation;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.connectors.channel.AttachmentSource;
import dev.lull.connectors.internal.channel.CorrelationIds;
import dev.lull.connectors.internal.channel.MessageContent;
import dev.lull.connectors.internal.channel.QuotedMessages;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Converts Chatwoot messages to Lull messages. */
final class ChatwootMessageMapper {
  /** The path prefix of uploaded files. */
  static final String STORAGE_PATH = "/rails/active_storage/";

  private ChatwootMessageMapper() {}

  /** Returns the correlation id of a message that Lull sent, or "". */
  static String getCorrelationId(JsonNode message) {
    return readText(message.path("content_attributes"), CorrelationIds.FIELD);
  }

  /** Returns why the inbox failed to deliver an outgoing message, if it did. */
  static Optional<String> findDeliveryError(JsonNode message) {
    return Optional.ofNullable(readTextOrNull(message.path("content_attributes"), "external_error"))
        .or(() -> Optional.of(readText(message, "status")).filter("failed"::equals));
  }

  /** Reads a message, including the text of the message that it quotes. */
  static CompletionStage<Message> loadMessage(Conversation conversation, JsonNode json) {
    String quotedId = readText(json.path("content_attributes"), "in_reply_to");
    return QuotedMessages.loadQuote(conversation, quotedId)
        .thenApply(quote -> readMessage(json, quote));
  }

  /** Appends the message's own content to {@code content}. */
  static Message readMessage(JsonNode json, MessageContent content) {
    JsonNode attributes = json.path("content_attributes");
    content.addReferral(attributes.path("referral"));
    content.addLabelIfPresent("Subject", readText(attributes.path("email"), "subject"));
    if (readText(attributes, "image_type").equals("ig_story_reply")) {
      content.addLabel("Reply to a story");
    }
    content.addContent(readBody(json, attributes));
    JsonNode sender = json.path("sender");
    Message message =
        content
            .toMessage(readText(json, "id"))
            .from(Person.of(readTextOrNull(sender, "id"), readTextOrNull(sender, "name")));
    return withSentAt(message, json.path("created_at"));
  }

  private static MessageContent readBody(JsonNode json, JsonNode attributes) {
    MessageContent body = new MessageContent();
    body.addText(readText(json, "content"));
    JsonNode formResponse = attributes.at("/whatsapp_flow_response/response_json");
    if (!formResponse.isMissingNode()) {
      body.addFormResponse(formResponse);
    }
    json.path("attachments").forEach(item -> addAttachment(body, item));
    if (body.isEmpty() || attributes.path("is_unsupported").asBoolean()) {
      body.addPlaceholder("");
    }
    return body;
  }

  private static void addAttachment(MessageContent body, JsonNode item) {
    String type = readText(item, "file_type");
    String title = readText(item, "fallback_title");
    String url = readText(item, "data_url");
    if (type.equals("location")) {
      body.addLocation(
          readText(item, "coordinates_lat"), readText(item, "coordinates_long"), title, url);
    } else if (type.equals("contact")) {
      JsonNode meta = item.path("meta");
      // The WhatsApp inbox writes camel case, and the Telegram inbox snake case.
      String details =
          joinNonBlank(
              " ",
              readText(meta, "firstName"),
              readText(meta, "first_name"),
              readText(meta, "lastName"),
              readText(meta, "last_name"),
              title);
      body.addLabel("Contact", details);
    } else if (type.equals("fallback") || url.isEmpty()) {
      body.addLabel("Shared content", title, url);
    } else {
      body.addAttachment(readAttachment(item));
      body.addLabelIfPresent("Transcript", readText(item, "transcribed_text"));
    }
  }

  /**
   * Stores only the path of an upload, because Lull may reach Chatwoot by an internal host name. A
   * file on another host, such as Instagram, keeps its URL.
   */
  private static Attachment readAttachment(JsonNode item) {
    String url = readText(item, "data_url");
    int pathIndex = url.indexOf(STORAGE_PATH);
    return Attachment.of(
        item.path("file_type").asText("file"),
        readTextOrNull(item, "content_type"),
        pathIndex < 0
            ? url
            : AttachmentSource.toUri(ChatwootChannel.SERVICE, url.substring(pathIndex)),
        null);
  }

  /** {@code timestamp} is in ISO 8601 or in Unix seconds. */
  private static Message withSentAt(Message message, JsonNode timestamp) {
    try {
      return message.sentAt(OffsetDateTime.parse(timestamp.asText()).toInstant());
    } catch (DateTimeParseException notIso) {
      return WebhookPayloads.withSentAt(message, timestamp);
    }
  }
}
