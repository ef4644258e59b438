package dev.lull.connectors.channel.telegram;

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
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a Telegram message displays, excluding its reply and forward headers. */
final class TelegramContent {

  /** An animation also has a {@code document} field, so the first match applies. */
  private enum Media {
    PHOTO("photo", "image", "image/jpeg"),
    ANIMATION("animation", "video", "video/mp4"),
    VOICE("voice", "audio", "audio/ogg"),
    AUDIO("audio", "audio", "audio/mpeg"),
    VIDEO("video", "video", "video/mp4"),
    VIDEO_NOTE("video_note", "video", "video/mp4"),
    STICKER("sticker", "sticker", "application/octet-stream"),
    DOCUMENT("document", "file", "application/octet-stream");

    private final String field;
    private final String type;
    private final String defaultMime;

    Media(String field, String type, String defaultMime) {
      this.field = field;
      this.type = type;
      this.defaultMime = defaultMime;
    }
  }

  /** The fields that hold the text of a rich message's blocks and inline elements. */
  private static final List<String> RICH_TEXT_FIELDS =
      List.of("label", "summary", "text", "alternative_text", "expression", "caption", "credit");

  private final JsonNode message;
  private final MessageContent content = new MessageContent();

  private TelegramContent(JsonNode message) {
    this.message = message;
  }

  /** Returns empty content if the message has no field that Lull can read. */
  static MessageContent readContent(JsonNode message) {
    TelegramContent reader = new TelegramContent(message);
    reader.content.addText(readTextWithLinks(message));
    message.fields().forEachRemaining(field -> reader.addField(field.getKey(), field.getValue()));
    findAttachment(message).ifPresent(reader.content::addAttachment);
    return reader.content;
  }

  /** Returns the text or the caption, which entity offsets refer to. */
  static String getRawText(JsonNode message) {
    return readText(message, message.has("text") ? "text" : "caption");
  }

  static JsonNode getEntities(JsonNode message) {
    return message.path(message.has("text") ? "entities" : "caption_entities");
  }

  /** Returns the display name of a user, chat or contact, or "". */
  static String getName(JsonNode peer) {
    String name =
        joinNonBlank(
            " ",
            readText(peer, "title"),
            readText(peer, "first_name"),
            readText(peer, "last_name"));
    return name.isEmpty() ? readText(peer, "username") : name;
  }

  static Optional<Attachment> findAttachment(JsonNode message) {
    return Stream.of(Media.values())
        .filter(media -> message.has(media.field))
        .findFirst()
        .map(media -> readAttachment(media, message.path(media.field)));
  }

  private void addField(String name, JsonNode value) {
    switch (name) {
      case "sticker":
        content.addText(readText(value, "emoji"));
        break;
      case "audio":
        content.addLabelIfPresent("Audio", readText(value, "performer"), readText(value, "title"));
        break;
      case "location":
        addLocation(value, message.path("venue"));
        break;
      case "contact":
        content.addLabel(
            "Contact", joinNonBlank(" ", getName(value), readText(value, "phone_number")));
        break;
      case "poll":
        addPoll(value);
        break;
      case "checklist":
        content.addLabel("Checklist", readText(value, "title"));
        value.path("tasks").forEach(this::addTask);
        break;
      case "dice":
        content.addLabel("Dice", readText(value, "emoji"), readText(value, "value"));
        break;
      case "game":
        content.addLabel("Game", readText(value, "title"), readText(value, "description"));
        break;
      case "invoice":
        content.addLabel(
            "Invoice",
            readText(value, "title"),
            readText(value, "description"),
            formatAmount(value));
        break;
      case "successful_payment":
        content.addLabel("Payment", formatAmount(value));
        break;
      case "web_app_data":
        content.addLabel("Form response", readText(value, "button_text"), readText(value, "data"));
        break;
      case "users_shared":
        value.path("users").forEach(user -> addSharedPeer("Shared user", user, "user_id"));
        break;
      case "chat_shared":
        addSharedPeer("Shared chat", value, "chat_id");
        break;
      case "rich_message":
        content.addText(readRichText(value));
        break;
      case "reply_markup":
        content.addLabelIfPresent("Buttons", String.join(", ", value.findValuesAsText("text")));
        break;
      case "paid_media":
        content.addPlaceholder(name);
        break;
      default:
        break;
    }
  }

