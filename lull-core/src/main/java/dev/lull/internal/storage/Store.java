package dev.lull.internal.storage;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import javax.annotation.Nullable;

/**
 * The database operations that the engine uses. Every method may throw a {@link StoreException};
 * {@link Transaction#tryLock} and {@link #listTimerQueues} also a {@link NewerFormatException}.
 */
public interface Store {

  /** Returns the number of write transactions that should run concurrently. */
  int getWriterCount();

  Transaction beginTransaction();

  /** Whether a batch was committed. Waits for its transaction to end, so the result is final. */
  boolean isBatchCommitted(WriterId writer, long batchNumber);

  /** The names of the timer queues that are not empty. */
  List<String> listTimerQueues();

  /** Returns the earliest timers of each queue that are due at or before {@code dueByMs}. */
  List<Row> findDueTimers(List<String> queues, long dueByMs, int maxPerQueue);

  /**
   * Finds the rows whose {@code kept_since} is before {@code cutoffMs}, oldest first.
   *
   * @param excludedKeys a table whose keys are skipped, or null
   */
  List<RowId> findExpiredRows(
      Table<?> table, long cutoffMs, int maxRows, @Nullable Table<?> excludedKeys);

  /** Returns the smallest value in a number column. It may scan the table. */
  OptionalLong findMinimum(Table<?> table, String column);

  /**
   * Sums the usage of all nodes but {@code excludedNodeId} by hour, flow and step, for the hours
   * that start in the range from {@code fromMs} to before {@code toMs}.
   */
  Map<UsageKey, UsageTotals> sumUsage(long fromMs, long toMs, String excludedNodeId);

  /** Removes the content of deleted rows from the database's files, where Lull controls them. */
  void purgeDeletedData();
}
