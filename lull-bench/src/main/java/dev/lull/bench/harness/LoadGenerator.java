package dev.lull.bench.harness;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import javax.annotation.Nullable;

/**
 * A single-use generator of asynchronous load. Each run method blocks until all operations
 * complete.
 */
public final class LoadGenerator {
  /** The number of concurrent callers. */
  public static final int CALLER_COUNT = 256;

  /**
   * Bounds the backlog. It far exceeds the number of operations that debounce windows and polling
   * keep pending, so neither limits the rate.
   */
  private static final int MAX_PENDING_OPERATIONS = 4096;

  private static final Duration PERMIT_TIMEOUT = Duration.ofMinutes(2);

  private final Function<String, PendingOperation> operationFactory;
  private final String idPrefix;
  private final Semaphore callerPermits = new Semaphore(CALLER_COUNT);
  private final Semaphore operationPermits = new Semaphore(MAX_PENDING_OPERATIONS);
  private volatile @Nullable Throwable failure;
  private int startedCount;

  /** Operation ids are {@code idPrefix} followed by a counter that starts at 0. */
  public LoadGenerator(Function<String, PendingOperation> operationFactory, String idPrefix) {
    this.operationFactory = operationFactory;
    this.idPrefix = idPrefix;
  }

  /** Makes {@code callCount} calls in a closed loop. */
  public static void runCalls(
      int callCount, String idPrefix, Function<String, CompletableFuture<?>> call) {
    LoadGenerator generator =
        new LoadGenerator(id -> PendingOperation.ofSynchronous(call.apply(id)), idPrefix);
    generator.runClosedLoopWhile(() -> generator.startedCount < callCount);
  }

  /**
   * Each caller starts an operation when its previous one is accepted. Returns the operation count.
   */
  public int runClosedLoop(Duration duration) {
    return runClosedLoopWhile(Stopwatch.createDeadlineCheck(duration));
  }

  /** Starts operations on a fixed schedule, regardless of latency. Returns the operation count. */
  public int runAtFixedRate(double ratePerSecond, Duration duration) {
    Stopwatch stopwatch = new Stopwatch();
    double intervalNanos = 1e9 / ratePerSecond;
    for (int i = 0; i * intervalNanos < duration.toNanos(); i++) {
      Polling.sleepUntilElapsed(stopwatch, (long) (i * intervalNanos));
      startOperation();
    }
    return awaitCompletion();
  }

  private int runClosedLoopWhile(BooleanSupplier shouldContinue) {
    while (shouldContinue.getAsBoolean()) {
      acquirePermits(callerPermits, 1);
      startOperation()
          .getAcceptance()
          .whenComplete((accepted, error) -> releasePermit(callerPermits, error));
    }
    return awaitCompletion();
  }

  private PendingOperation startOperation() {
    acquirePermits(operationPermits, 1);
    PendingOperation operation = operationFactory.apply(idPrefix + startedCount++);
    operation.getCompletion().whenComplete((done, error) -> releasePermit(operationPermits, error));
    return operation;
  }

  private int awaitCompletion() {
    acquirePermits(operationPermits, MAX_PENDING_OPERATIONS);
    return startedCount;
  }

  private void releasePermit(Semaphore permits, @Nullable Throwable error) {
    if (error != null) {
      failure = error;
    }
    permits.release();
  }

  private void acquirePermits(Semaphore permits, int permitCount) {
    boolean acquired;
    try {
      acquired = permits.tryAcquire(permitCount, PERMIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    if (failure != null) {
      throw new IllegalStateException("an operation failed", failure);
    }
    Verify.checkState(
        acquired,
        "timed out after %s with %s operations pending",
        PERMIT_TIMEOUT,
        MAX_PENDING_OPERATIONS - operationPermits.availablePermits());
  }
}
