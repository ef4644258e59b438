package dev.lull.internal.runtime;

import dev.lull.internal.execution.Command;
import dev.lull.internal.execution.Done;
import dev.lull.internal.runtime.batch.CommandProcessor;
import dev.lull.internal.runtime.environment.RuntimeEnvironment;
import dev.lull.internal.storage.RowId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Periodically finds rows and submits a command for each, in batches. Runs on the event loop. */
final class MaintenanceJob {
  private static final Logger LOG = LoggerFactory.getLogger(MaintenanceJob.class);

  private final RuntimeEnvironment environment;
  private final CommandProcessor commands;
  private final long intervalMs;
  private final int fullBatchSize;
  private final Supplier<List<RowId>> findRows;
  private final Function<RowId, Command<Done>> createCommand;
  private boolean stopped;

  /**
   * @param fullBatchSize the row count after which the next batch follows without a delay
   * @param findRows runs on a database thread
   */
  MaintenanceJob(
      RuntimeEnvironment environment,
      CommandProcessor commands,
      long intervalMs,
      int fullBatchSize,
      Supplier<List<RowId>> findRows,
      Function<RowId, Command<Done>> createCommand) {
    this.environment = environment;
    this.commands = commands;
    this.intervalMs = intervalMs;
    this.fullBatchSize = fullBatchSize;
    this.findRows = findRows;
    this.createCommand = createCommand;
  }

  void start() {
    environment.schedulePoll(intervalMs, this::runBatch);
  }

  void stop() {
    stopped = true;
  }

  private void runBatch() {
    if (!stopped) {
      CompletableFuture.supplyAsync(findRows, environment.getDatabaseExecutor())
          .thenCompose(this::submitCommands)
          .whenCompleteAsync(this::scheduleNextBatch, environment.getEventLoop());
    }
  }

  private CompletableFuture<Integer> submitCommands(List<RowId> rows) {
    CompletableFuture<?>[] results =
        rows.stream()
            .map(createCommand)
            .map(commands::submitInternal)
            .toArray(CompletableFuture[]::new);
    return CompletableFuture.allOf(results).thenApply(done -> rows.size());
  }

  private void scheduleNextBatch(@Nullable Integer rowCount, @Nullable Throwable failure) {
    if (failure != null) {
      LOG.debug("A maintenance batch failed, and is retried in {} ms", intervalMs, failure);
    }
    if (rowCount != null && rowCount == fullBatchSize) {
      environment.schedule(0, this::runBatch);
    } else {
      start();
    }
  }
}
