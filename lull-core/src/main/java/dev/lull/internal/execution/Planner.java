package dev.lull.internal.execution;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.execution.tool.ToolResponse;
import dev.lull.spi.Answer;
import dev.lull.view.Run;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Plans an execution: model calls, with a tool round after each but the last, and then fallback
 * rules. It is a pure function.
 */
final class Planner {
  private Planner() {}

  static Plan planNext(
      List<FinishedCall> finishedCalls, Supplier<Optional<JsonNode>> findFallbackOutput) {
    if (finishedCalls.isEmpty()) {
      return Plan.CALL_MODEL;
    }
    FinishedCall call = finishedCalls.get(finishedCalls.size() - 1);
    ToolResponse toolResponse = call.getToolResponse();
    if (toolResponse != null) {
      return Plan.callTools(toolResponse);
    }
    if (call.getResult() == FinishedCall.Result.ANSWERED) {
      return Plan.complete(requireNonNull(call.getAnswer()), call.getDescription(), null);
    }
    Optional<JsonNode> fallback =
        call.getResult() == FinishedCall.Result.ABORTED
            ? Optional.empty()
            : findFallbackOutput.get();
    if (fallback.isPresent()) {
      return Plan.complete(Answer.json(fallback.get()), Run.FALLBACK, call.getDescription());
    }
    return Plan.fail(
        call.getDescription(), call.getResult() == FinishedCall.Result.FAILED_TRANSIENTLY);
  }
}
