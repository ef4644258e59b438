package dev.lull.simulation;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Task;
import dev.lull.Tool;
import dev.lull.spi.ModelRequest;
import dev.lull.spi.Outgoing;
import dev.lull.view.Attempt;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Checks the model calls, sends and tool calls of workflow runs: their input, their time and their
 * count.
 */
final class WorkflowEffectChecker extends InvariantChecker {
  private final Map<String, ToolCallLog> toolCallsById;

  WorkflowEffectChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.WORKFLOW_EFFECTS, context, scenario);
    this.toolCallsById =
        history.toolCalls.stream().collect(toMap(ToolCallLog::getId, call -> call));
  }

  @Override
  void check() {
    checkModelCalls();
    checkSends();
    history.toolCalls.forEach(this::checkToolCallStart);
    for (WorkflowLog log : history.workflowRuns) {
      for (TaskInstance task : log.listInstances()) {
        if (task.spec.kind == Task.Kind.TOOL) {
          checkArguments(task);
          checkSingleWrite(log, task);
        }
      }
    }
  }

  private TaskInstance getTask(Task.Kind kind, String taskId, JsonNode input) {
    Optional<TaskInstance> task =
        history.findWorkflowRunOfTask(taskId).flatMap(log -> log.findInstance(kind, input));
    assertHolds(
        task.isPresent(), "%s has the input %s, which is that of no started task", taskId, input);
    return task.get();
  }

  /**
   * Each call has its own stored attempt, and a run's calls are at most the sum of its tasks'
   * limits.
   */
  private void checkModelCalls() {
    Set<String> attemptKeys = new HashSet<>();
    Map<List<Object>, Integer> callCounts = new HashMap<>();
    for (RecordedCall call : history.calls) {
      ModelRequest request = call.request;
      String taskId = RecordedCall.getExecutionId(request);
      TaskInstance task = getTask(Task.Kind.STEP, taskId, request.input());
      List<Attempt> attempts = task.view.attempts();
      assertHolds(
          request.attempt() <= attempts.size() && attemptKeys.add(taskId + "#" + request.attempt()),
          "%s has no stored attempt of its own",
          call);
      if (attempts.get(request.attempt() - 1).probe() == null) {
        int callCount =
            callCounts.merge(
                List.of(taskId, call.model, call.listRounds().size()), 1, Integer::sum);
        int maxCalls =
            (1 + RunLog.countRedrives(task.run))
                * (1 + scenario.step.retries() + scenario.step.repairs());
        assertHolds(
            callCount <= maxCalls,
            "%s called %s %d times, limit %d",
            task,
            call.model,
            callCount,
            maxCalls);
      }
    }
  }

  private void checkSends() {
    Map<List<Object>, String> sendIds = new HashMap<>();
    for (RecordedSend send : history.sends) {
      if (!send.outgoing.type().equals(Outgoing.WORKFLOW_MESSAGE)) {
        continue;
      }
      String id = send.outgoing.id();
      TaskInstance task = getTask(Task.Kind.SEND, id, send.outgoing.data());
      WorkflowLog log = history.findWorkflowRunOfTask(id).orElseThrow();
      String firstId = sendIds.putIfAbsent(List.of(log, task.getLabel()), id);
      assertHolds(firstId == null || firstId.equals(id), "%s was sent with two ids", task);
      if (wasFaultFree(id, log.getCreatedAt(), send.sentAt)) {
        long dispatchedAt = send.sentAt - MAX_DISPATCH_DELAY_MS;
        assertHolds(
            firstId != null || dispatchedAt <= log.getEndTime(),
            "%s was first sent after its run had ended",
            task);
        assertHolds(
            task.view.status() != TaskRun.Status.SUCCEEDED
                || dispatchedAt <= toMillis(task.view.endedAt()),
            "%s was sent again after it had succeeded",
            task);
      }
    }
  }

  private void checkToolCallStart(ToolCallLog call) {
    assertHolds(
        call.getAttempts().isEmpty()
            || history.workflowRuns.stream()
                .anyMatch(
                    log ->
                        log.getId().equals(call.getWorkId())
                            && log.getCreatedAt() <= call.getCreatedAt()
                            && call.getFirstAttemptTime() <= log.getEndTime()),
        "%s started after its run had ended",
        call);
  }

  /** With {@code once_per}, a task takes the result of any call for the same order. */
  private void checkArguments(TaskInstance task) {
    ObjectNode expected = (ObjectNode) task.computeInput();
    for (String callId : task.view.toolCallIds()) {
      ToolCallLog call = toolCallsById.get(callId);
      ObjectNode actual = call.getLastState().arguments().deepCopy();
      actual.remove(ToolCatalog.BOUND_ARGUMENT);
      boolean isExpected =
          task.spec.tool.oncePer() == null
              ? expected.equals(actual)
              : expected.get("order").equals(actual.get("order"));
      assertHolds(
          isExpected && call.getTool().equals(task.spec.tool.name()),
          "%s made the call %s, expected the arguments %s",
          task,
          call,
          expected);
    }
  }

  /** A task executes its write at most once, across redrives and the versions that it continues. */
  private void checkSingleWrite(WorkflowLog log, TaskInstance task) {
    Tool tool = task.spec.tool;
    if (tool.effect() == Tool.Effect.READ || task.view.toolCallIds().isEmpty()) {
      return;
    }
    Set<String> callIds = new TreeSet<>(task.view.toolCallIds());
    for (WorkflowLog older = log.predecessor;
        tool.deduplicate() && older != null && isContinued(older);
        older = older.predecessor) {
      List<String> olderIds =
          older.listInstances().stream()
              .filter(
                  other ->
                      other.getLabel().equals(task.getLabel())
                          && other.spec.kind == Task.Kind.TOOL
                          && other.spec.tool == tool
                          && other.computeInput().equals(task.computeInput()))
              .flatMap(other -> other.view.toolCallIds().stream())
              .filter(id -> toolCallsById.get(id).removedAt > log.getCreatedAt())
              .collect(toList());
      coverage.incrementIf(
          !Collections.disjoint(olderIds, task.view.toolCallIds()), WorkflowCase.WRITE_INHERITED);
      callIds.addAll(olderIds);
    }
    callIds.removeIf(
        id ->
            history
                .findLedgerEntries(toolCallsById.get(id))
                .noneMatch(entry -> entry.isExecuted() && !entry.isAfterResume));
    assertHolds(callIds.size() <= 1, "%s executed its write in each of %s", task, callIds);
    checkOwnWrite(log, task);
  }

  /** Without {@code once_per}, equal elements each have their own call. */
  private void checkOwnWrite(WorkflowLog log, TaskInstance task) {
    for (TaskInstance other : log.listInstances()) {
      assertHolds(
          task.spec.tool.oncePer() != null
              || other.spec != task.spec
              || other.getLabel().equals(task.getLabel())
              || Collections.disjoint(other.view.toolCallIds(), task.view.toolCallIds()),
          "%s shares a call with %s",
          task,
          other);
    }
  }

  private static boolean isContinued(WorkflowLog log) {
    Run.Status status = log.getLastState().status();
    return status == Run.Status.SUPERSEDED || status == Run.Status.CANCELLED;
  }
}
