package dev.lull.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.Limits;
import dev.lull.Task;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javax.annotation.Nullable;

/** The stored states of one workflow run with its tasks, from its acceptance to its removal. */
final class WorkflowLog {
  /** The definition on the node that accepted the run. */
  final GraphSpec graph;

  /** The subject's highest lower version when the run was accepted, or null. */
  final @Nullable WorkflowLog predecessor;

  final List<Run> states = new ArrayList<>();

  /** When retention or an erasure removed the run. */
  long removedAt = ConversationLog.NEVER;

  private final long firstRowNumber;

  WorkflowLog(GraphSpec graph, long firstRowNumber, @Nullable WorkflowLog predecessor) {
    this.graph = graph;
    this.firstRowNumber = firstRowNumber;
    this.predecessor = predecessor;
  }

  Run getLastState() {
    return states.get(states.size() - 1);
  }

  String getId() {
    return getLastState().id();
  }

  long getCreatedAt() {
    return getLastState().createdAt().toEpochMilli();
  }

  boolean isStored() {
    return removedAt == ConversationLog.NEVER;
  }

  boolean needsReview() {
    return isStored() && getLastState().status() == Run.Status.AWAITING_HUMAN_REVIEW;
  }

  boolean containsRow(long rowNumber) {
    return firstRowNumber <= rowNumber && rowNumber < firstRowNumber + Limits.RUN_TASKS;
  }

  /** When the run was removed or ended for the last time, or {@link ConversationLog#NEVER}. */
  long getEndTime() {
    return getLastState().status().isTerminal()
        ? getLastState().updatedAt().toEpochMilli()
        : removedAt;
  }

  /** The instances in the last state. */
  List<TaskInstance> listInstances() {
    return listInstances(getLastState());
  }

  List<TaskInstance> listInstances(Run run) {
    List<TaskInstance> instances = new ArrayList<>();
    for (TaskSpec spec : graph.tasks) {
      TaskRun task = run.tasks().get(spec.name);
      List<TaskRun> views =
          spec.listField == null
              ? List.of(task)
              : Objects.requireNonNullElse(task.elements(), List.of());
      for (int index = 0; index < views.size(); index++) {
        instances.add(new TaskInstance(run, spec, views.get(index), index));
      }
    }
    return instances;
  }

  /** The instance of {@code kind} that has started and whose expected input is {@code input}. */
  Optional<TaskInstance> findInstance(Task.Kind kind, JsonNode input) {
    return listInstances().stream()
        .filter(
            task ->
                task.spec.kind == kind
                    && task.view.startedAt() != null
                    && task.computeInput().equals(input))
        .findFirst();
  }
}
