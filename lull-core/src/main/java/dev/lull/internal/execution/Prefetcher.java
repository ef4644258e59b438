package dev.lull.internal.execution;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;

/** Collects the queries of a command before it executes. */
public interface Prefetcher {

  /** Requests the rows of {@code query}, and returns whether they are loaded. */
  boolean request(Table<?> table, RowQuery query);

  /** Declares that the key has no rows in {@code table}, which avoids a query. */
  void markEmpty(Table<?> table);

  /** The key's records. Read only those that are loaded. */
  RecordAccessor getRecords();

  /** This node's configuration. */
  EngineConfig getConfig();

  /** The state machines of this node. */
  StateMachineRegistry getStateMachines();
}
