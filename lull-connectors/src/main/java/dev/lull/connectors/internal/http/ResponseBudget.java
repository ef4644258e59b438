package dev.lull.connectors.internal.http;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.annotation.Nullable;

/**
 * Bounds the memory of responses that are being received, and isolates callers from each other.
 *
 * <p>A response reserves bytes as it grows, in the partition of its caller. A partition may not
 * hold more bytes than remain free, so one caller takes at most half of the budget. In addition,
 * one response per partition may proceed outside the budget. That prevents both a deadlock of
 * partially received responses and starvation by other partitions. Memory is therefore bounded by
 * the budget plus one maximum response per partition. Thread-safe.
 */
final class ResponseBudget {
  /** The size up to which a response needs no reservation. */
  static final int UNRESERVED_BYTES = 128 << 10;

  /** Holds only partitions with an unreleased reservation. */
  private final Map<Object, Partition> partitions = new HashMap<>();

  private long freeBytes;

  ResponseBudget(long capacityBytes) {
    this.freeBytes = capacityBytes;
  }

  /**
   * Opens an empty reservation, which the caller must release.
   *
   * @param onGrant runs, under this budget's lock, each time the reservation has grown
   */
  synchronized Reservation openReservation(Object partitionKey, Runnable onGrant) {
    Partition partition = partitions.computeIfAbsent(partitionKey, Partition::new);
    partition.reservationCount++;
    return new Reservation(partition, onGrant);
  }

  /** The bytes reserved for one response. */
  final class Reservation {
    private final Partition partition;
    private final Runnable onGrant;
    private long reservedBytes;

    private Reservation(Partition partition, Runnable onGrant) {
      this.partition = partition;
      this.onGrant = onGrant;
    }

    /**
     * Requests {@code byteCount} more bytes. At most one request may be pending.
     *
     * @return whether the request was granted immediately
     */
    boolean requestBytes(long byteCount) {
      synchronized (ResponseBudget.this) {
        if (partition.unmetered == this) {
          onGrant.run();
          return true;
        }
        partition.pendingBytes.put(this, byteCount);
        grantPendingRequests();
        return !partition.pendingBytes.containsKey(this);
      }
    }

    /** Returns the reserved bytes and withdraws any pending request. Call it once. */
    void release() {
      synchronized (ResponseBudget.this) {
        addReservedBytes(-reservedBytes);
        partition.pendingBytes.remove(this);
        if (partition.unmetered == this) {
          partition.unmetered = null;
        }
        if (--partition.reservationCount == 0) {
          partitions.remove(partition.key);
        }
        grantPendingRequests();
      }
    }

    private void addReservedBytes(long byteCount) {
      reservedBytes += byteCount;
      partition.reservedBytes += byteCount;
      freeBytes -= byteCount;
    }
  }

  private void grantPendingRequests() {
    partitions.values().forEach(Partition::grantInOrder);
  }

  private final class Partition {
    private final Object key;
    private final Map<Reservation, Long> pendingBytes = new LinkedHashMap<>();
    private int reservationCount;
    private long reservedBytes;

    /** The response that proceeds outside the budget. */
    private @Nullable Reservation unmetered;

    Partition(Object key) {
      this.key = key;
    }

    void grantInOrder() {
      Iterator<Map.Entry<Reservation, Long>> requests = pendingBytes.entrySet().iterator();
      while (requests.hasNext()) {
        Map.Entry<Reservation, Long> request = requests.next();
        Reservation reservation = request.getKey();
        long byteCount = request.getValue();
        if (reservedBytes + byteCount <= freeBytes - byteCount) {
          reservation.addReservedBytes(byteCount);
        } else if (unmetered == null) {
          unmetered = reservation;
          reservation.addReservedBytes(-reservation.reservedBytes);
        } else {
          return;
        }
        requests.remove();
        reservation.onGrant.run();
      }
    }
  }
}
