package dev.lull.internal.execution.tool;

import dev.lull.Limits;
import dev.lull.internal.execution.Prefetcher;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.RowQuery;
import dev.lull.internal.storage.StoredDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A key's index into its {@link ToolCallRecord}s: those that are open, and the recent writes. */
@StoredDocument
public final class ToolLedger {
  /** The calls that are not settled, in the order of their requests. */
  List<Long> openCalls = new ArrayList<>();

  /** The writes that were sent or stored for approval, oldest first. */
  List<Write> writes = new ArrayList<>();

  /** A write that later prompts show. Its positions are ids of a conversation's events. */
  @StoredDocument
  static final class Write {
    long callNumber;

    /** A prompt shows it after the messages up to this position. */
    long position;

    /** The position of its last status change. */
    long changedAt;

    /** The position of the reply that reported that change, or 0. */
    long reportedAt;

    /** Whether prompts show only its tool and status, because a model rejected more. */
    boolean isCompact;

    /**
     * Whether its workflow's task has succeeded. Its repeats are found by name, so it may be
     * evicted.
     */
    boolean isOfFinishedTask;

    boolean isReported() {
      return reportedAt != 0;
    }
  }

  /** Whether it need not be stored. */
  public boolean isEmpty() {
    return openCalls.isEmpty() && writes.isEmpty();
  }

  public boolean hasOpenCalls() {
    return !openCalls.isEmpty();
  }

  /** Requests the open calls, and the writes that a prompt shows if {@code mayStartCall}. */
  public void declareReads(Prefetcher prefetcher, EntityKey key, boolean mayStartCall) {
    openCalls.forEach(
        number -> prefetcher.request(ToolCallRecord.TABLE, RowQuery.byId(key, number)));
    if (mayStartCall) {
      writes.forEach(
          write -> prefetcher.request(ToolCallRecord.TABLE, RowQuery.byId(key, write.callNumber)));
    }
  }

  Optional<Write> findWrite(long callNumber) {
    return writes.stream().filter(write -> write.callNumber == callNumber).findFirst();
  }

  void removeWrite(long callNumber) {
    writes.removeIf(write -> write.callNumber == callNumber);
  }

  private boolean isRemovable(Write write) {
    return (write.isReported() || write.isOfFinishedTask) && !openCalls.contains(write.callNumber);
  }

  /** Adds a write unless it is present. Returns false if there are too many unreported ones. */
  boolean tryAddWrite(long callNumber, long position) {
    if (findWrite(callNumber).isPresent()) {
      return true;
    }
    if (writes.size() >= Limits.UNREPORTED_WRITES) {
      writes.stream().filter(this::isRemovable).findFirst().ifPresent(writes::remove);
    }
    Write write = new Write();
    write.callNumber = callNumber;
    write.position = position;
    return writes.size() < Limits.UNREPORTED_WRITES && writes.add(write);
  }

  /**
   * Records a reply at {@code position}, whose prompt had the changes up to {@code seenThrough}.
   */
  public void markReported(long seenThrough, long position) {
    for (Write write : writes) {
      if (!write.isReported() && write.changedAt <= seenThrough) {
        write.reportedAt = position;
      }
    }
  }

  /** Undoes {@link #markReported} for the reply at {@code position}, which did not arrive. */
  public void markUnreported(long position) {
    writes.stream()
        .filter(write -> write.reportedAt == position)
        .forEach(write -> write.reportedAt = 0);
  }

  /** Forgets the settled writes that were reported before {@code position}. */
  public void removeReportedBefore(long position) {
    writes.removeIf(write -> isRemovable(write) && write.reportedAt < position);
  }
}
