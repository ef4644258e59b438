package dev.lull.internal.runtime.batch;

import static java.util.Objects.requireNonNull;

import dev.lull.LullException;
import dev.lull.internal.execution.PermitSource;
import dev.lull.internal.execution.command.QuarantineCommand;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.NewerFormatException;
import dev.lull.internal.storage.StoreException;
import dev.lull.internal.storage.UndecodableRowException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the queued commands in consecutive batches, without a delay. A single command is
 * committed immediately; under load, the commands that arrive during one commit share the next.
 */
final class BatchWriter {
  private static final Logger LOG = LoggerFactory.getLogger(BatchWriter.class);
  private static final long OUTAGE_RETRY_MS = 250;
  private static final long REPEATED_OUTAGE_DELAY_MS = 2000;
  private static final long LOCK_RETRY_DELAY_MS = 3;

  private final BatchExecutor executor;
  private final RuntimeEnvironment environment;
  private final PermitSource permits;
  private final BatchListener listener;
  private final StallDetector.Watch watch;

  // Guarded by this.
  private final CommandQueue queue = new CommandQueue();
  private boolean draining;
  private @Nullable String closeReason;
  private @Nullable String outage;
  private @Nullable CommandBatch currentBatch;

  // Accessed only by the draining thread.
  private long lastBatchNumber;
  private int consecutiveFailures;
  private boolean inDoubt;
  private long recoveredAt;

  BatchWriter(
      BatchExecutor executor,
      RuntimeEnvironment environment,
      PermitSource permits,
      StallDetector stallDetector,
      BatchListener listener) {
    this.executor = executor;
    this.environment = environment;
    this.permits = permits;
    this.listener = listener;
    this.watch = stallDetector.createWatch(this::declareOutage);
  }

  synchronized void submit(PendingCommand<?> command) {
    if (closeReason != null) {
      command.fail(newUnavailableError(closeReason));
    } else if (command.isFromCaller() && outage != null) {
      command.fail(newUnavailableError(outage));
    } else if (command.isFromCaller() && queue.isFull()) {
      command.fail(
          new LullException(
              LullException.Kind.OVERLOADED,
              "the command queue is full: " + queue.size() + " commands are pending"));
    } else {
      queue.add(command);
      startDraining();
    }
  }

  private synchronized void startDraining() {
    if (!draining) {
      draining = true;
      environment.getDatabaseExecutor().execute(this::drain);
    }
  }

  private void drain() {
    for (CommandBatch batch = takeNextBatch(); batch != null; batch = takeNextBatch()) {
      try {
        if (inDoubt) {
          resolveInDoubtCommit(batch);
        } else {
          commit(batch);
        }
      } catch (NewerFormatException e) {
        watch.stop();
        environment.getEventLoop().execute(() -> listener.onNewerFormat(e));
        return;
      } catch (StoreException e) {
        if (!recordFailure(e)) {
          watch.stop();
          environment.schedule(
              getRetryDelayMs(), () -> environment.getDatabaseExecutor().execute(this::drain));
          return;
        }
      }
    }
  }

  /**
   * A full disk may accept a probe and nothing larger. A longer delay after a repeated outage keeps
   * the node from reporting ready most of the time.
   */
  private long getRetryDelayMs() {
    return environment.getMonotonicMs() - recoveredAt < REPEATED_OUTAGE_DELAY_MS
        ? REPEATED_OUTAGE_DELAY_MS
        : OUTAGE_RETRY_MS;
  }

  private synchronized @Nullable CommandBatch takeNextBatch() {
    if (closeReason != null || (currentBatch == null && !queue.hasReady() && outage == null)) {
      draining = false;
      watch.stop();
      return null;
    }
    if (currentBatch == null) {
      currentBatch = new CommandBatch(++lastBatchNumber, queue.takeBatch(), permits);
    }
    watch.start();
    return currentBatch;
  }

  private void commit(CommandBatch batch) {
    try {
      executor.execute(batch);
    } catch (NewerFormatException e) {
      throw e;
    } catch (UndecodableRowException e) {
      failKey(batch, e);
      return;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      boolean isOutage = e instanceof StoreException && ((StoreException) e).isOutage();
      inDoubt = isOutage && batch.result != null;
      if (!isOutage && !batch.commands.isEmpty()) {
        retryIndividually(batch, e);
        return;
      }
      if (!inDoubt) {
        requeueBatch(batch);
      }
      // A probe has no command that could cause a failure, so the outage continues.
      throw isOutage ? (StoreException) e : new StoreException(e.toString(), true, e);
    }
    onCommitted(batch);
  }

