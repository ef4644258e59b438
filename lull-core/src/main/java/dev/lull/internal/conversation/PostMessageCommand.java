package dev.lull.internal.conversation;

import dev.lull.Limits;
import dev.lull.LullException;
import dev.lull.Message;
import dev.lull.Notification;
import dev.lull.internal.conversation.log.EventRecord;
import dev.lull.internal.util.JsonCodec;
import dev.lull.spi.Observation;
import dev.lull.view.ConversationEvent;
import dev.lull.view.Receipt;

/** Stores a user's message. A redelivery is ignored. */
public final class PostMessageCommand extends ConversationCommand<Receipt> {
  private final ConversationRef ref;
  private final Message message;
  private final int sizeChars;
  private final boolean appliesBackpressure;

  /**
   * @param appliesBackpressure whether to reject a message past the unanswered limits while a turn
   *     is pending
   */
  public PostMessageCommand(ConversationRef ref, Message message, boolean appliesBackpressure) {
    super(ref.getKey(), message.id());
    this.ref = ref;
    this.message = message.withRole(Message.Role.USER);
    this.sizeChars = checkMessage(message);
    this.appliesBackpressure = appliesBackpressure;
  }

  @Override
  Receipt apply(ConversationStateMachine conversation) {
    return conversation.storeOnce(ref, message, () -> store(conversation));
  }

  void store(ConversationStateMachine conversation) {
    ConversationState state = conversation.getState();
    checkUnansweredLimits(state);
    EventRecord event = conversation.getLog().append(ConversationEvent.Type.MESSAGE, message);
    Transcription.enqueue(conversation, event, message.attachments());
    if (state.isPaused()) {
      conversation.getPauseHandler().recordUserMessage();
    } else {
      state.unanswered.add(PendingMessage.of(event, sizeChars));
    }
    conversation.onInputChanged();
    conversation
        .getContext()
        .emitObservation(
            Observation.builder(Observation.Kind.MESSAGE, state.bot, state.conversation));
    conversation.enqueueNotification(
        Notification.Topic.MESSAGE_RECEIVED,
        data -> data.put("paused", state.isPaused()).set("message", JsonCodec.toTree(message)));
  }

  private void checkUnansweredLimits(ConversationState state) {
    // After a dead turn only a new message opens a turn, so a rejection would be permanent.
    boolean hasPendingTurn = state.turn != null || state.debounceWindow != null;
    if (appliesBackpressure && hasPendingTurn && state.exceedsUnansweredLimits(1, sizeChars)) {
      throw new LullException(
          LullException.Kind.OVERLOADED,
          "this conversation has too many unanswered messages; the limits are "
              + Limits.UNANSWERED_MESSAGES
              + " messages and "
              + Limits.UNANSWERED_CHARS
              + " characters");
    }
  }

  @Override
  public int getSizeChars() {
    return sizeChars;
  }
}
