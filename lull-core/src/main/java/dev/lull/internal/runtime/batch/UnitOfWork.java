package dev.lull.internal.runtime.batch;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.execution.RecordAccessor;
import dev.lull.internal.execution.StateMachineRegistry;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.Transaction;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The rows that one transaction has read and changed. */
final class UnitOfWork {
  private final EngineConfig config;
  private final StateMachineRegistry stateMachines;
  private final EntityCache cache;
  private final BatchLoader loader;
  private final Map<EntityKey, EntityRows> byKey = new LinkedHashMap<>();

  UnitOfWork(
      Transaction transaction,
      EngineConfig config,
      StateMachineRegistry stateMachines,
      EntityCache cache) {
    this.config = config;
    this.stateMachines = stateMachines;
    this.cache = cache;
    this.loader = new BatchLoader(transaction, this::getEntityRows);
  }

  EntityRows getEntityRows(EntityKey key) {
    EntityRows rows = byKey.computeIfAbsent(key, cache::remove);
    rows.attach(loader);
    return rows;
  }

  /**
   * Loads the rows that the commands declare, in rounds, since one row can lead to another.
   *
   * @return the keys that must wait for another batch, because their rows exceed its size limit
   */
  Set<EntityKey> prefetch(List<Command<?>> commands) {
    do {
      for (Command<?> command : commands) {
        if (!loader.getDeferredKeys().contains(command.getKey())) {
          command.declareReads(new KeyPrefetcher(getEntityRows(command.getKey())));
        }
      }
    } while (loader.loadQueued());
    byKey.keySet().removeAll(loader.getDeferredKeys());
    return loader.getDeferredKeys();
  }

  /** Returns every change. The order of the tables is fixed, so that statements can be reused. */
  Map<Table<?>, TableChanges> flush() {
    Map<Table<?>, TableChanges> byTable = new TreeMap<>(Comparator.comparing(Table::getName));
    byKey.values().forEach(rows -> rows.flushInto(byTable));
    byTable.values().removeIf(TableChanges::isEmpty);
    return byTable;
  }

  /** Called after the commit, when the rows are what the database holds. */
  void returnToCache() {
    byKey.values().forEach(cache::put);
  }

  private final class KeyPrefetcher implements Prefetcher {
    private final EntityRows rows;

    KeyPrefetcher(EntityRows rows) {
      this.rows = rows;
    }

    @Override
    public boolean request(Table<?> table, RowQuery query) {
      boolean isLoaded = rows.getTableRows(table).isLoaded(query);
      if (!isLoaded) {
        loader.enqueue(table, query);
      }
      return isLoaded;
    }

    @Override
    public void markEmpty(Table<?> table) {
      rows.getTableRows(table).markFullyLoaded();
    }

    @Override
    public RecordAccessor getRecords() {
      return rows;
    }

    @Override
    public EngineConfig getConfig() {
      return config;
    }

    @Override
    public StateMachineRegistry getStateMachines() {
      return stateMachines;
    }
  }
}
