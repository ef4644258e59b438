package dev.lull.internal.conversation;

import dev.lull.internal.execution.Done;

/** Pauses the bot in a conversation, which is created if it does not exist. */
public final class PauseConversationCommand extends ConversationCommand<Done> {
  private final ConversationRef ref;

  public PauseConversationCommand(ConversationRef ref) {
    super(ref.getKey());
    this.ref = ref;
  }

  @Override
  Done apply(ConversationStateMachine machine) {
    machine.createIfAbsent(ref.getBot(), ref.getConversation());
    machine.getPauseHandler().pause(PauseHandler.Initiator.API);
    return Done.DONE;
  }
}
