package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Step;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import dev.lull.view.ToolCall;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Checks that each successful task has the output of its own call, review, delivery or event. */
final class TaskOutputChecker extends InvariantChecker {
  TaskOutputChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.WORKFLOW_GRAPH, context, scenario);
  }

  @Override
  void check() {
    for (WorkflowLog log : history.workflowRuns) {
      for (TaskInstance task : log.listInstances()) {
        assertHolds(
            task.view.status() != TaskRun.Status.SUCCEEDED || hasExpectedOutput(log, task),
            "%s succeeded with the unexpected output %s",
            task,
            task.view.output());
      }
    }
  }

  private boolean hasExpectedOutput(WorkflowLog log, TaskInstance task) {
    switch (task.spec.kind) {
      case STEP:
        return hasStepOutput(log, task);
      case TOOL:
        return hasToolResult(task);
      case SEND:
        return history.sends.stream()
            .anyMatch(
                send ->
                    send.isAccepted
                        && send.sentAt <= toMillis(task.view.endedAt())
                        && send.outgoing.data().equals(task.computeInput())
                        && isOfRun(send.outgoing.id(), log));
      default:
        return hasFirstEvent(log, task);
    }
  }

  private boolean isOfRun(String taskId, WorkflowLog log) {
    return history.findWorkflowRunOfTask(taskId).equals(Optional.of(log));
  }

  private boolean hasStepOutput(WorkflowLog log, TaskInstance task) {
    JsonNode output = task.view.output();
    boolean isEdited = output.equals(WorkflowWorkload.EDITED_OUTPUT);
    boolean isFallback = Run.FALLBACK.equals(task.view.source());
    coverage.incrementIf(isEdited, WorkflowCase.EDITED_OUTPUT);
    coverage.incrementIf(isFallback, WorkflowCase.FALLBACK_OUTPUT);
    Step.Review review = scenario.step.review();
    boolean needsReview =
        isEdited || review == Step.Review.ALWAYS || (isFallback && review != Step.Review.NEVER);
    String approval = task.getLabel() + " " + (isEdited ? output : null);
    if (needsReview
        && history
            .findRequests(Request.Action.APPROVE, log.getId())
            .noneMatch(request -> request.mayHaveCommitted() && request.detail.equals(approval))) {
      return false;
    }
    String note = (isEdited ? task.view.draft() : output).path("note").asText();
    return isFallback
        ? note.equals(Run.FALLBACK)
        : history
            .findCallByAnswer(note)
            .filter(
                call ->
                    isOfRun(RecordedCall.getExecutionId(call.request), log)
                        && task.computeInput().equals(call.request.input()))
            .filter(
                call ->
                    task.view.attempts().get(call.request.attempt() - 1).outcome() == Outcome.OK)
            .isPresent();
  }

  private boolean hasToolResult(TaskInstance task) {
    List<String> callIds = task.view.toolCallIds();
    return history.toolCalls.stream()
        .map(ToolCallLog::getLastState)
        .anyMatch(
            call ->
                call.id().equals(callIds.get(callIds.size() - 1))
                    && call.status() == ToolCall.Status.SUCCEEDED
                    && call.result().equals(task.view.output()));
  }

  /** No event with other data was acknowledged before the task's event or its timeout. */
  private boolean hasFirstEvent(WorkflowLog log, TaskInstance task) {
    JsonNode output = TaskSpec.getOutput(task.view);
    long startedAt = toMillis(task.view.startedAt());
    long endedAt = toMillis(task.view.endedAt());
    List<Request> events =
        history
            .findRequests(Request.Action.POST_EVENT, log.getId())
            .filter(
                request -> request.mayHaveCommitted() && request.detail.startsWith(task.spec.event))
            .collect(toList());
    OptionalLong decidedAt =
        output.isNull()
            ? OptionalLong.of(endedAt)
            : events.stream()
                .filter(request -> request.detail.endsWith(" " + output))
                .mapToLong(request -> request.sentAt)
                .min();
    if (decidedAt.isEmpty()
        || (output.isNull() && endedAt - startedAt < task.spec.timeout.toMillis())) {
      return false;
    }
    coverage.incrementIf(output.isNull(), WorkflowCase.EVENT_TIMED_OUT);
    coverage.incrementIf(decidedAt.getAsLong() < startedAt, WorkflowCase.EVENT_BEFORE_START);
    return events.stream()
        .noneMatch(
            request ->
                request.isAcknowledged()
                    && request.sentAt > log.getCreatedAt()
                    && request.respondedAt < decidedAt.getAsLong());
  }
}
