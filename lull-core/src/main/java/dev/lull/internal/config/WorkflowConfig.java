package dev.lull.internal.config;

import dev.lull.Durations;
import dev.lull.LullException;
import dev.lull.Model;
import dev.lull.Task;
import dev.lull.Workflow;
import dev.lull.internal.util.Expression;
import dev.lull.internal.util.JsonTemplate;
import dev.lull.internal.util.Preconditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.Nullable;

/** A workflow's validated configuration. */
public final class WorkflowConfig extends OwnerConfig {
  private final Workflow workflow;
  private final TaskGraph graph;
  private final long[] longestPathsMs;
  private final Map<String, Expression> expressions = new HashMap<>();

  /** For each task, the tasks whose outputs it reads. */
  private final List<List<Integer>> taskReads = new ArrayList<>();

  private final List<Integer> outputReads;
  private final Set<String> modelsWithBackup = new HashSet<>();

  WorkflowConfig(Workflow workflow) {
    super(ResourceName.of(ResourceName.Kind.WORKFLOW, workflow.name()));
    this.workflow = workflow;

    this.graph = new TaskGraph(workflow);
    this.longestPathsMs = graph.getLongestPaths(TaskGraph::getOwnBudgetMs);
    for (Task task : workflow.tasks()) {
      try {
        compileTask(task, graph.getAncestors(taskReads.size()));
      } catch (LullException e) {
        throw e.withParent("task", task.name());
      }
    }
    BitSet allTasks = new BitSet();
    allTasks.set(0, workflow.tasks().size());
    this.outputReads =
        toList(collectReads("output", compileExpression(workflow.output()), allTasks, false));
    workflow.notifications().forEach(this::registerNotification);
    findModelsWithBackup();
    checkBudgetCoversTasks();
  }

  private void compileTask(Task task, BitSet ancestors) {
    Optional.ofNullable(task.getTool()).ifPresent(this::registerTool);
    Optional.ofNullable(task.destination()).ifPresent(this::registerDestination);
    boolean hasItem = task.forEach() != null;
    BitSet reads = collectReads("if", compileExpression(task.when()), ancestors, false);
    reads.or(collectReads("for_each", compileExpression(task.forEach()), ancestors, false));
    reads.or(collectReads("input", compileExpression(task.input()), ancestors, hasItem));
    reads.or(collectReads("text", listTemplatePaths(task.text()), ancestors, hasItem));
    taskReads.add(toList(reads));
  }

  /** Returns the paths that the expression reads. */
  private Collection<List<String>> compileExpression(@Nullable String source) {
    return source == null
        ? List.of()
        : expressions.computeIfAbsent(source, this::getExpression).getRootPaths();
  }

  private static Collection<List<String>> listTemplatePaths(@Nullable String template) {
    return template == null
        ? List.of()
        : JsonTemplate.compile(template).listAllNames().stream()
            .map(name -> List.of(name.split("\\.", -1)))
            .collect(Collectors.toList());
  }

  /** Returns the tasks that {@code paths} read, which must be among {@code visibleTasks}. */
  private BitSet collectReads(
      String setting, Collection<List<String>> paths, BitSet visibleTasks, boolean hasItem) {
    BitSet reads = new BitSet();
    try {
      for (List<String> path : paths) {
        if (path.isEmpty() || path.equals(List.of("tasks"))) {
          reads.or(visibleTasks);
        } else if (path.get(0).equals("tasks")) {
          int index = graph.getIndex(path.get(1));
          Preconditions.checkArgument(
              visibleTasks.get(index),
              setting
                  + " reads task "
                  + path.get(1)
                  + ", which is not an ancestor; add it to needs or after");
          reads.set(index);
        } else {
          Preconditions.checkArgument(
              hasItem || !path.get(0).equals("item"),
              setting + " reads item, but the task has no for_each");
        }
      }
    } catch (LullException e) {
      throw e.withSetting(setting);
    }
    return reads;
  }

  private static List<Integer> toList(BitSet indexes) {
    return indexes.stream().boxed().collect(Collectors.toUnmodifiableList());
  }

  private void findModelsWithBackup() {
    List<List<Model>> modelLists =
        workflow.tasks().stream()
            .flatMap(task -> Stream.ofNullable(task.getStep()))
            .map(step -> step.models())
            .collect(Collectors.toList());
    modelLists.forEach(list -> list.forEach(model -> modelsWithBackup.add(model.name())));
    modelLists.forEach(list -> modelsWithBackup.remove(list.get(list.size() - 1).name()));
  }

  private void checkBudgetCoversTasks() {
    Duration budget = workflow.budget();
    if (budget == null) {
      return;
    }
    double longestPathMs = Arrays.stream(longestPathsMs).max().orElseThrow();
    for (Task task : workflow.tasks()) {
      long ownMs = TaskGraph.getOwnBudgetMs(task);
      Preconditions.checkSetting(
          ownMs == 0
              || budget.toMillis() * (ownMs / longestPathMs) >= 2 * FlowConfig.MIN_CALL_DURATION_MS,
          "budget",
          "a budget of " + Durations.format(budget) + " leaves no time for task " + task.name());
    }
  }

  public Workflow getWorkflow() {
    return workflow;
  }

  public TaskGraph getGraph() {
    return graph;
  }

  /** The sum of the own budgets along the longest path that starts at a task. */
  public long getLongestPathMs(int taskIndex) {
    return longestPathsMs[taskIndex];
  }

  public List<Integer> getTaskReads(int taskIndex) {
    return taskReads.get(taskIndex);
  }

  public List<Integer> getOutputReads() {
    return outputReads;
  }

  /** Returns an expression of this graph, or compiles one of a stored graph. */
  public Expression getExpression(String source) {
    Expression compiled = expressions.get(source);
    return compiled != null ? compiled : Expression.compile(source, TaskGraph.ELEMENT_SCOPE);
  }

  @Override
  public boolean hasBackupFor(String model) {
    return modelsWithBackup.contains(model);
  }
}
