package dev.lull.internal.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.internal.execution.PublicId;
import dev.lull.internal.jdbc.query.RowReader;
import dev.lull.internal.run.RunState;
import dev.lull.internal.run.workflow.StoredGraph;
import dev.lull.internal.run.workflow.TaskRecord;
import dev.lull.internal.storage.RowId;
import dev.lull.view.Run;

/** Converts stored runs for callers. */
final class RunViews {
  private RunViews() {}

  /** Also reads the tasks of a workflow's run. Blocks. */
  static Run loadView(RowReader rowReader, RunState run) {
    PublicId id = run.getId();
    StoredGraph graph = run.getGraph();
    return run.toView(
        id,
        loadInput(rowReader, run),
        graph == null
            ? null
            : rowReader.readRange(
                TaskRecord.TABLE,
                RowId.of(id.getKey(), graph.getFirstRowNumber()),
                graph.getFirstRowNumber() + graph.getRowCount() - 1));
  }

  /** Like {@link #loadView}, without the tasks. */
  static Run loadListItem(RowReader rowReader, RunState run) {
    return run.toView(run.getId(), loadInput(rowReader, run), null);
  }

  static long getDetachedInputBytes(RunState run) {
    StoredGraph graph = run.getGraph();
    return graph == null ? 0 : graph.getDetachedInputBytes();
  }

  /** The input's row is missing if the run was deleted after it was read. */
  private static JsonNode loadInput(RowReader rowReader, RunState run) {
    return getDetachedInputBytes(run) == 0
        ? run.getInlineInput()
        : rowReader
            .find(
                TaskRecord.TABLE,
                RowId.of(run.getId().getKey(), requireNonNull(run.getGraph()).getInputRowNumber()))
            .map(TaskRecord::getDetachedInput)
            .orElse(run.getInlineInput());
  }
}
