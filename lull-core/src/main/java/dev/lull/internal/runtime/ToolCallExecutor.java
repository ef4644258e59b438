package dev.lull.internal.runtime;

import dev.lull.Durations;
import dev.lull.Tool;
import dev.lull.internal.execution.command.CompleteToolCallCommand;
import dev.lull.internal.execution.tool.ToolCallTask;
import dev.lull.internal.execution.tool.ToolResult;
import dev.lull.internal.runtime.extension.BlockingToolAdapter;
import dev.lull.internal.storage.RowId;
import dev.lull.view.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** Performs a tool attempt. */
final class ToolCallExecutor extends LeasedTask<ToolResult> {
  private final ToolCallTask call;

  ToolCallExecutor(TaskDispatcher dispatcher, ToolCallTask call) {
    super(
        dispatcher,
        RowId.of(call.getCallId().getKey(), call.getLeaseToken()),
        call.getStartedAt(),
        call.getPermit(),
        call.getTimeoutMs());
    this.call = call;
  }

  @Override
  boolean isBlocking() {
    return call.getTool().handler() instanceof BlockingToolAdapter;
  }

  @Override
  CompletionStage<ToolResult> perform(CompletionStage<Void> cancelled) {
    return call.getTool()
        .handler()
        .call(call.getRequest().cancelled(cancelled).build())
        .thenApply(value -> ToolResult.of(value, call.getMaxResultChars()));
  }

  @Override
  ToolResult toResult(Throwable failure) {
    return ToolResult.ofFailure(failure, call.getMaxResultChars());
  }

  /** A write's success is recorded even if it is late, since it shows that the write took place. */
  @Override
  void onResult(ToolResult result) {
    if (finish()
        || (call.getTool().effect() != Tool.Effect.READ && result.getOutcome() == Outcome.OK)) {
      submitResult(result);
    }
  }

  @Override
  void onTimeout() {
    cancel();
    submitResult(
        ToolResult.ofUnsure(
            "no result in " + Durations.format(Duration.ofMillis(call.getTimeoutMs()))));
  }

  @Override
  void abortForShutdown() {
    cancel();
    submitResult(ToolResult.ofUnsure("the node stopped before the response arrived"));
  }

  private void submitResult(ToolResult result) {
    dispatcher.submit(new CompleteToolCallCommand(call.getCallId(), call.getLeaseToken(), result));
  }
}
