package dev.lull.internal.conversation;

import dev.lull.Message;
import dev.lull.internal.config.ResourceName;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.util.Preconditions;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Receipt;

/** Stores a person's reply, which pauses the bot, or the application's message, which does not. */
public final class PostReplyCommand extends ConversationCommand<Receipt> {
  private final ConversationRef ref;
  private final Message message;
  private final int sizeChars;
  private final boolean deliver;

  /**
   * @param message has the role {@code ASSISTANT} if it is from the application
   * @param deliver whether to send it on the bot's channel
   */
  public PostReplyCommand(ConversationRef ref, Message message, boolean deliver) {
    super(ref.getKey(), message.id());
    this.ref = ref;
    this.message =
        message.role() == Message.Role.ASSISTANT ? message : message.withRole(Message.Role.STAFF);
    this.sizeChars = checkMessage(message);
    this.deliver = deliver;
    Preconditions.checkArgument(
        !deliver || message.attachments().isEmpty(), "Lull sends only text, not attachments");
  }

  @Override
  Receipt apply(ConversationStateMachine conversation) {
    return conversation.storeOnce(ref, message, () -> store(conversation));
  }

  private void store(ConversationStateMachine conversation) {
    if (message.role() == Message.Role.STAFF) {
      conversation.getPauseHandler().recordStaffReply();
    } else {
      conversation.getTools().onTranscriptChanged();
    }
    EventRecord event = conversation.getLog().append(ConversationEvent.Type.REPLY, message);
    ResourceName channel = conversation.getConfig().getChannel();
    if (deliver && channel != null) {
      new ReplyTracker(conversation).sendStaffReply(channel, event);
    }
  }

  @Override
  public int getSizeChars() {
    return sizeChars;
  }
}
