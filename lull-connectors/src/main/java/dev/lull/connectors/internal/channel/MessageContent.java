package dev.lull.connectors.internal.channel;

import static dev.lull.connectors.internal.channel.WebhookPayloads.joinNonBlank;
import static dev.lull.connectors.internal.channel.WebhookPayloads.readText;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Attachment;
import dev.lull.Json;
import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Builds the text and attachments of a message. Non-text content becomes a bracketed label. */
public final class MessageContent {
  private final StringJoiner lines = new StringJoiner("\n");
  private final List<Attachment> attachments = new ArrayList<>();

  /** Appends {@code text} unless it is blank. */
  public void addText(String text) {
    if (!text.isBlank()) {
      lines.add(text);
    }
  }

  /** Appends {@code [label: detail, detail]}, omitting blank details. */
  public void addLabel(String label, String... details) {
    lines.add("[" + joinNonBlank(": ", label, joinNonBlank(", ", details)) + "]");
  }

  /** Appends a label like {@link #addLabel}, unless all details are blank. */
  public void addLabelIfPresent(String label, String... details) {
    if (!joinNonBlank("", details).isEmpty()) {
      addLabel(label, details);
    }
  }

  /** Appends a label for content that cannot be read, so that the bot can say so. */
  public void addPlaceholder(String type) {
    addLabel("Unsupported message", type);
  }

  /** Appends a location. {@code details} are its name, address and similar. */
  public void addLocation(String latitude, String longitude, String... details) {
    addLabel("Location", latitude, longitude, joinNonBlank(", ", details));
  }

  /** Appends the advertisement that opened the chat, from Meta's {@code referral} object. */
  public void addReferral(JsonNode referral) {
    addLabelIfPresent(
        "Opened from an ad",
        readText(referral, "headline"),
        readText(referral, "body"),
        readText(referral, "source_url"));
  }

  /** Appends the fields of a WhatsApp Flow, given as an object or as a string of JSON. */
  public void addFormResponse(JsonNode response) {
    String json = response.isTextual() ? response.asText() : response.toString();
    JsonNode fields;
    try {
      fields = Json.parse(json);
    } catch (LullException invalidJson) {
      addLabel("Form response", json);
      return;
    }
    // The business's session token is not something that the user entered or saw.
    JsonNode visible = fields.isObject() ? ((ObjectNode) fields).without("flow_token") : fields;
    addLabel("Form response", visible.toString());
  }

  /** Appends another message under {@code label}, with {@code >} before each of its lines. */
  public void addQuote(String label, MessageContent quoted) {
    addLabel(label);
    quoted.getText().lines().forEach(line -> lines.add("> " + line));
    quoted.attachments.forEach(this::addAttachment);
  }

  /** Adds a file. One beyond {@link Limits#ATTACHMENTS} is only named in the text. */
  public void addAttachment(Attachment attachment) {
    if (attachments.size() < Limits.ATTACHMENTS) {
      attachments.add(attachment);
    } else {
      addLabel(attachment.type(), Objects.requireNonNullElse(attachment.name(), ""));
    }
  }

  /** Appends the text and attachments of {@code other}. */
  public void addContent(MessageContent other) {
    addText(other.getText());
    other.attachments.forEach(this::addAttachment);
  }

  public boolean isEmpty() {
    return lines.length() == 0 && attachments.isEmpty();
  }

  public String getText() {
    return lines.toString();
  }

  /** Truncates overlong text, because the user would not learn of a rejection. */
  public Message toMessage(String messageId) {
    return Message.of(messageId, WebhookPayloads.truncateText(getText(), Limits.MESSAGE_CHARS))
        .withAttachments(attachments);
  }
}
