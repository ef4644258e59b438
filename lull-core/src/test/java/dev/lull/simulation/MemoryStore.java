package dev.lull.simulation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Store;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.internal.storage.TimerRecord;
import dev.lull.internal.storage.Transaction;
import dev.lull.internal.storage.UsageKey;
import dev.lull.internal.storage.UsageTotals;
import dev.lull.internal.storage.WriterId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.Nullable;

/**
 * The in-memory database that all nodes share. A transaction runs within one event, so lock
 * contention is an injected fault.
 */
final class MemoryStore implements Store {
  /** The message prefix that distinguishes injected exceptions from the engine's. */
  static final String INJECTED_PREFIX = "injected: ";

  private final SimulationContext context;
  private final FaultInjector faultInjector;
  private final RowCorruption corruption;
  private final CommitRecorder commitRecorder;
  private final WorkflowRecorder workflowRecorder;
  private final int writerCount;
  private final Map<Table<?>, TableSnapshot> tables = new HashMap<>();
  private final Map<WriterId, Long> lastBatchNumbers = new HashMap<>();
  private final Map<String, Map<UsageKey, UsageTotals>> usageByNode = new HashMap<>();

  MemoryStore(
      SimulationContext context,
      Cluster cluster,
      FaultInjector faultInjector,
      RowCorruption corruption) {
    this.corruption = corruption;
    this.context = context;
    this.faultInjector = faultInjector;
    this.commitRecorder = new CommitRecorder(context, cluster, faultInjector::onWriteStarted);
    this.workflowRecorder = new WorkflowRecorder(context, cluster, this::getRows);
    this.writerCount = context.random.nextInt(1, 2);
  }

  TableSnapshot getRows(Table<?> table) {
    return tables.getOrDefault(table, TableSnapshot.EMPTY);
  }

  private void throwIfInjected(Fault fault) {
    if (faultInjector.shouldInject(fault)) {
      throw new StoreException(INJECTED_PREFIX + fault, fault != Fault.STATEMENT_REJECTED, null);
    }
  }

  @Override
  public int getWriterCount() {
    return writerCount;
  }

  @Override
  public Transaction beginTransaction() {
    throwIfInjected(Fault.DATABASE_DOWN);
    return new MemoryTransaction();
  }

  @Override
  public boolean isBatchCommitted(WriterId writer, long batchNumber) {
    throwIfInjected(Fault.DATABASE_DOWN);
    // A commit that stays in doubt lets leases expire before its post-commit actions.
    throwIfInjected(Fault.COMMIT_IN_DOUBT);
    return lastBatchNumbers.getOrDefault(writer, -1L) == batchNumber;
  }

  @Override
  public List<String> listTimerQueues() {
    throwIfInjected(Fault.DATABASE_DOWN);
    Set<String> queues = new TreeSet<>();
    getRows(TimerRecord.TABLE)
        .listRows()
        .forEach(row -> queues.add(TimerRecord.TABLE.decode(row).getQueue()));
    return List.copyOf(queues);
  }

  @Override
  public List<Row> findDueTimers(List<String> queues, long dueBy, int maxPerQueue) {
    int queueColumn = TimerRecord.TABLE.getColumnIndex("queue");
    List<Row> dueRows = findRowsBefore(TimerRecord.TABLE, "due_at", dueBy + 1);
    List<Row> selectedRows = new ArrayList<>();
    for (String queue : queues) {
      dueRows.stream()
          .filter(row -> row.getText(queueColumn).equals(queue))
          .limit(maxPerQueue)
          .forEach(selectedRows::add);
    }
    return selectedRows;
  }

  @Override
  public OptionalLong findMinimum(Table<?> table, String column) {
    return findRowsBefore(table, column, Long.MAX_VALUE).stream()
        .mapToLong(row -> row.getNumber(table.getColumnIndex(column)))
        .min();
  }

