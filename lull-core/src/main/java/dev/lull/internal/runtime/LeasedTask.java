package dev.lull.internal.runtime;

import dev.lull.internal.execution.Permit;
import dev.lull.internal.execution.command.RenewLeaseCommand;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.util.Exceptions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * A model call, a tool call or a send, from its commit to its result. It holds a permit and renews
 * its lease. Confined to the event loop.
 *
 * @param <R> the result type
 */
abstract class LeasedTask<R> {
  final TaskDispatcher dispatcher;
  private final RuntimeEnvironment environment;
  private final RowId lease;
  private final Permit permit;
  private final long timeoutMs;
  private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
  private RuntimeEnvironment.ScheduledTask timer = RuntimeEnvironment.ScheduledTask.NONE;
  private long leasedAt;
  private long timeoutAt;
  private volatile boolean active = true;

  LeasedTask(TaskDispatcher dispatcher, RowId lease, long leasedAt, Permit permit, long timeoutMs) {
    this.dispatcher = dispatcher;
    this.environment = dispatcher.getEnvironment();
    this.lease = lease;
    this.leasedAt = leasedAt;
    this.permit = permit;
    this.timeoutMs = timeoutMs;
  }

  /** Whether the provider or sender blocks, and so needs its own thread. */
  abstract boolean isBlocking();

  /** Calls the provider or sender, off the event loop. */
  abstract CompletionStage<R> perform(CompletionStage<Void> cancelled);

  abstract R toResult(Throwable failure);

  /** Handles the result, even if the task has already finished. */
  abstract void onResult(R result);

  abstract void onTimeout();

  /** Called just before the request is made. */
  void onStart() {}

  /** Called once, when the task has a result, has timed out or is cancelled. */
  void onFinish() {}

  /** Ends the task at shutdown, so that another node need not wait for the lease to expire. */
  abstract void abortForShutdown();

  final RowId getLease() {
    return lease;
  }

  final Permit getPermit() {
    return permit;
  }

  final void start() {
    // After a process pause or an outage the lease may have expired, and then nothing may be sent.
    if (environment.getTimeMs() - leasedAt > getRenewalMs()) {
      renewLease(this::executeIfStillLeased);
    } else {
      execute();
    }
  }

  /** The renewal result can arrive after the lease expired, so the lease's age is checked again. */
  private void executeIfStillLeased() {
    if (environment.getTimeMs() - leasedAt > dispatcher.getConfig().getLeaseMs() - getRenewalMs()) {
      start();
    } else {
      execute();
    }
  }

  private void execute() {
    timeoutAt = environment.getMonotonicMs() + timeoutMs;
    scheduleTimer();
    onStart();
    getCallExecutor().execute(this::invoke);
  }

  /** The executor on which the provider, tool or sender is called. */
  final Executor getCallExecutor() {
    return isBlocking() ? environment.getBlockingExecutor() : getExtensionExecutor();
  }

  private Executor getExtensionExecutor() {
    return environment.getExtensionExecutor(permit.getResource().toString());
  }

  private void invoke() {
    // The executor may have been busy until after the timeout or the cancellation.
    if (!active) {
      return;
    }
    CompletableFuture.completedFuture(cancelled.minimalCompletionStage())
        .thenCompose(this::perform)
        .exceptionally(failure -> toResult(Exceptions.unwrapCause(failure)))
        .thenAcceptAsync(this::onResult, environment.getEventLoop());
  }

  private long getRenewalMs() {
    return dispatcher.getConfig().getLeaseRenewalMs();
  }

  private void scheduleTimer() {
    long leaseAgeMs = Math.max(0, environment.getTimeMs() - leasedAt);
    timer =
        environment.schedule(
            Math.min(timeoutAt - environment.getMonotonicMs(), getRenewalMs() - leaseAgeMs),
            this::onTimer);
  }

  private void onTimer() {
    if (environment.getMonotonicMs() >= timeoutAt) {
      onTimeout();
    } else {
      // The timeout must fire even if the renewal never completes.
      timer = environment.schedule(timeoutAt - environment.getMonotonicMs(), this::onTimer);
      renewLease(
          () -> {
            timer.cancel();
            scheduleTimer();
          });
    }
  }

  private void renewLease(Runnable onRenewed) {
    leasedAt = environment.getTimeMs();
    dispatcher
        .submit(new RenewLeaseCommand(lease))
        .exceptionally(failure -> false) // The lease will expire, so release the permit.
        .thenAccept(
            isHeld -> {
              if (!isHeld) {
                cancel();
              } else if (active) {
                onRenewed.run();
              }
            });
  }

  /** Releases the permit and stops renewing the lease. Returns false if already finished. */
  final boolean finish() {
    boolean wasActive = active;
    if (active) {
      active = false;
      timer.cancel();
      onFinish();
      dispatcher.onTaskFinished(this);
    }
    return wasActive;
  }

  /** Ends the task because its lease was deleted or lost. */
  final void cancel() {
    if (finish()) {
      signalCancellation();
    }
  }

  /** Signals cancellation. That runs provider or sender code, so it is done off the event loop. */
  final void signalCancellation() {
    getExtensionExecutor().execute(() -> cancelled.complete(null));
  }
}
