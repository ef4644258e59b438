package dev.lull.internal.storage;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One transaction. Closing it without a commit rolls it back. */
public interface Transaction extends AutoCloseable {

  /** Locks the unlocked {@code keys}, even those without rows, and returns them. Never blocks. */
  Set<EntityKey> tryLock(Collection<EntityKey> keys);

  /**
   * Returns the last batch number of each writer active in the last day, as of {@link #tryLock}.
   */
  Map<WriterId, Long> getLastBatchNumbers();

  /**
   * Runs {@code queries} of one {@link RowQuery.Type}, until the rows reach about {@code maxBytes}.
   */
  QueryResult read(Table<?> table, List<RowQuery> queries, long maxBytes);

  /**
   * Applies {@code changes} to locked keys, adds {@code usage} to the ledger, records {@code
   * batchNumber}, and commits durably.
   *
   * @throws StoreException if it fails, in which case the commit is in doubt
   */
  void commit(
      WriterId writer,
      long batchNumber,
      Map<Table<?>, TableChanges> changes,
      Map<UsageKey, UsageTotals> usage);

  @Override
  void close();
}
