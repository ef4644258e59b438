package dev.lull.internal.runtime;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.Transaction;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.internal.storage.WriterId;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import javax.annotation.Nullable;

/** Wraps a store and injects the enqueued faults into its next non-empty commits. */
final class FaultInjectingStore implements Store {
  private final Store delegate;
  private final LongSupplier clock;
  private final Queue<CommitFault> commitFaults = new ArrayDeque<>();
  private long unreachableUntilMs;

  private interface CommitFault {
    void injectInto(Runnable commit);
  }

  FaultInjectingStore(Store delegate, LongSupplier clock) {
    this.delegate = delegate;
    this.clock = clock;
  }

  /** The commit succeeds but throws, and its status is unavailable for {@code unreachableMs}. */
  FaultInjectingStore enqueueAmbiguousCommit(long unreachableMs) {
    commitFaults.add(
        commit -> {
          commit.run();
          unreachableUntilMs = clock.getAsLong() + unreachableMs;
          throw new StoreException("injected fault: database is unreachable", true, null);
        });
    return this;
  }

  FaultInjectingStore enqueueFailedCommit() {
    commitFaults.add(
        commit -> {
          throw new StoreException("injected fault: commit failed", false, null);
        });
    return this;
  }

  @Override
  public boolean isBatchCommitted(WriterId writer, long batchNumber) {
    if (clock.getAsLong() < unreachableUntilMs) {
      throw new StoreException("injected fault: database is unreachable", true, null);
    }
    return delegate.isBatchCommitted(writer, batchNumber);
  }

  @Override
  public int getWriterCount() {
    return delegate.getWriterCount();
  }

  @Override
  public List<String> listTimerQueues() {
    return delegate.listTimerQueues();
  }

  @Override
  public List<Row> findDueTimers(List<String> queues, long dueByMs, int maxRowsPerQueue) {
    return delegate.findDueTimers(queues, dueByMs, maxRowsPerQueue);
  }

  @Override
  public OptionalLong findMinimum(Table<?> table, String column) {
    return delegate.findMinimum(table, column);
  }

  @Override
  public Map<UsageKey, UsageTotals> sumUsage(long fromMs, long toMs, String excludedNodeId) {
    return delegate.sumUsage(fromMs, toMs, excludedNodeId);
  }

  @Override
  public void purgeDeletedData() {
    delegate.purgeDeletedData();
  }

  @Override
  public List<RowId> findExpiredRows(
      Table<?> table, long cutoffMs, int maxRows, @Nullable Table<?> excludedKeys) {
    return delegate.findExpiredRows(table, cutoffMs, maxRows, excludedKeys);
  }

  @Override
  public Transaction beginTransaction() {
    Transaction transaction = delegate.beginTransaction();
    return new Transaction() {
      @Override
      public Set<EntityKey> tryLock(Collection<EntityKey> keys) {
        return transaction.tryLock(keys);
      }

      @Override
      public Map<WriterId, Long> getLastBatchNumbers() {
        return transaction.getLastBatchNumbers();
      }

      @Override
      public QueryResult read(Table<?> table, List<RowQuery> queries, long maxBytes) {
        return transaction.read(table, queries, maxBytes);
      }

      @Override
      public void commit(
          WriterId writer,
          long batchNumber,
          Map<Table<?>, TableChanges> changes,
          Map<UsageKey, UsageTotals> usage) {
        CommitFault fault =
            changes.isEmpty() || commitFaults.isEmpty() ? Runnable::run : commitFaults.remove();
        fault.injectInto(() -> transaction.commit(writer, batchNumber, changes, usage));
      }

      @Override
      public void close() {
        transaction.close();
      }
    };
  }
}
