package dev.lull.simulation;

import static java.util.stream.Collectors.toList;

import dev.lull.internal.run.RunState;
import dev.lull.internal.run.workflow.StoredGraph;
import dev.lull.internal.run.workflow.TaskRecord;
import dev.lull.internal.storage.EntityKey;
import dev.lull.internal.storage.Row;
import dev.lull.internal.storage.RowId;
import dev.lull.internal.storage.Table;
import dev.lull.internal.storage.TableChanges;
import dev.lull.view.Run;
import dev.lull.view.TaskRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Adds the state of each workflow run that a commit has changed to the {@link History}. */
final class WorkflowRecorder {
  private final SimulationContext context;
  private final Cluster cluster;
  private final Function<Table<?>, TableSnapshot> getRows;
  private final Map<RowId, WorkflowLog> storedRuns = new TreeMap<>();

  WorkflowRecorder(
      SimulationContext context, Cluster cluster, Function<Table<?>, TableSnapshot> getRows) {
    this.context = context;
    this.cluster = cluster;
    this.getRows = getRows;
  }

  void recordCommit(Map<Table<?>, TableChanges> changes) {
    TableChanges runChanges = changes.get(RunState.TABLE);
    Set<RowId> changedRuns = new TreeSet<>();
    if (runChanges != null) {
      runChanges.getClearedKeys().forEach(this::recordErasure);
      runChanges.getDeletedIds().forEach(this::recordRemoval);
      changedRuns.addAll(listWrittenIds(runChanges));
    }
    if (changes.containsKey(TaskRecord.TABLE)) {
      List<RowId> taskIds = listWrittenIds(changes.get(TaskRecord.TABLE));
      storedRuns.keySet().stream()
          .filter(
              runId ->
                  taskIds.stream()
                      .anyMatch(taskId -> storedRuns.get(runId).containsRow(taskId.getRowNumber())))
          .forEach(changedRuns::add);
    }
    changedRuns.forEach(this::recordRun);
  }

  private static List<RowId> listWrittenIds(TableChanges changes) {
    return Stream.concat(changes.getInsertedRows().stream(), changes.getUpdatedRows().stream())
        .map(Row::getId)
        .collect(toList());
  }

  private List<RowId> listStoredVersions(EntityKey key) {
    return storedRuns.keySet().stream().filter(id -> id.getKey().equals(key)).collect(toList());
  }

  private void recordErasure(EntityKey key) {
    context
        .history
        .subjectErasureTimes
        .computeIfAbsent(key.toString(), absentKey -> new ArrayList<>())
        .add(context.getTimeMs());
    context.trace.addLine("store", () -> "erases " + key);
    listStoredVersions(key).forEach(this::recordRemoval);
  }

  private void recordRemoval(RowId id) {
    storedRuns.remove(id).removedAt = context.getTimeMs();
  }

  private void recordRun(RowId id) {
    RunState state = RunState.TABLE.decode(getRows.apply(RunState.TABLE).getRow(id));
    StoredGraph graph = state.getGraph();
    List<TaskRecord> tasks =
        LongStream.range(0, graph.getRowCount())
            .mapToObj(
                index ->
                    getRows
                        .apply(TaskRecord.TABLE)
                        .getRow(RowId.of(id.getKey(), graph.getFirstRowNumber() + index)))
            .map(TaskRecord.TABLE::decode)
            .collect(toList());
    Run run = state.toView(state.getId(), state.getInlineInput(), tasks);
    GraphSpec currentGraph = cluster.getCurrentNode().configuration.graph;
    WorkflowLog log = storedRuns.get(id);
    if (log == null || !log.containsRow(graph.getFirstRowNumber())) {
      WorkflowLog predecessor =
          listStoredVersions(id.getKey()).stream()
              .filter(other -> other.getRowNumber() < id.getRowNumber())
              .reduce((lower, higher) -> higher)
              .map(storedRuns::get)
              .orElse(null);
      log = new WorkflowLog(currentGraph, graph.getFirstRowNumber(), predecessor);
      storedRuns.put(id, log);
      context.history.workflowRuns.add(log);
    } else if (log.getLastState().equals(run)) {
      return;
    }
    log.states.add(run);
    context.coverage.incrementIf(
        !run.status().isTerminal() && currentGraph != log.graph,
        WorkflowCase.GRAPH_CHANGED_IN_FLIGHT);
    run.tasks().values().forEach(task -> context.coverage.increment(task.status()));
    context.trace.addLine(
        "store",
        () ->
            run.status()
                + " "
                + run.id()
                + ", tasks "
                + run.tasks().values().stream()
                    .map(WorkflowRecorder::describeTask)
                    .collect(toList()));
  }

  private static String describeTask(TaskRun task) {
    return task.status()
        + (task.elements() == null
            ? ""
            : " " + task.elements().stream().map(TaskRun::status).collect(toList()));
  }
}
