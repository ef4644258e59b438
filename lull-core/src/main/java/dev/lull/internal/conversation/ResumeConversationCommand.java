package dev.lull.internal.conversation;

import dev.lull.internal.execution.Done;

/** Ends a pause. The bot answers only messages that arrive afterwards. */
public final class ResumeConversationCommand extends ConversationCommand<Done> {

  public ResumeConversationCommand(ConversationRef ref) {
    super(ref.getKey());
  }

  @Override
  Done apply(ConversationStateMachine machine) {
    machine.getPauseHandler().resume();
    return Done.DONE;
  }
}
