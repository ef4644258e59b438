package dev.lull.internal.runtime.extension;

import dev.lull.spi.ModelException;
import dev.lull.spi.SendException;
import dev.lull.spi.ToolException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs blocking code on the current thread, and interrupts it on cancellation. */
final class InterruptibleTask {
  private static final Logger LOG = LoggerFactory.getLogger(InterruptibleTask.class);

  private InterruptibleTask() {}

  static <T> CompletionStage<T> run(Callable<T> callable, CompletionStage<Void> cancelled) {
    CompletableFuture<T> result = new CompletableFuture<>();
    // A FutureTask interrupts only while it runs, never during the thread's next task.
    FutureTask<Void> task = new FutureTask<>(() -> complete(result, callable), null);
    cancelled.thenRun(() -> task.cancel(true));
    task.run();
    if (task.isCancelled()) {
      // Clears an ignored interrupt, since under a manual clock this is the caller's thread.
      Thread.interrupted();
    } else {
      result.whenComplete((value, failure) -> logIfUnexpected(failure));
    }
    return result;
  }

  /** Logs only the exception's type and stack frame, since its message may quote user text. */
  private static void logIfUnexpected(@Nullable Throwable failure) {
    if (failure == null
        || failure instanceof ModelException
        || failure instanceof SendException
        || failure instanceof ToolException) {
      return;
    }
    String location =
        Stream.of(failure.getStackTrace())
            .filter(frame -> !String.valueOf(frame.getModuleName()).startsWith("java."))
            .findFirst()
            .map(StackTraceElement::toString)
            .orElse("an unknown location");
    LOG.info("A model, tool or destination threw {} at {}", failure.getClass().getName(), location);
  }

  private static <T> void complete(CompletableFuture<T> result, Callable<T> callable) {
    try {
      result.complete(callable.call());
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }
}
