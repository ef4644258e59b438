package dev.lull.internal.runtime.batch;

import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.WriterId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Caches the committed rows of one writer's keys that have timers. Such keys are needed again soon,
 * and need not be read again unless another node has written in between.
 *
 * <p>A batch removes rows from the cache and returns them only after its commit, so a failed batch
 * leaves no stale entry. Accessed only by the writer's draining thread.
 */
final class EntityCache {
  /** A character of JSON can take about 30 bytes when decoded. */
  private static final long MAX_CHARS = Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 256);

  private static final long MAX_CHARS_PER_KEY = 64 << 10;

  /** Much shorter than the time for which the store retains a writer's row. */
  private static final long MAX_UNVALIDATED_MS = 60_000;

  private final WriterId writer;
  private final Map<EntityKey, EntityRows> entities = new LinkedHashMap<>();
  private long sizeChars;
  private Map<WriterId, Long> lastBatchNumbers = new HashMap<>();
  private long validatedAt;

  EntityCache(WriterId writer) {
    this.writer = writer;
  }

  /**
   * Clears the cache if another node has committed, or the database has lost a commit.
   *
   * @param stored each writer's last batch number, read after the batch's keys were locked
   */
  void invalidateIfStale(Map<WriterId, Long> stored, long now) {
    Map<WriterId, Long> relevant = new HashMap<>(stored);
    relevant.keySet().removeIf(writer::sharesNoKeyWith);
    if (!relevant.equals(lastBatchNumbers) || now - validatedAt > MAX_UNVALIDATED_MS) {
      entities.clear();
      sizeChars = 0;
    }
    lastBatchNumbers = relevant;
    validatedAt = now;
  }

  /** Removes and returns the key's cached rows, or an empty set of rows on a miss. */
  EntityRows remove(EntityKey key) {
    EntityRows cached = entities.remove(key);
    if (cached == null) {
      return new EntityRows(key);
    }
    assert cached.matchesStoredRows() : "a cached record of " + key + " was mutated without a put";
    sizeChars -= cached.getSizeChars();
    return cached;
  }

  /** Records this writer's own commit, which does not invalidate the cache. */
  void recordCommit(long batchNumber) {
    lastBatchNumbers.put(writer, batchNumber);
  }

  /** Caches rows that match the database, and evicts the oldest entries above the size limit. */
  void put(EntityRows rows) {
    if (rows.isCacheable() && rows.getSizeChars() <= MAX_CHARS_PER_KEY) {
      entities.put(rows.getKey(), rows);
      sizeChars += rows.getSizeChars();
    }
    while (sizeChars > MAX_CHARS) {
      remove(entities.keySet().iterator().next());
    }
  }
}
