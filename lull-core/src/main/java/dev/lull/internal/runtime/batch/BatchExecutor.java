package dev.lull.internal.runtime.batch;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.config.EngineConfig;
import dev.lull.internal.execution.BatchContext;
import dev.lull.internal.execution.CommandContext;
import dev.lull.internal.execution.StateMachineRegistry;
import dev.lull.internal.execution.usage.BatchUsage;
import dev.lull.internal.runtime.usage.UsageTracker;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.storage.Transaction;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.internal.storage.WriterId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Runs one writer's batches, each in a transaction: lock, load, execute, write, commit. */
public final class BatchExecutor {
  /** The timer poll refreshes other nodes' spend more often, so a batch rarely has to. */
  private static final long MAX_SPEND_AGE_MS = 1000;

  private final Supplier<EngineConfig> currentConfig;
  private final StateMachineRegistry stateMachines;
  private final Store store;
  private final UsageTracker usageTracker;
  private final LongSupplier clock;
  private final SplittableRandom random;
  private final WriterId writerId;
  private final EntityCache cache;

  public BatchExecutor(
      WriterId writerId,
      Supplier<EngineConfig> currentConfig,
      StateMachineRegistry stateMachines,
      Store store,
      UsageTracker usageTracker,
      LongSupplier clock,
      SplittableRandom random) {
    this.writerId = writerId;
    this.currentConfig = currentConfig;
    this.stateMachines = stateMachines;
    this.store = store;
    this.usageTracker = usageTracker;
    this.clock = clock;
    this.random = random;
    this.cache = new EntityCache(writerId);
  }

  void execute(CommandBatch batch) {
    Map<EntityKey, List<PendingCommand<?>>> commandsByKey = new LinkedHashMap<>();
    for (PendingCommand<?> pending : batch.commands) {
      commandsByKey
          .computeIfAbsent(pending.getCommand().getKey(), absent -> new ArrayList<>(2))
          .add(pending);
    }
    EngineConfig config = currentConfig.get(); // One snapshot serves the whole batch.
    usageTracker.refresh(config, clock.getAsLong(), MAX_SPEND_AGE_MS);
    try (Transaction transaction = store.beginTransaction()) {
      Set<EntityKey> lockedKeys = transaction.tryLock(commandsByKey.keySet());
      cache.invalidateIfStale(transaction.getLastBatchNumbers(), clock.getAsLong());

      UnitOfWork unitOfWork = new UnitOfWork(transaction, config, stateMachines, cache);
      Set<EntityKey> deferredKeys =
          unitOfWork.prefetch(
              batch.commands.stream()
                  .map(PendingCommand::getCommand)
                  .filter(command -> lockedKeys.contains(command.getKey()))
                  .collect(toList()));
      BatchContext context =
          BatchContext.of(
              clock.getAsLong(),
              writerId.getNodeId(),
              config,
              stateMachines,
              batch::tryAcquire,
              random,
              new BatchUsage(usageTracker));
      commandsByKey.forEach(
          (key, commands) -> {
            if (!lockedKeys.contains(key)) {
              batch.lockConflicts.addAll(commands);
            } else if (deferredKeys.contains(key)) {
              batch.deferred.addAll(commands);
            } else {
              executeKey(batch, commands, unitOfWork.getEntityRows(key), context);
            }
          });
      commit(batch, transaction, unitOfWork.flush(), context);
      unitOfWork.returnToCache();
    }
  }

  /**
   * Executes one key's commands in order. A rejected command leaves no change, action or permit.
   * This adds no cost to accepted commands: a rejection rolls the key back to its stored rows, so
   * if it follows accepted commands, those run again and the rest are deferred to the next batch.
   */
  private static void executeKey(
      CommandBatch batch, List<PendingCommand<?>> commands, EntityRows rows, BatchContext context) {
    Runnable removeActions = context.getActions().createSavepoint(rows.getKey());
    Runnable removeUsage = context.getUsage().createSavepoint();
    int permitCount = batch.getPermitCount();
    int firstAccepted = 0;
    int end = commands.size();
    int index = 0;
    while (index < end) {
      if (commands.get(index).execute(new CommandContext(rows.getKey(), rows, context))) {
        index++;
        continue;
      }
      rows.rollBack();
      removeActions.run();
      removeUsage.run();
      batch.releasePermitsAfter(permitCount);
      if (index == firstAccepted) {
        firstAccepted++;
      } else {
        end = index;
      }
      index = firstAccepted;
    }
    batch.executed.addAll(commands.subList(0, end));
    batch.deferred.addAll(commands.subList(end, commands.size()));
  }

  private void commit(
      CommandBatch batch,
      Transaction transaction,
      Map<Table<?>, TableChanges> changes,
      BatchContext context) {
    Map<UsageKey, UsageTotals> usage = context.getUsage().sumChanges();
    batch.result =
        CommitResult.of(
            context.getActions(),
            context.getUsage(),
            changes.getOrDefault(TimerRecord.TABLE, new TableChanges()));
    // An empty batch probes the database, and only a write shows that it works.
    batch.hasWrites = !changes.isEmpty() || !usage.isEmpty() || batch.commands.isEmpty();
    if (batch.hasWrites) {
      transaction.commit(writerId, batch.number, changes, usage);
      cache.recordCommit(batch.number);
    }
  }

  /** Counts a committed batch's usage, before the next batch checks a limit. */
  void recordUsage(CommitResult committed) {
    usageTracker.recordCommit(committed.getUsage(), clock.getAsLong());
  }

  /** Whether a commit that got no response was applied. */
  boolean isCommitted(CommandBatch batch) {
    return store.isBatchCommitted(writerId, batch.number);
  }
}