  @Override
  public Map<UsageKey, UsageTotals> sumUsage(long fromMs, long toMs, String excludedNodeId) {
    throwIfInjected(Fault.DATABASE_DOWN);
    return usageByNode.entrySet().stream()
        .filter(node -> !node.getKey().equals(excludedNodeId))
        .flatMap(node -> node.getValue().entrySet().stream())
        .filter(row -> fromMs <= row.getKey().getHour() && row.getKey().getHour() < toMs)
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, UsageTotals::add));
  }

  @Override
  public void purgeDeletedData() {
    // Deleted rows are already unreachable in memory.
  }

  @Override
  public List<RowId> findExpiredRows(
      Table<?> table, long cutoff, int maxRows, @Nullable Table<?> excludedKeys) {
    throwIfInjected(Fault.DATABASE_DOWN);
    return findRowsBefore(table, "kept_since", cutoff).stream()
        .map(Row::getId)
        .filter(
            id ->
                excludedKeys == null
                    || getRows(excludedKeys).getRow(RowId.of(id.getKey(), RowId.SINGLETON_ROW))
                        == null)
        .limit(maxRows)
        .collect(toList());
  }

  /** The rows whose time in {@code columnName} is before {@code limit}, earliest first. */
  private List<Row> findRowsBefore(Table<?> table, String columnName, long limit) {
    int column = table.getColumnIndex(columnName);
    List<Row> rows = new ArrayList<>(getRows(table).listRows());
    rows.removeIf(row -> row.getValue(column) == null || row.getNumber(column) >= limit);
    rows.sort(Comparator.comparingLong(row -> row.getNumber(column)));
    return rows;
  }

  private final class MemoryTransaction implements Transaction {
    private final Set<EntityKey> lockedKeys = new HashSet<>();

    @Override
    public Set<EntityKey> tryLock(Collection<EntityKey> keys) {
      keys.stream()
          .filter(key -> !faultInjector.shouldInject(Fault.KEY_LOCKED))
          .forEach(lockedKeys::add);
      return lockedKeys;
    }

    @Override
    public Map<WriterId, Long> getLastBatchNumbers() {
      return lastBatchNumbers;
    }

    @Override
    public QueryResult read(Table<?> table, List<RowQuery> queries, long maxBytes) {
      List<Row> foundRows = new ArrayList<>();
      for (RowQuery query : queries) {
        Invariant.NO_INTERNAL_ERROR.assertHolds(
            lockedKeys.contains(query.getKey()),
            "key %s was read without its lock",
            query.getKey());
        getRows(table)
            .executeQuery(table, query)
            .forEach(row -> foundRows.add(corruption.applyCorruption(table, row)));
      }
      // Simulates a row that exceeds maxBytes.
      boolean isTruncated =
          queries.size() > 1
              && !foundRows.isEmpty()
              && faultInjector.shouldInject(Fault.READ_TRUNCATED);
      return QueryResult.of(
          isTruncated
              ? foundRows.subList(0, context.random.nextInt(1, foundRows.size()))
              : foundRows,
          isTruncated);
    }

    @Override
    public void commit(
        WriterId writer,
        long batchNumber,
        Map<Table<?>, TableChanges> changes,
        Map<UsageKey, UsageTotals> usage) {
      throwIfInjected(Fault.STATEMENT_REJECTED);
      throwIfInjected(Fault.COMMIT_FAILED);
      Map<Table<?>, TableSnapshot> previousRows = new HashMap<>();
      changes.keySet().forEach(table -> previousRows.put(table, getRows(table)));
      changes.forEach(
          (table, tableChanges) ->
              tables.put(table, getRows(table).applyChanges(table, tableChanges)));
      lastBatchNumbers.put(writer, batchNumber);
      Map<UsageKey, UsageTotals> ledger =
          usageByNode.computeIfAbsent(writer.getNodeId(), node -> new HashMap<>());
      usage.forEach((key, totals) -> ledger.merge(key, totals, UsageTotals::add));
      commitRecorder.recordCommit(previousRows, changes);
      if (context.hasWorkflow) {
        workflowRecorder.recordCommit(changes);
      }
      faultInjector.onCommit();
      throwIfInjected(Fault.COMMIT_IN_DOUBT);
    }

    @Override
    public void close() {}
  }

  /** Describes the remaining timers, for an error message. */
  String describeTimers() {
    return getRows(TimerRecord.TABLE).listRows().stream()
        .map(TimerRecord.TABLE::decode)
        .map(timer -> timer.getQueue() + " in " + (timer.getDueAt() - context.getTimeMs()) + " ms")
        .collect(joining(", ", "[", "]"));
  }
}
