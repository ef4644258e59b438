package dev.lull.internal.conversation.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Attachment;
import dev.lull.Message;
import dev.lull.Person;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import java.util.List;
import java.util.Objects;
import javax.annotation.Nullable;

/**
 * The sender and attachments of a message, stored apart from its event because they are large. A
 * prompt's history does not include them, so reading the history must not load them.
 */
@StoredDocument
public final class MessagePayload {
  /** A row has the number of its message's event. */
  public static final Table<MessagePayload> TABLE =
      Table.ofDocuments("lull_message_payloads", MessagePayload.class, List.of());

  /** A payload up to this size stays in the event. */
  static final int MAX_INLINE_CHARS = 4096;

  @Nullable MessageRecord.SenderRecord sender;
  List<MessageRecord.AttachmentRecord> attachments = List.of();

  static MessagePayload of(
      @Nullable MessageRecord.SenderRecord sender,
      List<MessageRecord.AttachmentRecord> attachments) {
    MessagePayload payload = new MessagePayload();
    payload.sender = sender;
    payload.attachments = attachments;
    return payload;
  }

  /** The approximate size of a message's sender metadata and attachments. */
  public static int getSizeChars(Message message) {
    Person sender = message.sender();
    JsonNode metadata = sender == null ? null : sender.metadata();
    int sizeChars = metadata == null ? 0 : metadata.toString().length();
    for (Attachment attachment : message.attachments()) {
      sizeChars +=
          attachment.url().length()
              + Objects.toString(attachment.mime(), "").length()
              + Objects.toString(attachment.name(), "").length();
    }
    return sizeChars;
  }
}
