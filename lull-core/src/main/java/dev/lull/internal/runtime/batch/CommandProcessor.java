package dev.lull.internal.runtime.batch;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.PermitSource;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Accepts commands from any thread. A key always has the same writer, so its commands keep order.
 */
public final class CommandProcessor {
  private final RuntimeEnvironment environment;
  private final List<BatchWriter> writers = new ArrayList<>();

  public CommandProcessor(
      List<BatchExecutor> executors,
      RuntimeEnvironment environment,
      PermitSource permits,
      StallDetector stallDetector,
      BatchListener listener) {
    this.environment = environment;
    for (BatchExecutor executor : executors) {
      writers.add(new BatchWriter(executor, environment, permits, stallDetector, listener));
    }
  }

  /** Commits a caller's command, or rejects it immediately during an outage or under overload. */
  public <R> CompletableFuture<R> submit(Command<R> command) {
    return enqueue(new PendingCommand<>(command, environment.getCallbackExecutor(), true));
  }

  /** Commits one of the engine's own commands, without a timeout. Completes on the event loop. */
  public <R> CompletableFuture<R> submitInternal(Command<R> command) {
    return enqueue(new PendingCommand<>(command, environment.getEventLoop(), false));
  }

  private <R> CompletableFuture<R> enqueue(PendingCommand<R> pending) {
    writers
        .get(Math.floorMod(pending.getCommand().getKey().hashCode(), writers.size()))
        .submit(pending);
    return pending.getFuture();
  }

  /** The reason for the current outage, if there is one. */
  public Optional<String> getOutage() {
    return writers.stream().map(BatchWriter::getOutage).filter(Objects::nonNull).findFirst();
  }

  /** Declares an outage that was detected elsewhere. The writers detect its end. */
  public void declareOutage(String reason) {
    writers.forEach(writer -> writer.declareOutage(reason));
  }

  /** The number of commands that are not yet committed. */
  public int getPendingCount() {
    return writers.stream().mapToInt(BatchWriter::getPendingCount).sum();
  }

  /** Fails every waiting and later command with {@code reason}. */
  public void close(String reason) {
    writers.forEach(writer -> writer.close(reason));
  }
}
