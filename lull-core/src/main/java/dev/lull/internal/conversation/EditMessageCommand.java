package dev.lull.internal.conversation;

import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Receipt;

/**
 * Replaces a message's text. If the message is unanswered, an edit makes any draft stale, and a
 * refresh does not.
 */
public final class EditMessageCommand extends ConversationCommand<Receipt> {
  private final Message edited;
  private final boolean isRefresh;

  public EditMessageCommand(ConversationRef ref, String messageId, String text, boolean isRefresh) {
    super(ref.getKey(), messageId);
    this.edited = Message.of(messageId, text);
    this.isRefresh = isRefresh;
  }

  @Override
  Receipt apply(ConversationStateMachine conversation) {
    EventRecord record = conversation.getLog().getMessage(edited.id());
    if (record.getMessage().getRole() == Message.Role.ASSISTANT) {
      throw LullException.conflict("the bot's reply has been sent, and cannot be edited");
    }
    boolean isUnchanged = record.isDeleted() || record.getMessage().getText().equals(edited.text());
    if (!isUnchanged) {
      Preconditions.checkArgument(
          !edited.text().isBlank() || record.getMessage().hasAttachments(),
          "a message needs text or an attachment");
      replaceText(conversation, record);
    }
    return Receipt.of(edited.id(), conversation.getState().version, isUnchanged);
  }

  private void replaceText(ConversationStateMachine conversation, EventRecord record) {
    for (PendingMessage message : conversation.getState().unanswered) {
      if (message.eventId == record.getId()) {
        message.sizeChars += edited.text().length() - record.getMessage().getText().length();
        if (!isRefresh) {
          conversation.onInputChanged();
        }
      }
    }
    if (!isRefresh && !conversation.getState().isUnanswered(record.getId())) {
      conversation.getTools().onTranscriptChanged();
    }
    record.replaceText(edited.text());
    conversation.getLog().save(record);
    if (!isRefresh) {
      record.event.editedAt = conversation.getContext().getTimeMs();
      conversation.getLog().append(ConversationEvent.Type.EDITED).event.ref = edited.id();
    }
  }

  @Override
  public int getSizeChars() {
    return edited.text().length();
  }
}
