package dev.lull.internal.runtime.batch;

import dev.lull.internal.storage.EntityKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One writer's pending commands. Those whose key another node has locked are deferred briefly, in
 * order, so that they delay no others. Not thread-safe.
 */
final class CommandQueue {
  private final BoundedCommandQueue ready = new BoundedCommandQueue();
  private final BoundedCommandQueue deferred = new BoundedCommandQueue();
  private final Set<EntityKey> lockedElsewhere = new HashSet<>();

  int size() {
    return ready.size() + deferred.size();
  }

  boolean isFull() {
    return ready.isFull() || deferred.isFull();
  }

  boolean hasReady() {
    return ready.size() > 0;
  }

  boolean hasDeferred() {
    return !lockedElsewhere.isEmpty();
  }

  void add(PendingCommand<?> command) {
    (isLockedElsewhere(command) ? deferred : ready).add(command);
  }

  private boolean isLockedElsewhere(PendingCommand<?> command) {
    return lockedElsewhere.contains(command.getCommand().getKey());
  }

  List<PendingCommand<?>> takeBatch() {
    return ready.takeBatch();
  }

  /** Returns a batch's commands to the head of the queue, except those that have completed. */
  void requeue(List<PendingCommand<?>> commands) {
    ready.requeue(commands);
    ready.removeMatching(command -> command.getFuture().isDone());
  }

  /** Defers {@code commands}, followed by all queued commands of the same keys. */
  void deferLockedKeys(List<PendingCommand<?>> commands) {
    commands.forEach(command -> lockedElsewhere.add(command.getCommand().getKey()));
    deferred.requeue(ready.removeMatching(this::isLockedElsewhere));
    deferred.requeue(commands);
  }

  /** Makes the deferred commands ready again. */
  void requeueDeferred() {
    deferred.removeMatching(command -> true).forEach(ready::add);
    lockedElsewhere.clear();
  }

  /** Removes and returns the ready and deferred commands that match {@code filter}. */
  List<PendingCommand<?>> removeMatching(Predicate<PendingCommand<?>> filter) {
    List<PendingCommand<?>> removed = new ArrayList<>(ready.removeMatching(filter));
    removed.addAll(deferred.removeMatching(filter));
    return removed;
  }
}
