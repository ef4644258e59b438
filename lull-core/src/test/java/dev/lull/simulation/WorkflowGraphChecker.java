package dev.lull.simulation;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lull.Json;
import dev.lull.Task;
import dev.lull.view.DeadLetter;
import dev.lull.view.Outcome;
import dev.lull.view.Run;
import dev.lull.view.Submission;
import dev.lull.view.TaskRun;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.annotation.Nullable;

/** Checks each stored state of a workflow run against the graph with which it was submitted. */
final class WorkflowGraphChecker extends InvariantChecker {
  WorkflowGraphChecker(SimulationContext context, Scenario scenario) {
    super(Invariant.WORKFLOW_GRAPH, context, scenario);
  }

  @Override
  void check() {
    for (WorkflowLog log : history.workflowRuns) {
      for (int index = 0; index < log.states.size(); index++) {
        checkState(log, log.states.get(index));
        if (index > 0) {
          checkTransition(log, log.states.get(index - 1), log.states.get(index));
        }
      }
      checkResult(log, log.getLastState());
      if (log.isStored()) {
        checkDeadLetters(log);
      }
    }
    history.requests.stream()
        .filter(request -> request.result instanceof Submission)
        .forEach(this::checkSubmissionStored);
  }

  private void checkState(WorkflowLog log, Run run) {
    assertHolds(
        run.tasks().size() == log.graph.tasks.size(),
        "%s has the tasks of another graph",
        run.id());
    for (TaskSpec spec : log.graph.tasks) {
      TaskRun task = run.tasks().get(spec.name);
      boolean isSkipped = task.status() == TaskRun.Status.SKIPPED;
      if (isSkipped || task.startedAt() != null) {
        assertHolds(
            spec.listDependencies().stream()
                .map(run.tasks()::get)
                .allMatch(WorkflowGraphChecker::isFinished),
            "%s of %s started before its dependencies had finished",
            spec.name,
            run.id());
        assertHolds(
            isSkipped == spec.shouldSkip(run),
            "%s of %s is %s, expected skipped: %b",
            spec.name,
            run.id(),
            task.status(),
            !isSkipped);
        coverage.incrementIf(
            !isSkipped
                && spec.after.stream()
                    .anyMatch(name -> run.tasks().get(name).status() == TaskRun.Status.SKIPPED),
            WorkflowCase.JOIN_AFTER_SKIP);
      }
      if (task.elements() != null) {
        checkElements(run, spec, task);
      }
    }
  }

  private void checkElements(Run run, TaskSpec spec, TaskRun task) {
    List<TaskRun> elements = task.elements();
    assertHolds(
        elements.size() == run.input().get(spec.listField).size(),
        "%s of %s has %d elements",
        spec.name,
        run.id(),
        elements.size());
    long openCount =
        elements.stream()
            .filter(element -> element.startedAt() != null && !isFinished(element))
            .count();
    assertHolds(
        openCount <= spec.maxParallel,
        "%s of %s runs %d elements, max_parallel %d",
        spec.name,
        run.id(),
        openCount,
        spec.maxParallel);
    if (task.status() == TaskRun.Status.SUCCEEDED) {
      coverage.incrementIf(elements.size() > 1, WorkflowCase.ELEMENTS_JOINED);
      ArrayNode expected = Json.object().arrayNode();
      elements.forEach(element -> expected.add(TaskSpec.getOutput(element)));
      assertHolds(
          elements.stream().allMatch(WorkflowGraphChecker::isFinished),
          "%s of %s succeeded with an unfinished element",
          spec.name,
          run.id());
      assertHolds(
          expected.equals(task.output()),
          "%s of %s has the output %s, expected %s",
          spec.name,
          run.id(),
          task.output(),
          expected);
    }
  }

  private void checkTransition(WorkflowLog log, Run previous, Run current) {
    boolean isRedriven = RunLog.countRedrives(current) > RunLog.countRedrives(previous);
    boolean hasEnded = previous.status().isTerminal() && !isRedriven;
    assertHolds(
        !previous.status().isTerminal()
            || previous.status() == Run.Status.DEAD
            || (previous.status() == current.status()
                && Objects.equals(previous.output(), current.output())),
        "%s was %s, and then %s with the output %s",
        current.id(),
        previous.status(),
        current.status(),
        current.output());
    boolean isStopped =
        hasEnded
            || (!isRedriven
                && previous.tasks().values().stream()
                    .anyMatch(task -> task.status() == TaskRun.Status.DEAD));
    Map<String, TaskRun> previousViews =
        log.listInstances(previous).stream()
            .collect(toMap(TaskInstance::getLabel, task -> task.view));
    for (TaskInstance task : log.listInstances(current)) {
      checkTaskTransition(previousViews.get(task.getLabel()), task, isStopped, hasEnded);
    }
  }

