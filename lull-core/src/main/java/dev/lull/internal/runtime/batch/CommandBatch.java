package dev.lull.internal.runtime.batch;

import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.PermitSource;
import java.util.ArrayList;
import java.util.List;
import javax.annotation.Nullable;

/** The commands that share one transaction, and the disposition of each. */
final class CommandBatch {
  final long number;

  /** All commands, in order of submission. Each ends in one of the next three lists. */
  final List<PendingCommand<?>> commands;

  final List<PendingCommand<?>> executed = new ArrayList<>();

  /** Their keys were locked by another node. */
  final List<PendingCommand<?>> lockConflicts = new ArrayList<>();

  /** These are at the head of the next batch. */
  final List<PendingCommand<?>> deferred = new ArrayList<>();

  /** The work that follows the commit. Null until the batch is ready to commit. */
  @Nullable CommitResult result;

  /** Whether its success shows that the database accepts writes. */
  boolean hasWrites;

  private final PermitSource nodePermits;
  private final List<Permit> grantedPermits = new ArrayList<>();

  CommandBatch(long number, List<PendingCommand<?>> commands, PermitSource nodePermits) {
    this.number = number;
    this.commands = commands;
    this.nodePermits = nodePermits;
  }

  /** Records each granted permit, so that a rollback can release it. */
  PermitSource.Admission tryAcquire(Permit permit, boolean wasQueued) {
    PermitSource.Admission admission = nodePermits.tryAcquire(permit, wasQueued);
    if (admission == PermitSource.Admission.GRANTED || admission == PermitSource.Admission.PROBE) {
      grantedPermits.add(permit);
    }
    return admission;
  }

  int getPermitCount() {
    return grantedPermits.size();
  }

  /** Releases all granted permits but the first {@code count}. */
  void releasePermitsAfter(int count) {
    List<Permit> released = grantedPermits.subList(count, grantedPermits.size());
    released.forEach(nodePermits::release);
    released.clear();
  }
}
