package dev.lull.internal.run.workflow;

import dev.lull.Task;
import dev.lull.internal.config.TaskGraph;
import dev.lull.internal.config.WorkflowConfig;
import dev.lull.internal.storage.StoredDocument;
import java.util.List;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A task of the graph that a run has stored. It is never mutated, and refers to tasks by index. */
@StoredDocument
final class TaskDefinition {
  String name = "";
  Task.Kind kind = Task.Kind.STEP;
  String target = "";
  List<String> needs = List.of();
  List<String> after = List.of();
  @Nullable String condition;
  @Nullable String input;
  @Nullable String text;
  @Nullable String forEach;
  int maxParallel;
  long timeoutMs;
  List<Integer> successors = List.of();

  /** The tasks whose outputs its expressions read. */
  List<Integer> reads = List.of();

  /** Whether it can read the run's input other than as its default input. */
  boolean readsInput;

  long ownBudgetMs;

  /** The sum of the own budgets along the longest path after it. */
  long tailBudgetMs;

  static TaskDefinition of(WorkflowConfig config, int index) {
    Task task = config.getWorkflow().tasks().get(index);
    TaskDefinition definition = new TaskDefinition();
    definition.name = task.name();
    definition.kind = task.kind();
    definition.target = task.target();
    definition.needs = task.needs();
    definition.after = task.after();
    definition.condition = task.when();
    definition.input = task.input();
    definition.text = task.text();
    definition.forEach = task.forEach();
    definition.maxParallel = task.forEach() == null ? 0 : task.maxParallel();
    definition.timeoutMs = task.timeout().toMillis();
    definition.successors = config.getGraph().getSuccessors(index);
    definition.reads = config.getTaskReads(index);
    definition.readsInput =
        task.text() != null
            || Stream.of(task.when(), task.input(), task.forEach())
                .anyMatch(
                    source -> source != null && config.getExpression(source).usesRootName("input"));
    definition.ownBudgetMs = TaskGraph.getOwnBudgetMs(task);
    definition.tailBudgetMs = config.getLongestPathMs(index) - definition.ownBudgetMs;
    return definition;
  }
}
