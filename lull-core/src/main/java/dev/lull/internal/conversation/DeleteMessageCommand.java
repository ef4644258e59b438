package dev.lull.internal.conversation;

import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.storage.ErasureMarker;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Receipt;

/** Removes a message's content. Its id stays, so that a redelivery is still recognized. */
public final class DeleteMessageCommand extends ConversationCommand<Receipt> {
  private final String messageId;

  public DeleteMessageCommand(ConversationRef ref, String messageId) {
    super(ref.getKey(), messageId);
    this.messageId = Preconditions.checkId("message id", messageId);
  }

  @Override
  Receipt apply(ConversationStateMachine conversation) {
    CommandContext context = conversation.getContext();
    ConversationState state = conversation.getState();
    EventLog log = conversation.getLog();
    EventRecord record = log.getMessage(messageId);
    if (record.isDeleted()) {
      return Receipt.of(messageId, state.version, true);
    }
    record.markDeleted(context.getTimeMs());
    log.deletePayload(record);
    log.save(record);
    log.append(ConversationEvent.Type.DELETED).event.ref = messageId;
    context.getRecords().put(ErasureMarker.TABLE, context.nextRandomId(), context.getTimeMs());
    if (state.unanswered.removeIf(message -> message.eventId == record.getId())) {
      conversation.onInputChanged();
      state.debounceWindow = state.unanswered.isEmpty() ? null : state.debounceWindow;
    } else {
      conversation.getTools().onTranscriptChanged();
    }
    return Receipt.of(messageId, state.version, false);
  }
}
