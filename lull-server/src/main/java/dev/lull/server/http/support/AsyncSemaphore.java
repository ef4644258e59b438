package dev.lull.server.http.support;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import javax.annotation.Nullable;

/**
 * Limits concurrent work whose memory use is known only afterwards. Thread-safe.
 *
 * <p>Each owner has its own queue, and a released permit goes to the owner that holds the fewest.
 * One extra permit is reserved for an owner that holds none, so that one owner's stalled work does
 * not block the others.
 */
public final class AsyncSemaphore {
  private final long sharedPermitCount;
  private final Quota queueQuota;
  private final Map<QuotaOwner, Integer> permitsByOwner = new HashMap<>();

  /** In round-robin order. No queue is empty. */
  private final Map<QuotaOwner, Queue<CompletableFuture<Void>>> queues = new LinkedHashMap<>();

  private long acquiredCount;

  AsyncSemaphore(long sharedPermitCount, int maxQueuedCount, String workDescription) {
    this.sharedPermitCount = sharedPermitCount;
    this.queueQuota = new Quota(maxQueuedCount, "queued " + workDescription);
  }

  /**
   * Completes once {@code owner} has a permit, which it must then {@link #release}.
   *
   * @throws HttpProblemException if the queue is full
   */
  synchronized CompletableFuture<Void> acquire(QuotaOwner owner) {
    if (tryAcquire(owner)) {
      return CompletableFuture.completedFuture(null);
    }
    Quota.Lease queueLease = queueQuota.acquire(owner, 1);
    CompletableFuture<Void> permit = new CompletableFuture<>();
    queues.computeIfAbsent(owner, unused -> new ArrayDeque<>()).add(permit);
    return permit.thenRun(queueLease::release);
  }

  synchronized void release(QuotaOwner owner) {
    acquiredCount--;
    permitsByOwner.computeIfPresent(owner, (unused, count) -> count == 1 ? null : count - 1);
    QuotaOwner next = findNextOwner();
    if (next != null && tryAcquire(next)) {
      Queue<CompletableFuture<Void>> queue = queues.remove(next);
      CompletableFuture<Void> permit = queue.remove();
      if (!queue.isEmpty()) {
        queues.put(next, queue);
      }
      permit.complete(null);
    }
  }

  private boolean tryAcquire(QuotaOwner owner) {
    long maxCount = sharedPermitCount + (getPermitCount(owner) == 0 ? 1 : 0);
    if (acquiredCount >= maxCount) {
      return false;
    }
    acquiredCount++;
    permitsByOwner.merge(owner, 1, Integer::sum);
    return true;
  }

  private @Nullable QuotaOwner findNextOwner() {
    QuotaOwner next = null;
    for (QuotaOwner owner : queues.keySet()) {
      if (getPermitCount(owner) == 0) {
        return owner;
      }
      if (next == null || getPermitCount(owner) < getPermitCount(next)) {
        next = owner;
      }
    }
    return next;
  }

  private int getPermitCount(QuotaOwner owner) {
    return permitsByOwner.getOrDefault(owner, 0);
  }
}
