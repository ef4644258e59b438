package dev.lull.internal.execution.command;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.storage.EntityKey;

/** A command on the state machine of any kind of key. */
abstract class StateMachineCommand<R> implements Command<R> {
  private final EntityKey key;

  StateMachineCommand(EntityKey key) {
    this.key = key;
  }

  abstract R apply(StateMachine machine, CommandContext context);

  /** Whether the command usually starts a model call, so that its prompt is worth prefetching. */
  boolean mayStartCall() {
    return false;
  }

  @Override
  public final EntityKey getKey() {
    return key;
  }

  @Override
  public void declareReads(Prefetcher prefetcher) {
    prefetcher.getStateMachines().getType(key).declareReads(prefetcher, key, mayStartCall());
  }

  @Override
  public final R execute(CommandContext context) {
    StateMachine machine = context.getStateMachines().getType(key).open(context);
    R result = apply(machine, context);
    machine.advanceAndSave();
    return result;
  }
}
