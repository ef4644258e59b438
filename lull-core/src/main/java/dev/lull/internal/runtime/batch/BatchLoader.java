package dev.lull.internal.runtime.batch;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.QueryResult;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.Transaction;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Loads a transaction's rows, in bulk where possible and within a size limit. */
final class BatchLoader {
  /** One key's history can contain about a dozen inline images. */
  private static final long MAX_BYTES_PER_KEY = 8 * QueryResult.DEFAULT_MAX_BYTES;

  private final Transaction transaction;
  private final Function<EntityKey, EntityRows> entityRows;
  private final Map<Table<?>, Map<RowQuery.Type, Set<RowQuery>>> queued = new LinkedHashMap<>();
  private final Set<EntityKey> deferredKeys = new HashSet<>();

  BatchLoader(Transaction transaction, Function<EntityKey, EntityRows> entityRows) {
    this.transaction = transaction;
    this.entityRows = entityRows;
  }

  /** Queues a query for the next {@link #loadQueued}. */
  void enqueue(Table<?> table, RowQuery query) {
    queued
        .computeIfAbsent(table, absent -> new EnumMap<>(RowQuery.Type.class))
        .computeIfAbsent(query.getType(), absent -> new LinkedHashSet<>())
        .add(query);
  }

  /** Executes the queued queries, and returns whether there were any. */
  boolean loadQueued() {
    boolean hasQueries = !queued.isEmpty();
    queued.forEach(
        (table, queriesByType) ->
            queriesByType.values().forEach(queries -> loadAll(table, queries)));
    queued.clear();
    return hasQueries;
  }

  /** The keys whose rows exceeded the batch's size limit. */
  Set<EntityKey> getDeferredKeys() {
    return deferredKeys;
  }

  private void loadAll(Table<?> table, Set<RowQuery> requested) {
    List<RowQuery> queries = new ArrayList<>(requested);
    queries.removeIf(query -> deferredKeys.contains(query.getKey()));
    if (queries.size() > 1) {
      loadTogether(table, queries);
    } else {
      queries.forEach(query -> loadOne(table, query));
    }
  }

  private void loadTogether(Table<?> table, List<RowQuery> queries) {
    QueryResult result = load(table, queries, QueryResult.DEFAULT_MAX_BYTES);
    List<EntityKey> keys = queries.stream().map(RowQuery::getKey).collect(toList());
    // Truncation may have split the rows of the last key, so that key counts as not loaded.
    int loadedCount =
        result.isTruncated() ? keys.indexOf(result.getLastRowId().getKey()) : queries.size();
    queries
        .subList(0, loadedCount)
        .forEach(query -> getTableRows(table, query.getKey()).markLoaded(query));
    deferredKeys.addAll(keys.subList(loadedCount, keys.size()));
    // The first key is never deferred, so that every batch makes progress.
    deferredKeys.remove(keys.get(0));
    if (loadedCount == 0) {
      loadOne(table, queries.get(0));
    }
  }

  void loadOne(Table<?> table, RowQuery query) {
    QueryResult result = load(table, List.of(query), MAX_BYTES_PER_KEY);
    if (result.isTruncated()) {
      getTableRows(table, query.getKey()).markTruncated(query, result.getLastRowId());
    } else {
      getTableRows(table, query.getKey()).markLoaded(query);
    }
  }

  private QueryResult load(Table<?> table, List<RowQuery> queries, long maxBytes) {
    QueryResult result = transaction.read(table, queries, maxBytes);
    result.getRows().forEach(row -> getTableRows(table, row.getId().getKey()).addLoadedRow(row));
    return result;
  }

  private TableRows<?> getTableRows(Table<?> table, EntityKey key) {
    return entityRows.apply(key).getTableRows(table);
  }
}
