package dev.lull.internal.conversation;

import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.log.MessageRecord;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.execution.TimerQueueName;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.view.Receipt;
import java.util.Objects;

/**
 * Keeps a message for a quarantined conversation. It decodes none of the conversation's documents.
 */
public final class DeferMessageCommand implements Command<Receipt> {
  private final ConversationRef ref;
  private final Message message;
  private final int sizeChars;

  public DeferMessageCommand(ConversationRef ref, Message message) {
    this.ref = ref;
    this.message = message;
    this.sizeChars = ConversationCommand.checkMessage(message);
  }

  @Override
  public EntityKey getKey() {
    return ref.getKey();
  }

  @Override
  public Receipt execute(CommandContext context) {
    RecordAccessor records = context.getRecords();
    if (!records.exists(ConversationState.TABLE, RowId.SINGLETON_ROW)) {
      // It was erased in the meantime, which ended the quarantine.
      return new PostMessageCommand(ref, message, false).execute(context);
    }
    DeferredMessages deferred =
        Objects.requireNonNullElseGet(
            records.get(DeferredMessages.TABLE, RowId.SINGLETON_ROW), DeferredMessages::new);
    deferred.messages.add(MessageRecord.of(message, false));
    deferred.sizeChars += sizeChars;
    if (deferred.messages.size() > Limits.UNANSWERED_MESSAGES
        || deferred.sizeChars > Limits.UNANSWERED_CHARS) {
      throw LullException.conflict(
          "key "
              + getKey()
              + " is quarantined, and its deferred messages are at the unanswered limits");
    }
    records.put(DeferredMessages.TABLE, RowId.SINGLETON_ROW, deferred);
    if (!records.exists(TimerRecord.TABLE, DeferredMessages.TIMER_NUMBER)) {
      String queue =
          TimerQueueName.format(
              TimerQueueName.Kind.LEASE, ResourceName.of(ResourceName.Kind.BOT, ref.getBot()));
      RowId id = RowId.of(getKey(), DeferredMessages.TIMER_NUMBER);
      records.put(
          TimerRecord.TABLE, id.getRowNumber(), TimerRecord.of(id, queue, context.getTimeMs()));
    }
    return Receipt.of(message.id(), 0, false);
  }

  @Override
  public int getSizeChars() {
    return sizeChars;
  }
}
