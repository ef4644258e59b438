package dev.lull.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.LullException;
import dev.lull.RunHandle;
import dev.lull.RunRequest;
import dev.lull.internal.config.JsonBinding;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.run.RunState;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** {@link RunHandle} on a node. It registers a waiter only when {@link #output} is called. */
final class DefaultRunHandle<O> implements RunHandle<O> {
  private final DefaultRuns runs;
  private final Class<O> type;
  private final PublicId id;
  private final CompletableFuture<Submission> accepted;

  DefaultRunHandle(DefaultRuns runs, RunRequest request, Class<O> type) {
    this.runs = runs;
    this.type = type;
    this.id = RunState.getId(request);
    this.accepted = runs.submit(request, Duration.ZERO);
  }

  @Override
  public String id() {
    return id.toString();
  }

  @Override
  public CompletableFuture<Submission> accepted() {
    return accepted.copy();
  }

  @Override
  public CompletableFuture<O> output() {
    DefaultRuns.Watch watch = runs.startWatch(id, Run.Status::isTerminal, WaiterRegistry.MAX_WAIT);
    // A run that was accepted before the watch started may have ended already, so it is read.
    CompletableFuture<Run> currentRun =
        accepted.isDone()
            ? accepted.thenCompose(submission -> runs.get(id(), Duration.ZERO))
            : accepted.thenApply(Submission::run);
    return watch.closeOnCompletion(
        currentRun.thenCompose(watch::awaitStatus).thenApply(this::getOutput));
  }

  private O getOutput(Run run) {
    JsonNode output = run.output();
    if (output != null) {
      return JsonBinding.fromJson(output, type);
    }
    if (!run.status().isTerminal()) {
      throw RequestExecutor.newUnavailableError(
          "Lull stopped before the run ended. Submit it again to get its output");
    }
    throw new LullException(
        LullException.Kind.NO_OUTPUT,
        "run " + run.key() + " is " + run.status() + ": " + run.reason());
  }
}
