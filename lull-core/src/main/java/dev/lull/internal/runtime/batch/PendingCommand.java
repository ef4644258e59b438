package dev.lull.internal.runtime.batch;

import dev.lull.LullException;
import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.CommandContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.annotation.Nullable;

/** A submitted command and the future of its result. */
final class PendingCommand<R> {
  private final Command<R> command;
  private final CompletableFuture<R> future = new CompletableFuture<>();
  private final Executor completionExecutor;
  private final boolean fromCaller;
  private @Nullable R result;
  private @Nullable LullException rejection;

  /** Whether the command was in a failed batch, and so must be retried in its own. */
  boolean runsAlone;

  PendingCommand(Command<R> command, Executor completionExecutor, boolean fromCaller) {
    this.command = command;
    this.completionExecutor = completionExecutor;
    this.fromCaller = fromCaller;
  }

  Command<R> getCommand() {
    return command;
  }

  CompletableFuture<R> getFuture() {
    return future;
  }

  /**
   * A caller's command is rejected during an outage. The engine's own commands wait for its end.
   */
  boolean isFromCaller() {
    return fromCaller;
  }

  /** Executes the command, and returns false if it was rejected. */
  boolean execute(CommandContext context) {
    try {
      rejection = null;
      result = command.execute(context);
    } catch (LullException e) {
      rejection = e;
    }
    return rejection == null;
  }

  /** Completes the future with the result or the rejection, after the commit. */
  void complete() {
    R committedResult = result;
    if (rejection != null) {
      fail(rejection);
    } else {
      completionExecutor.execute(() -> future.complete(committedResult));
    }
  }

  void fail(RuntimeException failure) {
    completionExecutor.execute(() -> future.completeExceptionally(failure));
  }
}