  private void addLocation(JsonNode location, JsonNode venue) {
    content.addLocation(
        readText(location, "latitude"),
        readText(location, "longitude"),
        readText(venue, "title"),
        readText(venue, "address"),
        location.has("live_period") ? "live" : "");
  }

  private void addPoll(JsonNode poll) {
    content.addLabel("Poll", readText(poll, "question"), readText(poll, "description"));
    poll.path("options").forEach(option -> content.addText("- " + readText(option, "text")));
  }

  private void addTask(JsonNode task) {
    boolean isCompleted = task.path("completion_date").asLong() > 0;
    content.addText((isCompleted ? "- [x] " : "- [ ] ") + readText(task, "text"));
  }

  private void addSharedPeer(String label, JsonNode peer, String idField) {
    content.addLabel(label, getName(peer), "id " + readText(peer, idField));
  }

  /** {@code total_amount} is in the currency's minor unit. Telegram Stars (XTR) have none. */
  private static String formatAmount(JsonNode payment) {
    String code = readText(payment, "currency");
    int fractionDigits =
        Currency.getAvailableCurrencies().stream()
            .filter(currency -> currency.getCurrencyCode().equals(code))
            .mapToInt(Currency::getDefaultFractionDigits)
            .findFirst()
            .orElse(0);
    long amount = payment.path("total_amount").asLong();
    return BigDecimal.valueOf(amount, Math.max(0, fractionDigits)) + " " + code;
  }

  /** A {@code text_link} entity has a target that is not in the text. Entities are sorted. */
  private static String readTextWithLinks(JsonNode message) {
    String rawText = getRawText(message);
    StringBuilder output = new StringBuilder();
    int copiedLength = 0;
    for (JsonNode entity : getEntities(message)) {
      int end = entity.path("offset").asInt() + entity.path("length").asInt();
      if (entity.has("url") && end >= copiedLength && end <= rawText.length()) {
        output.append(rawText, copiedLength, end).append(formatUrl(entity));
        copiedLength = end;
      }
    }
    return output.append(rawText, copiedLength, rawText.length()).toString();
  }

  /** Rich text is a string, an array of inline elements, or an object. */
  private static String readRichText(JsonNode node) {
    if (!node.isObject()) {
      return node.isArray() ? joinRichText(node, "") : node.asText("");
    }
    String ownText =
        RICH_TEXT_FIELDS.stream()
            .filter(node::has)
            .map(field -> readRichText(node.get(field)))
            .collect(joining(" "));
    String rows =
        streamItems(node.path("cells")).map(row -> joinRichText(row, " | ")).collect(joining("\n"));
    String children =
        joinNonBlank(
            "\n",
            joinRichText(node.path("blocks"), "\n"),
            joinRichText(node.path("items"), "\n"),
            rows);
    return children.isEmpty() ? ownText + formatUrl(node) : joinNonBlank(" ", ownText, children);
  }

  private static String joinRichText(JsonNode array, String separator) {
    return streamItems(array).map(TelegramContent::readRichText).collect(joining(separator));
  }

  private static String formatUrl(JsonNode link) {
    return link.has("url") ? " (" + readText(link, "url") + ")" : "";
  }

  private static Attachment readAttachment(Media media, JsonNode field) {
    // A photo is an array of sizes in ascending order.
    JsonNode file = field.isArray() ? field.path(field.size() - 1) : field;
    String mime = file.path("mime_type").asText(media.defaultMime);
    return Attachment.of(
        media == Media.DOCUMENT ? WebhookPayloads.getAttachmentType(mime) : media.type,
        mime,
        AttachmentSource.toUri(TelegramChannel.SERVICE, readText(file, "file_id")),
        readTextOrNull(file, "file_name"));
  }
}
