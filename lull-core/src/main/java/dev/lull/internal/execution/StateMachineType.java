package dev.lull.internal.execution;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Describes one kind of state machine to the code that handles any key. */
public interface StateMachineType {
  /** Loads the state of the command's key. */
  StateMachine open(CommandContext context);

  /** Requests the rows that {@link #open} reads, and a prompt's rows if {@code mayStartCall}. */
  void declareReads(Prefetcher prefetcher, EntityKey key, boolean mayStartCall);

  /** The tables that only this kind of key has rows in. */
  List<Table<?>> getTables();

  /** For each table whose rows expire after the retention, the command that deletes one. */
  Map<Table<?>, Function<RowId, Command<Done>>> getExpiryCommands();
}
