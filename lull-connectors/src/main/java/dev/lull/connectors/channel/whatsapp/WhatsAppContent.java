package dev.lull.connectors.channel.whatsapp;

import static dev.lull.connectors.internal.channel.WebhookPayloads.joinNonBlank;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.connectors.channel.AttachmentSource;
import dev.lull.connectors.internal.channel.MessageContent;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what a WhatsApp message displays. Its body is in the field that {@code type} names. */
final class WhatsAppContent {
  private static final Set<String> MEDIA_TYPES =
      Set.of("image", "audio", "video", "document", "sticker");

  private WhatsAppContent() {}

  /** Never returns empty content: an unreadable message becomes a placeholder. */
  static MessageContent readContent(JsonNode message) {
    MessageContent body =
        readBody(readText(message, "type"), message.path(readText(message, "type")));
    JsonNode context = message.path("context");
    MessageContent content = new MessageContent();
    content.addReferral(message.path("referral"));
    content.addLabelIfPresent(
        "About product", readText(context.path("referred_product"), "product_retailer_id"));
    if (context.path("forwarded").asBoolean() || context.path("frequently_forwarded").asBoolean()) {
      content.addQuote("Forwarded", body);
    } else {
      content.addContent(body);
    }
    return content;
  }

  /** Returns the id of the quoted message, or "". A product enquiry has an id but no quote. */
  static String getQuotedId(JsonNode message) {
    JsonNode context = message.path("context");
    return context.has("referred_product") ? "" : readText(context, "id");
  }

  private static MessageContent readBody(String type, JsonNode body) {
    MessageContent content = new MessageContent();
    switch (type) {
      case "text":
        content.addText(readText(body, "body"));
        break;
      case "button":
        content.addText(readText(body, "text"));
        break;
      case "interactive":
        addInteractiveReply(content, body.path(readText(body, "type")));
        break;
      case "location":
        content.addLocation(
            readText(body, "latitude"),
            readText(body, "longitude"),
            readText(body, "name"),
            readText(body, "address"),
            readText(body, "url"));
        break;
      case "contacts":
        body.forEach(card -> addContact(content, card));
        break;
      case "order":
        content.addLabel("Order");
        body.path("product_items").forEach(item -> content.addText(formatOrderItem(item)));
        content.addText(readText(body, "text"));
        break;
      default:
        content.addText(readText(body, "caption"));
    }
    if (MEDIA_TYPES.contains(type)) {
      content.addAttachment(readAttachment(type, body));
    }
    if (content.isEmpty()) {
      content.addPlaceholder(body.path("type").asText(type));
    }
    return content;
  }

  private static void addInteractiveReply(MessageContent content, JsonNode reply) {
    if (reply.has("response_json")) {
      content.addFormResponse(reply.get("response_json"));
    } else {
      content.addText(readText(reply, "title"));
      content.addText(readText(reply, "description"));
    }
  }

  private static void addContact(MessageContent content, JsonNode card) {
    String name = readText(card.path("name"), "formatted_name");
    content.addLabel(
        "Contact",
        joinNonBlank(" ", name, joinFields(card.path("phones"), "phone")),
        joinFields(card.path("emails"), "email"),
        readText(card.path("org"), "title"),
        readText(card.path("org"), "company"),
        joinFields(card.path("addresses"), "street", "city", "state", "zip", "country"),
        joinFields(card.path("urls"), "url"),
        readText(card, "birthday"));
  }

  private static String joinFields(JsonNode array, String... fields) {
    return streamItems(array)
        .flatMap(item -> Stream.of(fields).map(field -> readText(item, field)))
        .filter(value -> !value.isBlank())
        .collect(joining(", "));
  }

  private static String formatOrderItem(JsonNode item) {
    return String.format(
        "- %s x %s at %s %s",
        readText(item, "quantity"),
        readText(item, "product_retailer_id"),
        readText(item, "item_price"),
        readText(item, "currency"));
  }

  private static Attachment readAttachment(String type, JsonNode media) {
    return Attachment.of(
        type.equals("document")
            ? WebhookPayloads.getAttachmentType(readText(media, "mime_type"))
            : type,
        readTextOrNull(media, "mime_type"),
        AttachmentSource.toUri(WhatsAppChannel.SERVICE, readText(media, "id")),
        readTextOrNull(media, "filename"));
  }
}
