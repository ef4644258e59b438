package dev.lull.internal.conversation;

import dev.lull.Limits;
import dev.lull.Message;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.conversation.log.MessagePayload;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.util.Preconditions;
import javax.annotation.Nullable;

/** A command on one conversation. */
abstract class ConversationCommand<R> implements Command<R> {
  private final EntityKey key;

  /** The id of a message that the command looks up, or null. */
  private final @Nullable String messageId;

  ConversationCommand(EntityKey key) {
    this(key, null);
  }

  ConversationCommand(EntityKey key, @Nullable String messageId) {
    this.key = key;
    this.messageId = messageId;
  }

  abstract R apply(ConversationStateMachine conversation);

  /** Validates a message that is to be stored, and returns its size with its payload. */
  static int checkMessage(Message message) {
    Preconditions.checkArgument(
        !message.text().isBlank() || !message.attachments().isEmpty(),
        "a message needs text or an attachment");
    int sizeChars = message.text().length() + MessagePayload.getSizeChars(message);
    Preconditions.checkMaxSize(
        "the message with its attachments", sizeChars, Limits.UNANSWERED_CHARS, "characters");
    return sizeChars;
  }

  @Override
  public final EntityKey getKey() {
    return key;
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    if (ConversationStateMachine.declareReads(prefetcher, key).isPresent() && messageId != null) {
      prefetcher.request(EventRecord.TABLE, RowQuery.byName(key, messageId));
    }
  }

  @Override
  public final R execute(CommandContext context) {
    ConversationStateMachine conversation = new ConversationStateMachine(context);
    R result = apply(conversation);
    conversation.advanceAndSave();
    return result;
  }
}
