package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Tool;
import dev.lull.spi.ChatMessage;
import dev.lull.spi.ToolRequest;
import dev.lull.view.ConversationEvent;
import dev.lull.view.ToolCall;
import dev.lull.view.Turn;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Checks which tool calls start and in what order, and the built-in tools. */
final class ToolLoopChecker extends ToolChecker {
  ToolLoopChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.TOOL_LOOP, context, scenario);
  }

  @Override
  void check() {
    history.ledger.forEach(this::checkArguments);
    history.toolCalls.forEach(this::checkCall);
    for (ToolCallLog write : writes) {
      checkWriteOrder(write);
      findModelCalls(write).forEach(call -> checkNoWorkDuringWrite(write, call));
      findAcceptedModelCalls(write).forEach(call -> checkFailureShown(write, call));
      countEventsDuringWrite(write);
    }
    if (scenario.tools.hasContext) {
      history.calls.stream().filter(call -> call.request.bot() != null).forEach(this::checkContext);
    }
  }

  private void checkArguments(LedgerEntry entry) {
    ToolRequest request = entry.request;
    JsonNode arguments = request.arguments();
    assertHolds(
        request.tool().equals(ToolCatalog.CONTEXT_TOOL)
            || (arguments.path("order").isNumber() && arguments.path("amount").isNumber()),
        "%s violates the tool's parameters",
        entry);
    String owner = request.bot() == null ? request.subject() : request.conversation();
    assertHolds(
        request.effect() == Tool.Effect.READ
            || arguments.path(ToolCatalog.BOUND_ARGUMENT).asText().equals(owner),
        "%s lacks its bound argument",
        entry);
  }

  private void checkCall(ToolCallLog call) {
    ToolCall last = call.getLastState();
    assertHolds(
        last.status().isSettled() || call.wasErased(), "%s is still %s", call, last.status());
    Tool tool = getTool(call);
    assertHolds(
        tool == null || last.attempts().size() <= 1 + tool.retries(),
        "%s has %d attempts",
        call,
        last.attempts().size());
    coverage.incrementIf(
        String.valueOf(last.error()).contains("no longer configured"), ToolCase.TOOL_REMOVED);
    coverage.incrementIf(
        !call.isWrite()
            && history.toolCalls.stream()
                .anyMatch(
                    other ->
                        !other.isWrite()
                            && other != call
                            && other.getWorkId().equals(call.getWorkId())
                            && other.wasInFlightAt(call.getFirstAttemptTime() + 1)),
        ToolCase.CONCURRENT_READS);
    if (call.getTool().equals(Tool.HANDOFF.name())
        && last.status() == ToolCall.Status.SUCCEEDED
        && getTurn(call).outcome() == Turn.Result.REPLIED) {
      coverage.increment(ToolCase.HANDOFF);
      assertHolds(
          call.conversation
              .findEvents(ConversationEvent.Type.PAUSED)
              .anyMatch(
                  event ->
                      !event.at().isAfter(getTurn(call).endedAt())
                          && toMillis(event.at()) >= call.getCreatedAt()),
          "%s replied after a handoff, and did not pause",
          call.getWorkId());
    }
  }

  /** A bot's call that awaits approval leaves its turn's sequence. */
  private void checkWriteOrder(ToolCallLog write) {
    if (write.getAttempts().isEmpty() || (write.conversation != null && needsApproval(write))) {
      return;
    }
    List<String> ids = history.toolCallIdsByWork.getOrDefault(write.getWorkId(), List.of());
    long startedAt = write.getFirstAttemptTime();
    findSiblingWrites(write)
        .filter(
            other ->
                other.getWorkId().equals(write.getWorkId())
                    && (write.conversation == null || !needsApproval(other)))
        .filter(
            other ->
                ids.contains(other.getId())
                    && ids.indexOf(other.getId()) < ids.indexOf(write.getId()))
        .forEach(
            earlier -> {
              coverage.incrementIf(
                  earlier.getCreatedAt() == write.getCreatedAt()
                      && !earlier.getAttempts().isEmpty(),
                  ToolCase.SEQUENTIAL_WRITES);
              assertHolds(
                  !earlier.hadStatusAt(
                      startedAt + 1, ToolCall.Status.QUEUED, ToolCall.Status.RUNNING),
                  "%s started before %s had ended",
                  write,
                  earlier);
            });
  }

  /** A turn that was already open may continue beside an approved write. */
  private void checkNoWorkDuringWrite(ToolCallLog write, RecordedCall call) {
    boolean mayOverlap =
        write.conversation != null
            && needsApproval(write)
            && !write.wasInFlightAt(toMillis(history.turns.get(call.request.id()).startedAt()));
    assertHolds(
        mayOverlap || !write.wasInFlightAt(history.getPromptTime(call)),
        "%s started while %s was in flight",
        call,
        write);
  }

  /** The model that requested a write is told if it was not executed, or may not have been. */
  private void checkFailureShown(ToolCallLog write, RecordedCall call) {
    if (needsApproval(write)
        || !history.toolCallIdsByWork.get(call.request.id()).contains(write.getId())
        || !call.request.id().equals(write.getWorkId())) {
      return;
    }
    long promptTime = history.getPromptTime(call);
    boolean hasFailed =
        write.hadStatusAt(
            promptTime + 1,
            ToolCall.Status.CANCELLED,
            ToolCall.Status.FAILED,
            ToolCall.Status.UNKNOWN);
    assertHolds(
        !hasFailed || write.findResults(call).anyMatch(ChatMessage::isError),
        "%s lacks the failure of %s",
        call,
        write);
  }

  private void countEventsDuringWrite(ToolCallLog write) {
    if (write.conversation == null) {
      coverage.incrementIf(
          findHigherVersions(write).anyMatch(run -> write.wasInFlightAt(toMillis(run.createdAt()))),
          ToolCase.VERSION_DURING_WRITE);
      Duration budget = history.runRequests.get(write.getWorkId()).workflowBudget();
      coverage.incrementIf(
          budget != null
              && history
                  .findRuns(write.getWorkId())
                  .anyMatch(
                      log ->
                          write.wasInFlightAt(
                              toMillis(log.getFirstState().createdAt()) + budget.toMillis() / 2)),
          ToolCase.BUDGET_ENDED_DURING_WRITE);
      return;
    }
    coverage.incrementIf(
        write.wasErased() && write.wasInFlightAt(write.removedAt - 1),
        ToolCase.ERASURE_DURING_WRITE);
    for (ConversationEvent event : write.conversation.events) {
      if (write.wasInFlightAt(toMillis(event.at()))) {
        coverage.incrementIf(
            event.type() == ConversationEvent.Type.MESSAGE, ToolCase.MESSAGE_DURING_WRITE);
        coverage.incrementIf(
            event.type() == ConversationEvent.Type.PAUSED, ToolCase.PAUSE_DURING_WRITE);
      }
    }
  }

  private void checkContext(RecordedCall call) {
    Optional<ToolCallLog> contextCall =
        history.toolCalls.stream()
            .filter(
                candidate ->
                    candidate.getTool().equals(ToolCatalog.CONTEXT_TOOL)
                        && candidate.getWorkId().equals(call.request.id()))
            .findFirst();
    assertHolds(
        contextCall.isPresent()
            && !contextCall
                .get()
                .hadStatusAt(
                    history.getPromptTime(call) + 1,
                    ToolCall.Status.QUEUED,
                    ToolCall.Status.RUNNING),
        "%s started before its context was read",
        call);
    JsonNode result = contextCall.get().getLastState().result();
    coverage.increment(result == null ? ToolCase.CONTEXT_FAILED : ToolCase.CONTEXT_RENDERED);
    assertHolds(
        (ToolCatalog.SYSTEM_PREFIX + (result == null ? "" : result.asText()))
            .equals(call.request.system()),
        "%s has the system prompt \"%s\", but its context is %s",
        call,
        call.request.system(),
        result);
  }
}
