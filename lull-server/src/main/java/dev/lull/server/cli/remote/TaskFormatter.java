package dev.lull.server.cli.remote;

import static dev.lull.server.cli.remote.TextFormatter.getText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lull.view.TaskRun;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats the tasks of a workflow's run as human-readable text. */
final class TaskFormatter {
  private static final int RESULT_WIDTH = 100;

  private TaskFormatter() {}

  /**
   * Returns the tasks of {@code run} by name, each followed by its elements, as {@code name[0]}.
   */
  static Map<String, JsonNode> flattenTasks(JsonNode run) {
    Map<String, JsonNode> tasks = new LinkedHashMap<>();
    run.path("tasks")
        .fields()
        .forEachRemaining(
            task -> {
              tasks.put(task.getKey(), task.getValue());
              JsonNode elements = task.getValue().path("elements");
              for (int index = 0; index < elements.size(); index++) {
                tasks.put(task.getKey() + "[" + index + "]", elements.get(index));
              }
            });
    return tasks;
  }

  /** Returns the names of the tasks and elements whose draft awaits review. */
  static List<String> listDraftNames(JsonNode run) {
    return flattenTasks(run).entrySet().stream()
        .filter(task -> isInReview(task.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toList());
  }

  /** Formats one row for each task and element. Only a draft in review is never truncated. */
  static List<String> formatTasks(JsonNode run) {
    TextTable table =
        new TextTable().addRow("TASK", "KIND", "TARGET", "STATUS", "ATTEMPTS", "RESULT");
    flattenTasks(run)
        .forEach(
            (name, task) ->
                table.addRow(
                    name,
                    getText(task, "kind"),
                    getText(task, "target"),
                    getText(task, "status"),
                    String.valueOf(task.path("attempts").size()),
                    formatResult(task)));
    return table.formatLines();
  }

  static List<String> formatTask(JsonNode task) {
    return TextFormatter.formatDetails(
        task, "kind target status source reason reviewed_by started_at ended_at draft output");
  }

  /** Returns the ids of the tool calls of a run or task, and of all that it contains. */
  static List<JsonNode> listToolCallIds(JsonNode runOrTask) {
    List<JsonNode> ids = new ArrayList<>();
    runOrTask.path("tool_call_ids").forEach(ids::add);
    for (String field : List.of("tasks", "elements")) {
      runOrTask.path(field).forEach(child -> ids.addAll(listToolCallIds(child)));
    }
    return ids;
  }

  private static String formatResult(JsonNode task) {
    if (isInReview(task)) {
      return getText(task, "draft");
    }
    return Stream.of("output", "reason")
        .filter(task::hasNonNull)
        .map(field -> TextTable.truncate(getText(task, field), RESULT_WIDTH))
        .findFirst()
        .orElse("");
  }

  private static boolean isInReview(JsonNode task) {
    return getText(task, "status").equals(TaskRun.Status.AWAITING_HUMAN_REVIEW.name())
        && !task.hasNonNull("elements");
  }
}
