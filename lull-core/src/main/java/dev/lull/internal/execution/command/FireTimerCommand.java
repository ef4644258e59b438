package dev.lull.internal.execution.command;

import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.storage.EntityKey;

/**
 * Handles a due timer. The state machine checks its state again, so an early or repeated timer is
 * harmless.
 */
public final class FireTimerCommand extends StateMachineCommand<Done> {

  public FireTimerCommand(EntityKey key) {
    super(key);
  }

  @Override
  boolean mayStartCall() {
    return true;
  }

  @Override
  Done apply(StateMachine machine, CommandContext context) {
    context.markScheduled();
    machine.recoverExpiredLeases();
    return Done.DONE;
  }
}
