package dev.lull.internal.run;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.StateMachineType;
import dev.lull.internal.run.workflow.TaskRecord;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Registers {@link SubjectStateMachine}. */
public final class SubjectType implements StateMachineType {
  @Override
  public StateMachine open(CommandContext context) {
    return new SubjectStateMachine(context);
  }

  @Override
  public void declareReads(Prefetcher prefetcher, EntityKey key, boolean mayStartCall) {
    SubjectStateMachine.declareReads(prefetcher, key);
  }

  @Override
  public List<Table<?>> getTables() {
    return List.of(SubjectState.TABLE, RunState.TABLE, TaskRecord.TABLE);
  }

  @Override
  public Map<Table<?>, Function<RowId, Command<Done>>> getExpiryCommands() {
    return Map.of(RunState.TABLE, DeleteExpiredRunCommand::new);
  }
}