  /** Resolves a commit that got no response. Its actions run only if it was applied. */
  private void resolveInDoubtCommit(CommandBatch batch) {
    boolean isCommitted = executor.isCommitted(batch);
    inDoubt = false;
    if (isCommitted) {
      onCommitted(batch);
    } else {
      requeueBatch(batch);
    }
  }

  private void onCommitted(CommandBatch batch) {
    CommitResult committed = requireNonNull(batch.result);
    executor.recordUsage(committed);
    consecutiveFailures = 0;
    environment.getEventLoop().execute(() -> listener.onCommit(committed));
    completeBatch(batch);
    batch.executed.forEach(PendingCommand::complete);
  }

  private synchronized void completeBatch(CommandBatch batch) {
    if (outage != null && batch.hasWrites) {
      LOG.info("The database is available again");
      outage = null;
      recoveredAt = environment.getMonotonicMs();
    }
    currentBatch = null;
    if (!batch.deferred.isEmpty()) {
      queue.requeue(batch.deferred);
    }
    if (!batch.lockConflicts.isEmpty()) {
      if (!queue.hasDeferred()) {
        environment.schedule(LOCK_RETRY_DELAY_MS, this::requeueDeferred);
      }
      queue.deferLockedKeys(batch.lockConflicts);
    }
  }

  private synchronized void requeueDeferred() {
    queue.requeueDeferred();
    startDraining();
  }

  private synchronized void requeueBatch(CommandBatch batch) {
    batch.releasePermitsAfter(0);
    queue.requeue(batch.commands);
    currentBatch = null;
  }

  /** Fails the key's first command, and retries the others together. */
  private synchronized void failKey(CommandBatch batch, UndecodableRowException failure) {
    List<PendingCommand<?>> others = new ArrayList<>(batch.commands);
    PendingCommand<?> failed =
        others.stream()
            .filter(command -> command.getCommand().getKey().equals(failure.getRowId().getKey()))
            .findFirst()
            .orElseThrow();
    others.remove(failed);
    failed.fail(failure.toConflict());
    quarantine(failed, QuarantineCommand.forRow(failure, !failed.isFromCaller()));
    batch.releasePermitsAfter(0);
    queue.requeue(others);
    currentBatch = null;
  }

  private void quarantine(PendingCommand<?> failed, QuarantineCommand command) {
    if (!(failed.getCommand() instanceof QuarantineCommand)) {
      environment.getEventLoop().execute(() -> listener.onKeyFailure(command));
    }
  }

  /**
   * One command made the batch fail. Each is retried in its own batch, so that only that one fails.
   */
  private synchronized void retryIndividually(CommandBatch batch, Throwable failure) {
    if (batch.commands.size() == 1) {
      PendingCommand<?> failed = batch.commands.get(0);
      LOG.error("A command on {} failed", failed.getCommand().getKey(), failure);
      failed.fail(new IllegalStateException("the command failed inside Lull", failure));
      boolean isDeterministic =
          failure instanceof RuntimeException && !(failure instanceof StoreException);
      if (isDeterministic && !failed.isFromCaller()) {
        quarantine(failed, QuarantineCommand.forFailedCommand(failed.getCommand().getKey()));
      }
      batch.releasePermitsAfter(0);
      currentBatch = null;
    } else {
      batch.commands.forEach(command -> command.runsAlone = true);
      requeueBatch(batch);
    }
  }

  /** Returns whether to retry immediately: a first failure may be only a stale connection. */
  private boolean recordFailure(StoreException failure) {
    if (++consecutiveFailures > 1) {
      declareOutage("the database is unavailable: " + failure.getMessage());
    }
    return consecutiveFailures == 1;
  }

  /** Rejects callers' commands until a commit succeeds. */
  synchronized void declareOutage(String reason) {
    if (outage == null) {
      LOG.error("Rejecting requests, because {}", reason);
    }
    outage = reason;
    failPending(PendingCommand::isFromCaller, reason);
    listener.onOutage(reason);
    startDraining();
  }

  private void failPending(Predicate<PendingCommand<?>> filter, String reason) {
    List<PendingCommand<?>> commandsToFail = queue.removeMatching(filter);
    if (currentBatch != null) {
      currentBatch.commands.stream().filter(filter).forEach(commandsToFail::add);
    }
    commandsToFail.forEach(command -> command.fail(newUnavailableError(reason)));
  }

  private static LullException newUnavailableError(String reason) {
    return new LullException(LullException.Kind.UNAVAILABLE, reason);
  }

  synchronized @Nullable String getOutage() {
    return outage;
  }

  /** The number of commands that are queued or in the current batch. */
  synchronized int getPendingCount() {
    return queue.size() + (currentBatch == null ? 0 : currentBatch.commands.size());
  }

  synchronized void close(String reason) {
    closeReason = reason;
    failPending(command -> true, reason);
  }
}
