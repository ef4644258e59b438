package dev.lull.server.http.v1;

import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.server.http.support.JsonFields;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** Parses messages from request bodies. */
final class MessageParser {
  private static final Pattern PUBLIC_URL = Pattern.compile("(?i)https?://|data:");

  private MessageParser() {}

  static Message parseUserMessage(JsonFields body, Optional<String> idempotencyKey) {
    String text = body.getString("text").orElse("");
    Message message =
        body.getId("id")
            .or(() -> idempotencyKey)
            .map(id -> Message.of(id, text))
            .orElseGet(() -> Message.of(text));
    for (JsonFields attachment : body.getObjectList("attachments")) {
      message = message.attach(parseAttachment(attachment));
    }
    return withSender(body.getTimestamp("sent_at").map(message::sentAt).orElse(message), body);
  }

  /** Anyone may hold a conversation token, so it must not make Lull or a provider fetch a URL. */
  static Message parseBrowserMessage(
      JsonFields body, Optional<String> idempotencyKey, @Nullable Person sender) {
    Message message =
        parseUserMessage(body.rejectUnknownFields("id", "text", "attachments"), idempotencyKey);
    if (!message.attachments().stream()
        .allMatch(attachment -> attachment.url().startsWith("data:"))) {
      throw body.newInvalidFieldError(
          "attachments", "must have data: URLs, with a conversation token");
    }
    return sender == null ? message : message.from(sender);
  }

  /** The id is required, because a repeated request must not send the reply twice. */
  static Message parseStaffReply(JsonFields body) {
    String id = body.getId("id").orElseThrow(body.missingFieldError("id"));
    return withSender(Message.of(id, body.getRequiredString("text")), body);
  }

  private static Message withSender(Message message, JsonFields body) {
    return body.getObject("sender")
        .map(MessageParser::parseSender)
        .map(message::from)
        .orElse(message);
  }

  static Person parseSender(JsonFields sender) {
    sender.rejectUnknownFields("id", "name", "metadata");
    return Person.of(
        sender.getId("id").orElse(null),
        sender.getString("name").orElse(null),
        sender.getJson("metadata").orElse(null));
  }

  /** Rejects references such as slack:F123, which Lull would fetch with the bot's token. */
  private static String parseAttachmentUrl(JsonFields attachment) {
    String url = attachment.getRequiredString("url");
    if (!PUBLIC_URL.matcher(url).lookingAt()) {
      throw attachment.newInvalidFieldError("url", "must be an http, https or data: URL");
    }
    return url;
  }

  private static Attachment parseAttachment(JsonFields attachment) {
    attachment.rejectUnknownFields("type", "mime", "url", "name");
    return Attachment.of(
        attachment.getRequiredString("type"),
        attachment.getString("mime").orElse(null),
        parseAttachmentUrl(attachment),
        attachment.getString("name").orElse(null));
  }
}
