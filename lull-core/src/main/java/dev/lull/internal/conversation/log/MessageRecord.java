package dev.lull.internal.conversation.log;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.internal.storage.StoredDocument;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** A stored message. It is never mutated, so a prompt can be rendered from it on any thread. */
@StoredDocument
public final class MessageRecord {
  private static final String DETACHED_URL = "detached";

  private String id = "";
  private Message.Role role = Message.Role.USER;
  private String text = "";
  private @Nullable SenderRecord sender;
  private @Nullable Long sentAt;
  private List<AttachmentRecord> attachments = List.of();

  static final class SenderRecord {
    private @Nullable String id;
    private @Nullable String name;
    private @Nullable JsonNode metadata;
  }

  static final class AttachmentRecord {
    private String type = "";
    private @Nullable String mime;
    private String url = "";
    private @Nullable String name;
  }

  /** Converts a message, or with {@code isDetached} one whose payload is stored separately. */
  public static MessageRecord of(Message message, boolean isDetached) {
    MessageRecord record = new MessageRecord();
    record.id = message.id();
    record.role = message.role();
    record.text = message.text();
    Instant time = message.sentAt();
    record.sentAt = time == null ? null : time.toEpochMilli();
    Person person = message.sender();
    if (person != null) {
      SenderRecord author = new SenderRecord();
      author.id = person.id();
      author.name = person.name();
      author.metadata = isDetached ? null : person.metadata();
      record.sender = author;
    }
    record.attachments = new ArrayList<>();
    for (Attachment attachment : message.attachments()) {
      AttachmentRecord stored = new AttachmentRecord();
      stored.type = attachment.type();
      stored.mime = attachment.mime();
      stored.url = isDetached ? DETACHED_URL : attachment.url();
      stored.name = attachment.name();
      record.attachments.add(stored);
    }
    return record;
  }

  MessagePayload toPayload() {
    return MessagePayload.of(sender, attachments);
  }

  public String getId() {
    return id;
  }

  public Message.Role getRole() {
    return role;
  }

  public String getText() {
    return text;
  }

  public @Nullable Long getSentAt() {
    return sentAt;
  }

  public boolean hasAttachments() {
    return !attachments.isEmpty();
  }

  /** Converts the record. If its payload is stored separately, attachment URLs are placeholders. */
  public Message toMessage() {
    return toMessage(null);
  }

  /**
   * Converts the record, with the sender and attachments of {@code detached} if that is not null.
   */
  public Message toMessage(@Nullable MessagePayload detached) {
    MessagePayload payload = detached != null ? detached : toPayload();
    Message message = Message.of(id, text).withRole(role);
    SenderRecord author = payload.sender;
    message =
        author == null ? message : message.from(Person.of(author.id, author.name, author.metadata));
    message = sentAt == null ? message : message.sentAt(Instant.ofEpochMilli(sentAt));
    return payload.attachments.isEmpty()
        ? message
        : message.withAttachments(
            payload.attachments.stream()
                .map(stored -> Attachment.of(stored.type, stored.mime, stored.url, stored.name))
                .collect(toList()));
  }
}
