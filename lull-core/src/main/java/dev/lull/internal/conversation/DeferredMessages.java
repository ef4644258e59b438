package dev.lull.internal.conversation;

import dev.lull.internal.conversation.log.MessageRecord;
import dev.lull.internal.storage.StoredDocument;
import dev.lull.internal.storage.Table;
import java.util.ArrayList;
import java.util.List;

/** The messages that wait for the repair of their quarantined conversation. */
@StoredDocument
final class DeferredMessages {
  /** At most one row for each key. */
  static final Table<DeferredMessages> TABLE =
      Table.ofDocuments("lull_deferred_messages", DeferredMessages.class, List.of());

  /** The number of the timer that posts the messages. A key without it does not read the table. */
  static final long TIMER_NUMBER = 1;

  List<MessageRecord> messages = new ArrayList<>();
  long sizeChars;
}