  /** {@code before} is null for an element that the previous state lacks. */
  private void checkTaskTransition(
      @Nullable TaskRun before, TaskInstance task, boolean isStopped, boolean hasEnded) {
    boolean hasStarted =
        !Objects.equals(task.view.startedAt(), before == null ? null : before.startedAt());
    boolean hasNewAttempt =
        task.view.attempts().size() > (before == null ? 0 : before.attempts().size());
    assertHolds(
        !isStopped || !hasStarted, "%s started after a task had died or the run had ended", task);
    assertHolds(!hasEnded || !hasNewAttempt, "%s made an attempt after the run had ended", task);
    assertHolds(
        before == null
            || !isFinished(before)
            || (!hasStarted
                && !hasNewAttempt
                && before.status() == task.view.status()
                && Objects.equals(before.output(), task.view.output())),
        "%s changed after it had finished",
        task);
  }

  private void checkResult(WorkflowLog log, Run run) {
    assertHolds(
        run.status().isTerminal()
            || history.wasErased(History.getKey(run.id()), log.removedAt, log.removedAt),
        "%s is still %s",
        run.id(),
        run.status());
    if (run.status() == Run.Status.SUCCEEDED) {
      coverage.incrementIf(RunLog.countRedrives(run) > 0, WorkflowCase.SUCCEEDED_AFTER_REDRIVE);
      coverage.incrementIf(
          run.priority() == Run.Priority.LOW, WorkflowCase.SUCCEEDED_WITH_LOW_PRIORITY);
      ObjectNode expected = Json.object();
      run.tasks().forEach((name, task) -> expected.set(name, TaskSpec.getOutput(task)));
      assertHolds(
          run.tasks().values().stream().allMatch(WorkflowGraphChecker::isFinished),
          "%s succeeded with an unfinished task",
          run.id());
      assertHolds(
          expected.equals(run.output()),
          "%s has the output %s, expected %s",
          run.id(),
          run.output(),
          expected);
    }
    for (TaskInstance task : log.listInstances()) {
      assertHolds(
          !run.status().isTerminal()
              || task.spec.kind != Task.Kind.STEP
              || task.view.attempts().stream()
                  .noneMatch(attempt -> attempt.outcome() == Outcome.OPEN),
          "%s has an open model call after the run has ended",
          task);
    }
    WorkflowLog predecessor = log.predecessor;
    assertHolds(
        predecessor == null
            || predecessor.getLastState().status() != Run.Status.SUCCEEDED
            || predecessor.getEndTime() <= log.getCreatedAt(),
        "a lower version succeeded after %s was accepted",
        run.id());
  }

  private void checkDeadLetters(WorkflowLog log) {
    List<DeadLetter.Status> statuses =
        history.deadLetters.values().stream()
            .filter(
                deadLetter ->
                    deadLetter.ref().equals(log.getId())
                        && toMillis(deadLetter.at()) >= log.getCreatedAt())
            .map(DeadLetter::status)
            .collect(toList());
    int openCount = Collections.frequency(statuses, DeadLetter.Status.OPEN);
    Run.Status status = log.getLastState().status();
    assertHolds(
        status == Run.Status.DEAD
            ? openCount + Collections.frequency(statuses, DeadLetter.Status.DISCARDED) == 1
            : openCount == 0,
        "%s is %s, and has the dead letters %s",
        log.getId(),
        status,
        statuses);
  }

  private void checkSubmissionStored(Request request) {
    assertHolds(
        history.workflowRuns.stream()
                .anyMatch(
                    log ->
                        log.getId().equals(request.target)
                            && log.getCreatedAt() <= request.respondedAt
                            && request.sentAt <= log.removedAt)
            || history.wasErased(
                History.getKey(request.target), request.sentAt, request.respondedAt),
        "%s was acknowledged before it was stored",
        request);
  }

  private static boolean isFinished(TaskRun task) {
    return task.status() == TaskRun.Status.SUCCEEDED || task.status() == TaskRun.Status.SKIPPED;
  }
}
