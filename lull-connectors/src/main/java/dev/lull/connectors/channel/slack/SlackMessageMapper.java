package dev.lull.connectors.channel.slack;

import static dev.lull.connectors.internal.channel.WebhookPayloads.joinNonBlank;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readTextOrNull;
import static dev.lull.connectors.internal.channel.WebhookPayloads.streamItems;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.connectors.channel.AttachmentSource;
import dev.lull.connectors.internal.channel.MessageContent;
import dev.lull.connectors.internal.channel.WebhookPayloads;
import java.util.Set;

/** Converts Slack messages to Lull messages. */
final class SlackMessageMapper {
  private static final Set<String> INLINE_CONTAINERS =
      Set.of("rich_text_section", "rich_text_quote", "rich_text_preformatted");

  private final String botUserId;

  SlackMessageMapper(String botUserId) {
    this.botUserId = botUserId;
  }

  Message readMessage(JsonNode json, String messageId) {
    MessageContent content = readBody(json);
    for (JsonNode attachment : json.path("attachments")) {
      addAttachment(content, attachment);
    }
    if (content.isEmpty()) {
      content.addPlaceholder(readText(json, "subtype"));
    }
    Person sender =
        Person.of(readText(json, "user"), readTextOrNull(json.path("user_profile"), "real_name"));
    return WebhookPayloads.withSentAt(content.toMessage(messageId).from(sender), json.path("ts"));
  }

  /** {@code text} repeats the {@code rich_text} blocks, but not tables or other blocks. */
  private MessageContent readBody(JsonNode json) {
    MessageContent body = new MessageContent();
    body.addText(readField(json, "text"));
    boolean hasText = !body.isEmpty();
    streamItems(json.path("blocks"))
        .filter(block -> !hasText || !readText(block, "type").equals("rich_text"))
        .map(this::readBlock)
        .filter(blockText -> !blockText.equals(readField(json, "text")))
        .forEach(body::addText);
    json.path("files").forEach(file -> addFile(body, file));
    return body;
  }

  /** In Slack's terms, an attachment is a forwarded message, a link preview or a pasted table. */
  private void addAttachment(MessageContent content, JsonNode attachment) {
    MessageContent quoted = new MessageContent();
    quoted.addText(readField(attachment, "pretext"));
    quoted.addText(readField(attachment, "title"));
    quoted.addContent(readBody(attachment));
    for (JsonNode field : attachment.path("fields")) {
      quoted.addText(joinNonBlank(": ", readField(field, "title"), readField(field, "value")));
    }
    if (quoted.isEmpty()) {
      for (JsonNode shared : attachment.path("message_blocks")) {
        quoted.addContent(readBody(shared.path("message")));
      }
    }
    if (quoted.isEmpty()) {
      quoted.addText(readField(attachment, "fallback"));
    }
    content.addQuote(getAttachmentLabel(attachment), quoted);
  }

  private static String getAttachmentLabel(JsonNode attachment) {
    if (attachment.path("is_share").asBoolean() || attachment.path("is_msg_unfurl").asBoolean()) {
      return joinNonBlank(" from ", "Forwarded", readText(attachment, "author_name"));
    }
    return attachment.has("from_url")
        ? "Preview of " + readText(attachment, "from_url")
        : "Attachment";
  }

  private static void addFile(MessageContent content, JsonNode file) {
    if (Set.of("tombstone", "hidden_by_limit").contains(readText(file, "mode"))) {
      content.addLabel("Unavailable file");
      return;
    }
    content.addAttachment(
        Attachment.of(
            WebhookPayloads.getAttachmentType(readText(file, "mimetype")),
            readTextOrNull(file, "mimetype"),
            AttachmentSource.toUri(SlackChannel.SERVICE, readText(file, "id")),
            readTextOrNull(file, "name")));
    content.addLabelIfPresent("Transcript", readText(file.at("/transcription/preview"), "content"));
    content.addLabelIfPresent("File preview", readText(file, "preview"));
    content.addLabelIfPresent("Image description", readText(file, "alt_txt"));
  }

  /** Returns the visible text of a Block Kit block or element. */
  private String readBlock(JsonNode block) {
    String type = readText(block, "type");
    switch (type) {
      case "mrkdwn":
        return readField(block, "text");
      case "link":
        return SlackMarkup.formatLink(readText(block, "url"), readText(block, "text"));
      case "user":
        return SlackMarkup.toPlainText("<@" + readText(block, "user_id") + ">", botUserId);
      case "channel":
        return "#" + readText(block, "channel_id");
      case "emoji":
        return ":" + readText(block, "name") + ":";
      case "image":
        return readText(block, "alt_text");
      case "table":
        return streamItems(block.path("rows"))
            .map(row -> joinBlocks(row, " | "))
            .collect(joining("\n"));
      default:
        break;
    }
    if (block.path("text").isTextual()) {
      return readText(block, "text");
    }
    return joinNonBlank(
        "\n",
        block.has("text") ? readBlock(block.get("text")) : "",
        joinBlocks(block.path("fields"), "\n"),
        joinBlocks(block.path("elements"), INLINE_CONTAINERS.contains(type) ? "" : "\n"));
  }

  private String joinBlocks(JsonNode blocks, String separator) {
    return streamItems(blocks).map(this::readBlock).collect(joining(separator));
  }

  private String readField(JsonNode parent, String field) {
    return SlackMarkup.toPlainText(readText(parent, field), botUserId);
  }
}
