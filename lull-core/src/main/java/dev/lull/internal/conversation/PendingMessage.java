package dev.lull.internal.conversation;

import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.storage.StoredDocument;
import java.util.Comparator;
import javax.annotation.Nullable;

/** The metadata of an unanswered message. */
@StoredDocument
final class PendingMessage {
  /** The order within a turn: by the time of writing, then by arrival. */
  static final Comparator<PendingMessage> WRITE_ORDER =
      Comparator.comparingLong(PendingMessage::getWrittenAt)
          .thenComparingLong(message -> message.eventId);

  long eventId;
  String id = "";
  @Nullable Long sentAt;
  int sizeChars;

  static PendingMessage of(EventRecord event, int sizeChars) {
    PendingMessage message = new PendingMessage();
    message.eventId = event.getId();
    message.id = event.getMessage().getId();
    message.sentAt = event.getMessage().getSentAt();
    message.sizeChars = sizeChars;
    return message;
  }

  private long getWrittenAt() {
    return sentAt != null ? sentAt : eventId;
  }
}
