package dev.lull.internal.execution.alert;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.Done;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.StateMachine;
import dev.lull.internal.execution.StateMachineType;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Registers {@link AlertStateMachine}. */
public final class AlertType implements StateMachineType {
  @Override
  public StateMachine open(CommandContext context) {
    return new AlertStateMachine(context);
  }

  @Override
  public void declareReads(Prefetcher prefetcher, EntityKey key, boolean mayStartCall) {
    // Topics are few, so loading their rows one at a time is cheap.
  }

  @Override
  public List<Table<?>> getTables() {
    return List.of(AlertState.TABLE);
  }

  @Override
  public Map<Table<?>, Function<RowId, Command<Done>>> getExpiryCommands() {
    return Map.of();
  }
}
