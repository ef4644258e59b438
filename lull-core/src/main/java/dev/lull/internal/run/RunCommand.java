package dev.lull.internal.run;

import dev.lull.LullException;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import java.util.function.Supplier;

/** A command on one run. */
abstract class RunCommand<R> implements Command<R> {
  final PublicId id;

  RunCommand(PublicId id) {
    this.id = id;
  }

  /** Makes the change. The supplier is called after the state machine has advanced. */
  abstract Supplier<R> apply(SubjectStateMachine machine);

  final RunState getRun(SubjectStateMachine machine) {
    return machine.findRun(id.getNumber()).orElseThrow(() -> LullException.notFound("run " + id));
  }

  @Override
  public final EntityKey getKey() {
    return id.getKey();
  }

  @Override
  public final void declareReads(Prefetcher prefetcher) {
    SubjectStateMachine.declareReads(prefetcher, getKey());
    prefetcher.request(RunState.TABLE, RowQuery.byId(getKey(), id.getNumber()));
  }

  @Override
  public final R execute(CommandContext context) {
    SubjectStateMachine machine = new SubjectStateMachine(context);
    Supplier<R> result = apply(machine);
    machine.advanceAndSave();
    return result.get();
  }
}
